"""This benchmark simulates playoffs among bots of known strength, with Arena's own fit and rule."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.rating.contenders import contenders, looks
from arena.rating.deals import Deals
from arena.rating.elo import Fit
from arena.rating.scale import Scale
from arena.rating.sequential import ERROR
from arena.tournament.strengths import Strengths

GAMES = 100
FIELDS = {
    "2 equal bots": [0, 0],
    "8 equal bots": [0] * 8,
    "2 equal leaders among 12": [0, 0, *range(-60, -360, -30)],
    "a lead of 5 Elo among 12": [5, 0, *range(-30, -330, -30)],
    "a lead of 30 Elo among 12": list(range(0, -360, -30)),
    "a lead of 30 Elo among 30": [30, *range(0, -435, -15)],
}
"""Each field has its strongest bot first."""


class Ending(NamedTuple):
    winner: int | None
    games: int


class League:
    """A League has the same games at a table however it gets to them, like a seeded run."""

    def __init__(self, elo: Sequence[float], seed: int) -> None:
        self._bots = len(elo)
        self._pairs = np.array(list(combinations(range(self._bots), 2)))
        gaps = np.subtract(*np.array(elo)[self._pairs.T])
        luck = np.random.default_rng(seed).random((len(gaps), looks(GAMES, 2)[-1] // 2, 2))
        self._wins = luck < 1 / (1 + 10 ** (-gaps[:, None, None] / 400))

    def _gaps(self, games: np.ndarray) -> dict[int, float]:
        """Return the gaps to the leader, once each table has played so many games."""
        tables, deals = np.nonzero(np.arange(self._wins.shape[1]) < games[:, None] // 2)
        wins, bots = self._wins[tables, deals], self._pairs[tables]
        played = Deals.from_ranks(bots, np.stack([2 - wins, 1 + wins], axis=2))
        scale = Scale(Fit([played], self._bots, {}), 2 * np.bincount(bots.ravel()))
        return Strengths(scale, list(map(str, range(self._bots)))).gaps_to_leader()

    def playoff(self) -> Ending:
        games, left = np.zeros(len(self._pairs), int), list(range(self._bots))
        for look in looks(GAMES, 2):
            games[np.isin(self._pairs, left).all(axis=1)] = look
            if len(left := contenders(self._gaps(games))) == 1:
                break
        return Ending(left[0] if len(left) == 1 else None, int(games.sum()))

    def round_robin(self, games: int) -> Ending:
        """Look only once, so that the error need not be divided among looks."""
        gaps = self._gaps(np.full(len(self._pairs), games))
        left = [
            bot for bot, gap in gaps.items() if gap < NormalDist().inv_cdf(1 - ERROR / len(gaps))
        ]
        return Ending(left[0] if len(left) == 1 else None, games * len(self._pairs))


def wrong_share(elo: Sequence[float], endings: Sequence[Ending]) -> float:
    """Return how often the winner is wrong. Where two are strongest, every winner is."""
    right = (None, 0) if elo[0] > elo[1] else (None,)
    return float(np.mean([ending.winner not in right for ending in endings]))


def playoff(folder: Path, runs: int = 400) -> None:
    for name, elo in FIELDS.items():
        endings = [League(elo, seed).playoff() for seed in range(runs)]
        decided = np.mean([ending.winner is not None for ending in endings])
        games = np.mean([ending.games for ending in endings])
        wrong = wrong_share(elo, endings)
        print(f"{name}: {decided:.1%} decided, {wrong:.1%} wrong, {games:,.0f} games", flush=True)
        for larger in range(GAMES, 10 * GAMES + 1, GAMES) if decided > 0.5 else ():
            others = [League(elo, seed).round_robin(larger) for seed in range(runs // 4)]
            if np.mean([ending.winner is not None for ending in others]) >= decided:
                print(f"  A round robin needs {others[0].games:,} games to decide as often.")
                break
