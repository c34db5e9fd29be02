"""What each opponent's bets give away about their dial, learnt during one game."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.games.grabby import Round, View

Array = NDArray[Any]
STYLES = (
    # how much of its dial a bet shows, how widely it scatters, and the chance before any evidence
    (1.0, 0.6, 0.35),
    (1.0, 1.2, 0.30),
    (-1.0, 0.7, 0.10),
    (0.0, 1.2, 0.15),
    (0.0, 50.0, 0.10),
)


@cache
def _liking(players_in: int) -> Array:
    """[style, dial, hole]: how much a player likes to bet there."""
    shows, scatter, _ = np.array(STYLES).T[:, :, None, None]
    aim = 1.5 * players_in + shows * (np.arange(4)[:, None] - 1.5)
    misses = (np.arange(3 * players_in + 1) - aim) / scatter
    liking: Array = np.exp(-(misses**2) / 2) + 1e-3 * np.exp(-abs(misses))
    return liking


def _likelihoods(
    order: list[int], bets: tuple[tuple[int, ...], ...]
) -> Iterator[tuple[int, int, Array]]:
    """Each bet as placed: the seat, first or second, and its chance by style and dial."""
    liking = _liking(len(order))
    free = np.ones(liking.shape[-1])
    for nth in (0, 1):
        for seat in order:
            for hole in bets[seat][nth : nth + 1]:
                yield seat, nth, 0.98 * liking[..., hole] / (liking @ free) + 0.02 / free.sum()
                free[hole] = 0


def round_order(view: View) -> list[int]:
    seats = [*range(view.token, len(view.buttons)), *range(view.token)]
    return [seat for seat in seats if view.buttons[seat]]


class Tells:
    def __init__(self, players: int) -> None:
        self._dialled = np.full((players, 4), 1.5)
        self._style = np.tile([chance for *_, chance in STYLES], (players, 2, 1))

    def learn(self, order: list[int], shown: Round) -> None:
        for seat, nth, likelihood in _likelihoods(order, shown.bets):
            style = self._style[seat, nth] * likelihood[:, shown.dials[seat]]
            self._style[seat, nth] = 0.98 * style / style.sum() + 0.02 / len(STYLES)
        for seat in order:
            self._dialled[seat, shown.dials[seat]] += 1

    def beliefs(self, view: View) -> dict[int, list[float]]:
        """By seat, the chance of each dial."""
        odds = self._dialled.copy()
        for seat, nth, likelihood in _likelihoods(round_order(view), view.bets):
            odds[seat] *= self._style[seat, nth] @ likelihood
        return dict(enumerate((odds / odds.sum(axis=1, keepdims=True)).tolist()))
