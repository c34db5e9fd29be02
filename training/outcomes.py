"""This module values a round of Grabby among three or more, once its bets are placed."""

from collections.abc import Mapping
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import crowd, duel, trio
from arena.games.grabby.engine.crowd import VARIANTS, VICTIM_TEMPERATURE, CrowdRounds, softmax
from arena.games.grabby.engine.crowd_policy import CrowdPolicy
from arena.games.grabby.engine.round_tables import MOST_BUTTONS
from arena.games.networks import Layers

_SIDE = MOST_BUTTONS + 1


@cache
def _duels() -> Array:
    counts = range(1, _SIDE)
    holder = np.array([[[duel.value(r, (a, b)) for b in counts] for a in counts] for r in VARIANTS])
    return np.stack([holder, 1 - holder], axis=-1)


def values_of(networks: Mapping[int, Layers], uses_tables: bool = True) -> dict[int, Array]:
    """Return the tabulated values of these networks, by the number of players still in."""
    found = {players: crowd.tabulate(layers) for players, layers in networks.items()}
    if uses_tables:
        solved = slice(trio.MOST_BUTTONS)
        found[3][0, solved, solved, solved] = trio.tables().values
    return found


class Outcomes:
    """An Outcomes gives the value of every position that a round can leave.

    It is built from tabulated values for three or more players. A player who hits chooses a victim
    by the same values, or by those of `hitters` if that is given.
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
        """This holds each player's place in the next round's order, for each holder of the token.

        Players who are out keep a place too.
        """
        self._strides = _SIDE ** (players - 1 - self._places)
        self._players = players

    def _after(self, variants: Array, tokens: Array, buttons: Array) -> Array:
        rows = variants * _SIDE**self._players + (buttons * self._strides[tokens]).sum(axis=-1)
        found: Array = self._table[rows[..., None], self._places[tokens]]
        return found

    def correct(self, variant: int, buttons: Array, values: Array) -> None:
        """Replace the values of a position in which all players are still in."""
        self._table[variant * _SIDE**self._players + buttons @ self._strides[0]] = values

    def hits(self, rounds: CrowdRounds) -> Array:
        """Return the values after a hit, by round, hitter, victim and player.

        A hitter who is their own victim stands for a pass.
        """
        seats = np.arange(self._players)
        losses = (seats[:, None] == seats) & (seats[:, None, None] != seats)
        tokens = np.broadcast_to(seats[:, None], losses.shape[:2])
        return self._after(
            rounds.variants[:, None, None], tokens, rounds.buttons[:, None, None] - losses
        )

    def after_hits(self, rounds: CrowdRounds) -> Array:
        """Return the expected values after a hit, by round, hitter and player."""
        hits = self.hits(rounds)
        victims = victim_chances(self._hitters.hits(rounds) if self._hitters else hits)
        found: Array = (victims[:, :, None] @ hits)[:, :, 0]
        return found

    def results(self, rounds: CrowdRounds) -> Array:
        return by_dial(rounds, self.by_sum(rounds, self.after_hits(rounds)))

    def by_sum(self, rounds: CrowdRounds, after_hit: Array) -> Array:
        """Return the values by round, sum and player, given those of `after_hits`."""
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


def hitter_worths(hits: Array) -> Array:
    """Return the hitter's value, by round, hitter and victim."""
    found: Array = np.einsum("rhvh->rhv", hits)
    return found


def victim_chances(hits: Array) -> Array:
    """Return how often the champion chooses each victim. It never passes."""
    return softmax(
        hitter_worths(hits) / VICTIM_TEMPERATURE - 1e4 * np.eye(hits.shape[1], dtype=np.float32)
    )


def by_dial(rounds: CrowdRounds, by_sum: Array) -> Array:
    """Return the exact expectation over the others' dials, by round, player and dial."""
    rests = np.stack([rounds.rest(player) for player in range(rounds.players)], axis=2)
    width = rests.shape[1]
    return np.stack([(rests * by_sum[:, d : d + width]).sum(axis=1) for d in range(4)], axis=2)


class Table(NamedTuple):
    """A Table says how fixed opponents play while a certain number of players are still in."""

    policy: CrowdPolicy
    hitters: Outcomes | None = None
    """The opponents choose their victims by these values, if they are known."""
