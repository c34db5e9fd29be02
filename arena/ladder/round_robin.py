"""A ladder's round robin goes on from that of the plan before, and reads only what has changed.

A field of 400 has 80,000 tables, and an upload changes only 400 of them.
"""

import heapq
import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import groupby

from arena.execution.scheduler import Wanted
from arena.ladder.positions import Positions
from arena.store.writer import Writer
from arena.tournament.plan import TournamentPlan
from arena.tournament.round_robin import RoundRobin, SliceKey
from arena.tournament.rounds import Retry
from arena.tournament.sampling import Members
from arena.tournament.storing import Bots
from arena.tournament.withdrawals import FAULTS, TableSlice, Withdrawals


class LadderRoundRobin(RoundRobin):
    """A LadderRoundRobin wants the games that a RoundRobin would, and withdraws the same bots.

    It knows every slice that lacks games. It takes that knowledge from the `earlier` round robin
    of its tournament, which must not be used again. It does not count the games `to_play`.
    """

    def __init__(
        self,
        plan: TournamentPlan,
        seed: int,
        store: Writer,
        log: logging.Logger,
        on_withdrawal: Callable[[], None],
        earlier: "LadderRoundRobin | None",
    ) -> None:
        names = plan.seed_names
        before = earlier._positions if earlier else None
        self._positions: Positions = Positions(plan.schedule, names, plan.setting.players, before)
        super().__init__(plan, seed, store, log, on_withdrawal)
        self._earlier, self._unread = earlier, iter(())
        if earlier:
            self.paces = earlier.paces
        self.newcomers: set[int] | None = None
        """The earlier round robin wanted no games of these bots, and the same games of all others.
        This is None if more than that has changed.
        """
        self._strikes_before: Counter[int] = Counter()
        self._suspects: set[int] = set()
        """These bots have so many fatal faults that they may be withdrawn."""
        self._uncounted: Iterator[TableSlice] = iter(())

    def _placed(self, tables: Iterable[Members]) -> Iterator[tuple[int, Bots]]:
        for table in tables:
            yield self._positions.of(table), tuple(map(self._ids.__getitem__, table))

    def _placed_tables(self) -> Iterator[tuple[int, Bots]]:
        return self._placed(self._schedule)

    def _tables_with(self, bots: Collection[int]) -> list[tuple[int, Bots]]:
        indices = {index for index, bot in enumerate(self._ids) if bot in bots}
        return sorted(self._placed(self._schedule.tables_with(indices)))

    def _keys_of(self, tables: Iterable[tuple[int, Bots]]) -> Iterator[SliceKey]:
        starts = range(0, self.tournament.games, self._slice_size)
        return ((bots, start) for _, bots in tables for start in starts)

    def resume(self, retry: Retry) -> None:
        earlier, self._earlier = self._earlier, None
        is_retrying = self._enter(retry)
        if earlier and self._can_follow(earlier):
            tables = self._follow(earlier)
        else:
            tables = list(self._placed_tables())
            self._stored.place_only(tables)
        is_retrying |= retry != "none" and self._stored.reopen_faults(every=retry == "all")
        if is_retrying:  # Tables that were complete lack games again.
            self._open, self.newcomers, tables = {}, None, list(self._placed_tables())
        self._read_strikes()
        for position, part in self._slices(tables):
            if not part.is_complete:
                table = self.tables.table(position, part.bots)
                self._open[part.bots, part.numbers.start] = table, part
        strikes = self._stored_strikes.values()
        self._strikes_before.update(strike.bot for of_slice in strikes for strike in of_slice)
        self._count_faults()

    def _can_follow(self, earlier: "LadderRoundRobin") -> bool:
        return (
            self._positions.are_kept
            and self._stored.is_same_as(earlier._stored)
            and self.tournament.games == earlier.tournament.games
            and not self.tournament.precision  # Each plan goes through its rounds from the first.
        )

    def _follow(self, earlier: "LadderRoundRobin") -> list[tuple[int, Bots]]:
        """Take over the open slices of the bots that stay, and return the new bots' tables."""
        self._open = earlier._open
        gone = earlier._tables_with(earlier.bots_by_id.keys() - self.bots_by_id)
        for key in self._keys_of(gone):
            self._open.pop(key, None)
        self._stored.place((None, bots) for _, bots in gone)
        arrivals = self.bots_by_id.keys() - earlier.bots_by_id
        self.newcomers = arrivals | earlier.dropped
        tables = self._tables_with(arrivals)
        self._stored.place(tables)
        return tables

    def wanted_of(self, bots: Collection[int]) -> Iterator[Wanted]:
        """Yield the games that are lacking at the tables with one of these bots."""
        for key in self._keys_of(self._tables_with(bots)):
            if key in self._open and self.dropped.isdisjoint(key[0]):
                table, part = self._open[key]
                yield Wanted(table, part.missing())

    def _count_faults(self) -> None:
        """Count as far as the games go. A new suspect makes the count begin again."""
        withdrawn, strikes = self._withdrawals.withdrawn, self._strikes_before + self._strikes
        suspects = {bot for bot, faults in strikes.items() if faults >= FAULTS}
        if suspects != self._suspects:
            if self._strikes:
                self._read_strikes()
            self._suspects, self._withdrawals = suspects, Withdrawals()
            self._uncounted = self._deciding_slices()
            self._count_on()
            self._withdrawals.withdrawn |= withdrawn  # A bot whose files have changed stays out.
        self._count_on()
        self._withdraw(self._withdrawals)

    def _count_on(self) -> None:
        self._withdrawals.advance()
        while not self._withdrawals.is_waiting and (part := next(self._uncounted, None)):
            self._withdrawals.append(part)

    def _deciding_slices(self) -> Iterator[TableSlice]:
        """Yield the suspects' slices, and those that must be waited for, in schedule order."""
        lacking = self._open.copy()  # These slices go on to gather strikes as they are played.
        waited_for = sorted([table for table, _ in lacking.values()], key=lambda t: t.position)
        tables = heapq.merge(self._tables_with(self._suspects), (t[:2] for t in waited_for))
        for (_, bots), _ in groupby(tables):
            for part in self._blank_slices(bots):
                part.tick_off_all()
                _, live = lacking.get((bots, part.numbers.start), (None, part))
                yield live
