"""This module finds the games between two bots and their results. It keeps a few bytes a game."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from arena.rating.deals import Array
from arena.store.tournaments import DealArrays


class DealRanks(NamedTuple):
    """DealRanks holds the ids, the bots and the ranks of some deals, in small integers."""

    tables: Array
    numbers: Array
    bots: Array
    ranks: Array

    @classmethod
    def of(cls, results: DealArrays, ranks_by_member: Array) -> "DealRanks":
        ids = results.tables.astype(np.int32), results.numbers.astype(np.int32)
        return cls(*ids, results.bots.astype(np.int16), ranks_by_member.astype(np.int8))


class Games(NamedTuple):
    """Games holds the games between two bots, in the schedule's order."""

    tables: Array
    numbers: Array
    results: Array
    """A result is 1 if the first bot finished ahead, -1 if the second did, and 0 for a tie."""
    has_fault: Array
    places_apart: Array
    is_win: Array
    """This tells whether the first bot came first, and shared that place with nobody."""

    def where(self, mask: Array | slice) -> "Games":
        return Games(*(column[mask] for column in self))

    def places(self) -> Iterable[tuple[int, int]]:
        """Return each game's table id and its number at that table."""
        return zip(self.tables.tolist(), self.numbers.tolist())


class Pairings:
    """Pairings is an index of a tournament's games by the bots that played them."""

    def __init__(
        self, parts: Sequence[DealRanks], faulty: Iterable[tuple[int, int]], players: int
    ) -> None:
        shapes = (0,), (0,), (0, players), (0, players, players)
        nothing = DealRanks(*(np.zeros(shape, np.int8) for shape in shapes))
        tables, self._numbers, bots, self._ranks = map(np.concatenate, zip(nothing, *parts))
        starts = np.flatnonzero(np.diff(tables, prepend=-1))
        self._tables, self._members = tables[starts], bots[starts]
        self._starts = np.append(starts, len(tables))
        keys = (tables.astype(np.int64) << 32 | self._numbers)[:, None] + np.arange(players)
        self._has_fault = np.isin(keys, np.fromiter((t << 32 | n for t, n in faulty), np.int64))
        self._seats = self._members.ravel().argsort(kind="stable")
        self._seated = self._members.ravel()[self._seats].astype(int)

    def of(self, bot: int, other: int) -> Games:
        players, starts = self._members.shape[1], self._starts
        first, last = self._seated.searchsorted([bot, bot + 1])
        tables, mine = np.divmod(self._seats[first:last], players)
        shared, theirs = np.nonzero(self._members[tables] == other)
        tables, mine = tables[shared], mine[shared]
        sizes = starts[tables + 1] - starts[tables]
        deals = np.arange(sizes.sum()) + (starts[tables] - sizes.cumsum() + sizes).repeat(sizes)
        my_ranks = self._ranks[deals, :, mine.repeat(sizes)]
        their_ranks = self._ranks[deals, :, theirs.repeat(sizes)]
        return Games(
            self._tables[tables].repeat(sizes * players),
            (self._numbers[deals, None] + np.arange(players)).ravel(),
            np.sign(their_ranks - my_ranks).ravel(),
            self._has_fault[deals].ravel(),
            np.abs(their_ranks - my_ranks).ravel(),
            ((my_ranks == 1) & ((self._ranks[deals] == 1).sum(axis=2) == 1)).ravel(),
        )
