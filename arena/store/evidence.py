"""This module selects the deals that ratings rest on, and leaves out those that repeat others."""

from collections.abc import Iterator
from math import factorial

import numpy as np

from arena.errors import InputError
from arena.rating.deals import Array
from arena.store import repeats
from arena.store.tournaments import DealArrays, StoredTournament

Members = tuple[int, ...]
"""These are the bots of a table, as indices into the tournament's entries."""


class Evidence:
    """Evidence reads a tournament's results once. Its counts are final when `deals` is exhausted.

    A deal is played in every rotation, so deals whose bots sit in the same order round the table
    have the same seatings. Where a table repeats, only the first deal in each order counts.
    """

    def __init__(self, stored: StoredTournament, fewest_deals: int = repeats.FEWEST_DEALS) -> None:
        self._stored, self._fewest_deals = stored, fewest_deals
        self._players, bots = stored.tournament.players, len(stored.tournament.entries)
        self._table_repeats: dict[int, bool] = {}
        self._has_dice: bool | None = None
        self._orders: dict[Members, set[bytes]] = {}
        self._deals_at_varied_tables = np.zeros(bots)
        self.played_deals = 0
        """This counts the complete deals, including those that repeat."""
        self.games = np.zeros(bots)
        """This holds for each bot the number of its games that count."""
        self.repeats = np.zeros(bots)
        """This holds for each bot the number of its games that are left out as repeats."""

    def deals(self) -> Iterator[DealArrays]:
        """Yield the deals that count, in schedule order."""
        for played in self._stored.results():
            self.played_deals += len(played.bots)
            counts = self._which_count(played)
            self.repeats += self._players * self._by_bot(played.bots[~counts])
            if counts.any():
                counted = played if counts.all() else played.where(counts)
                self.games += self._players * self._by_bot(counted.bots)
                yield counted

    @property
    def repeating_tables(self) -> list[Members]:
        return list(self._orders)

    def can_grow(self) -> Array:
        """Return, for each bot, whether more deals at one of its tables could show anything new."""
        can_grow: Array = self._deals_at_varied_tables > 0
        for members, orders in self._orders.items():
            if len(orders) < factorial(self._players - 1):
                can_grow[list(members)] = True
        return can_grow

    def _by_bot(self, bots: Array) -> Array:
        return np.bincount(bots.ravel(), minlength=len(self.games))

    def _which_count(self, deals: DealArrays) -> Array:
        counts, is_varied = np.ones((2, len(deals.bots)), bool)
        starts = np.flatnonzero(np.diff(deals.tables, prepend=-1)).tolist()
        for start, end in zip(starts, [*starts[1:], len(counts)]):
            table = int(deals.tables[start])
            if table not in self._table_repeats and end - start >= self._fewest_deals:
                self._table_repeats[table] = self._repeats(table, int(deals.numbers[start]))
            if self._table_repeats.get(table):
                members = tuple(deals.bots[start].tolist())
                counts[start:end] = self._has_new_order(members, deals.seating[start:end])
                is_varied[start:end] = False
        self._deals_at_varied_tables += self._by_bot(deals.bots[is_varied])
        return counts

    def _repeats(self, table: int, first_game: int) -> bool:
        if self._has_dice or not repeats.always_repeat(self._stored.distinct_games(table)):
            return False
        if self._has_dice is None:
            game = self._stored.game_at(table, first_game)
            try:
                self._has_dice = game is not None and repeats.has_dice(game)
            except InputError:  # The game is not installed here, so its moves must decide.
                self._has_dice = False
        return not self._has_dice

    def _has_new_order(self, members: Members, seating: Array) -> list[bool]:
        """Return, for each deal, whether it is the first of these bots in its order.

        Orders are remembered by the bots, since outdated games hold a table once for each seed.
        """
        seen, is_new = self._orders.setdefault(members, set()), []
        led_by_first_member = seating[seating[:, :, 0] == 0]
        for order in map(bytes, led_by_first_member):
            is_new.append(order not in seen)
            seen.add(order)
        return is_new
