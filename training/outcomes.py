"""What a round of Grabby among three or more is worth, once its bets are placed."""

from collections.abc import Mapping
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import crowd, duel, trio
from arena.games.grabby.engine.crowd import MOST_BUTTONS, NERVE, VARIANTS, Policy, Rounds, softmax
from arena.games.networks import Layers

_SIDE = MOST_BUTTONS + 1


@cache
def _duels() -> Array:
    counts = range(1, _SIDE)
    own = np.array([[[duel.value(r, (a, b)) for b in counts] for a in counts] for r in VARIANTS])
    return np.stack([own, 1 - own], axis=-1)


def tabulate(values: Layers) -> Array:
    """A network's values by variant, each one's buttons less 1, and player."""
    players = values[-1].shape[1]
    shape = len(VARIANTS), *[MOST_BUTTONS] * players
    variants, *buttons = np.indices(shape).reshape(players + 1, -1)
    return crowd.values(values, variants, np.array(buttons).T + 1).reshape(*shape, -1)


def values_of(networks: Mapping[int, Layers], uses_tables: bool = True) -> dict[int, Array]:
    """Tabulated, by the players still in."""
    found = {players: tabulate(own) for players, own in networks.items()}
    if uses_tables:
        solved = slice(trio.MOST_BUTTONS)
        found[3][0, solved, solved, solved] = trio.tables().values
    return found


class Outcomes:
    """The value of every position that a round can leave, from tabulated ones for three or more.

    Victims are chosen by the same values, unless the `hitters` have their own.
    """

    def __init__(
        self, players: int, values: Mapping[int, Array], hitters: "Outcomes | None" = None
    ) -> None:
        self._hitters = hitters
        values = {1: np.zeros((len(VARIANTS), MOST_BUTTONS, 1)), 2: _duels(), **values}
        table = np.zeros((len(VARIANTS), *[_SIDE] * players, players), np.float32)
        for left in range(1, players + 1):
            out = players - left
            for others in combinations(range(1, players), left - 1):
                still_in = [0, *others]
                where = [slice(1, None) if one in still_in else 0 for one in range(players)]
                table[:, *where] = (out - 1) / 2
                table[:, *where][..., still_in] = out + values[left]
        self._table = table.reshape(-1, players)
        seats = np.arange(players)
        self._places = (seats - seats[:, None]) % players
        """[token, player]: in the next round's order, with those who are out."""
        self._strides = _SIDE ** (players - 1 - self._places)
        self._players = players

    def _after(self, variants: Array, tokens: Array, buttons: Array) -> Array:
        rows = variants * _SIDE**self._players + (buttons * self._strides[tokens]).sum(axis=-1)
        found: Array = self._table[rows[..., None], self._places[tokens]]
        return found

    def correct(self, variant: int, buttons: Array, values: Array) -> None:
        """Take other values for a position in which all are still in."""
        self._table[variant * _SIDE**self._players + buttons @ self._strides[0]] = values

    def hits(self, rounds: Rounds) -> Array:
        """[round, hitter, victim, player]. Nobody is their own victim: that stands for a pass."""
        seats = np.arange(self._players)
        losses = (seats[:, None] == seats) & (seats[:, None, None] != seats)
        tokens = np.broadcast_to(seats[:, None], losses.shape[:2])
        return self._after(
            rounds.variants[:, None, None], tokens, rounds.buttons[:, None, None] - losses
        )

    def after_hits(self, rounds: Rounds) -> Array:
        """[round, hitter, player]"""
        hits = self.hits(rounds)
        victims = victim_chances(self._hitters.hits(rounds) if self._hitters else hits)
        found: Array = (victims[:, :, None] @ hits)[:, :, 0]
        return found

    def results(self, rounds: Rounds) -> Array:
        return by_dial(rounds, self.by_sum(rounds, self.after_hits(rounds)))

    def by_sum(self, rounds: Rounds, after_hit: Array) -> Array:
        """[round, sum, player]. `after_hit` is by round, hitter and player."""
        players, none = self._players, rounds.no_bet
        gaps = rounds.distances().transpose(0, 2, 1)
        tokens, ranked = gaps.argmin(axis=2), np.sort(gaps, axis=2)
        variants = rounds.variants[:, None]
        safe = np.where(variants & 1, ranked[..., 0], ranked[..., 1])
        is_exposed = (variants < 2) | (rounds.bets[:, players:] < none)
        losses = (gaps > safe[..., None]) & is_exposed[:, None]
        missed = self._after(variants, tokens, rounds.buttons[:, None] - losses)
        hit = after_hit[np.arange(len(gaps))[:, None], tokens]
        return np.where(ranked[..., :1] == 0, hit, missed)


def own_worths(hits: Array) -> Array:
    """[round, hitter, victim]"""
    found: Array = np.einsum("rhvh->rhv", hits)
    return found


def victim_chances(hits: Array) -> Array:
    """The champion never passes."""
    return softmax(own_worths(hits) / NERVE - 1e4 * np.eye(hits.shape[1], dtype=np.float32))


def by_dial(rounds: Rounds, by_sum: Array) -> Array:
    """[round, player, dial]: the exact expectation over the others' dials."""
    rests = np.stack([rounds.rest(player) for player in range(rounds.players)], axis=2)
    width = rests.shape[1]
    return np.stack([(rests * by_sum[:, d : d + width]).sum(axis=1) for d in range(4)], axis=2)


class Table(NamedTuple):
    """How frozen opponents play while so many are still in."""

    policy: Policy
    hitters: Outcomes | None = None
    """What they choose their victims by, if that is known."""
