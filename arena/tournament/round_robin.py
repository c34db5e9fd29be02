"""A round robin asks for the games of a tournament that the store lacks, and stores them."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import starmap

from msgspec.structs import replace

from arena.execution.batch import Batch, BatchOptions, BatchResult, Table
from arena.execution.scheduler import DEALS_IN_A_SLICE, Scheduler, Wanted
from arena.store.writer import Writer
from arena.text import printable
from arena.tournament.missing_luck import MissingLuck
from arena.tournament.plan import TournamentPlan
from arena.tournament.rounds import Retry
from arena.tournament.storing import Bots, StoredTables
from arena.tournament.withdrawals import (
    FAULTS,
    Strike,
    TableSlice,
    Withdrawal,
    Withdrawals,
    are_too_many,
)

SliceKey = tuple[Bots, int]
"""A slice is known by its table's bots and the number of its first game."""


class RoundRobin(Scheduler):
    """A RoundRobin wants the games of one tournament that the store lacks, and stores them.

    Bots keep their ids, so it can take the batches that were sent for an earlier plan.

    `tournament` is the plan's, with the withdrawals so far. `on_withdrawal` must store it.
    """

    def __init__(
        self,
        plan: TournamentPlan,
        seed: int,
        store: Writer,
        log: logging.Logger,
        on_withdrawal: Callable[[], None],
    ) -> None:
        self.options = BatchOptions(luck=plan.tournament.luck)
        self._schedule, self._store = plan.schedule, store
        self._log, self._on_withdrawal = log, on_withdrawal
        self.tables = tables = StoredTables(plan, seed, store)
        self._stored, self._ids = tables.writer, tables.ids
        self.entries_by_id = tables.entries_by_id
        super().__init__(plan.setting, plan.bots, self._ids)
        self.tournament = self._stored.tournament
        self._precedences = plan.precedences
        self._slice_size = DEALS_IN_A_SLICE * plan.tournament.players
        self._withdrawals = Withdrawals()
        self._stored_strikes: dict[SliceKey, list[Strike]] = {}
        self._unread = self._slices(self._placed_tables())
        self._open: dict[SliceKey, tuple[Table, TableSlice]] = {}
        """These slices were read and lack games."""
        self._games: Counter[int] = Counter()
        self._strikes: Counter[int] = Counter()
        """Games and strikes are counted here as results arrive. `Withdrawals` counts them in the
        order of the schedule, which alone decides.
        """
        self.played = 0
        self.to_play = plan.games
        self.expected: float = self.to_play
        """This is `to_play`, less an estimate for the bots that have been withdrawn since."""

    def resume(self, retry: Retry) -> None:
        """Count the games that are left to play, after setting aside those to be retried."""
        self._enter(retry)
        if self._stored.is_new:
            return
        self._stored.place_only(self._placed_tables())
        if retry != "none":
            self._stored.reopen_faults(every=retry == "all")
        self._read_strikes()
        withdrawals = Withdrawals()
        self.to_play = 0
        for _, part in self._slices(self._placed_tables()):
            if self._stored_strikes and not withdrawals.is_waiting:
                withdrawals.append(part)
                self._withdraw(withdrawals)
            if self.dropped.isdisjoint(part.bots):
                self.to_play += len(part.missing())
        self.expected = self.to_play

    def _enter(self, retry: Retry) -> bool:
        """Enter the field in the store, and return whether a withdrawn bot gets another try.

        It does if it was sent again. Any other bot keeps its faults, or an entrant could send it
        until they were gone. A change of the field suspends a withdrawal until the new tables are
        played, so the faults are counted as well.
        """
        stored, is_retrying = self._stored, False
        may_retry = self.tournament.has_open_field and retry != "none"
        for name in stored.note_sendings(self._precedences) if may_retry else ():
            faults = stored.fatal_faults_of(name)
            has_too_many = faults >= FAULTS and are_too_many(faults, stored.games_of(name))
            if has_too_many or stored.was_withdrawn(name):
                stored.reopen_faults_of(name)
                is_retrying = True
        stored.enter(self.tournament.entries, self.tables.file_names)
        return is_retrying

    def _read_strikes(self) -> None:
        strikes = defaultdict[SliceKey, list[Strike]](list)
        for bots, number, bot, fault in self._stored.fatal_faults():
            strikes[bots, number - number % self._slice_size].append(Strike(number, bot, fault))
        self._stored_strikes = dict(strikes)

    def want_nothing(self) -> None:
        self.to_play, self.expected, self.finished = 0, 0, True

    def _placed_tables(self) -> Iterator[tuple[int, Bots]]:
        """Yield each table's position and bots, in the order of the schedule."""
        return enumerate(tuple(map(self._ids.__getitem__, table)) for table in self._schedule)

    def _blank_slices(self, bots: Bots) -> Iterator[TableSlice]:
        """Yield a table's slices with their stored strikes, and with no game ticked off."""
        games = self.tournament.games
        for start in range(0, games, self._slice_size):
            numbers = range(start, min(games, start + self._slice_size))
            yield TableSlice(bots, numbers, list(self._stored_strikes.get((bots, start), ())))

    def _slices(self, tables: Iterable[tuple[int, Bots]]) -> Iterator[tuple[int, TableSlice]]:
        """Yield the slices of these tables as they are stored, each with its table's position."""
        stored, games = self._stored, self.tournament.games
        for position, bots in tables:
            count = 0 if stored.is_new else stored.count(bots, range(games))
            for part in self._blank_slices(bots):
                if count == games or (
                    count and stored.count(bots, part.numbers) == len(part.numbers)
                ):
                    part.tick_off_all()
                elif count:
                    part.tick_off(stored.stored(self.tables.names(bots), part.numbers))
                yield position, part

    def wanted(self) -> Iterator[Wanted]:
        """Yield the games that are lacking at this moment, however often it is called."""
        for table, part in list(self._open.values()):
            if self.dropped.isdisjoint(part.bots):
                yield Wanted(table, part.missing())
        for position, part in self._unread if self.to_play else ():
            self._withdrawals.append(part)
            self._withdraw(self._withdrawals)
            if not part.is_complete and self.dropped.isdisjoint(part.bots):
                table = self.tables.table(position, part.bots)
                self._open[part.bots, part.numbers.start] = table, part
                yield Wanted(table, part.missing())

    @property
    def is_complete(self) -> bool:
        return next(self.wanted(), None) is None

    def missing_luck(self) -> MissingLuck:
        """Return a scheduler for the games that were stored before their luck was asked for."""
        tables = starmap(self.tables.table, self._placed_tables())
        return MissingLuck(
            self, tables, self.tables.names, self.tournament.games, self._store, self._stored
        )

    def take(self, batch: Batch, result: BatchResult) -> None:
        """Store the games that are lacking. A batch of an earlier plan may have others too."""
        by_slice = defaultdict[SliceKey, list[int]](list)
        for index in sorted(result.records):
            table, number = batch.slots[index]
            by_slice[table.bots, number - number % self._slice_size].append(index)
        with self._store.transaction():
            for key, indices in by_slice.items():
                if key in self._open:
                    table, part = self._open[key]
                    missing = set(part.missing())
                    lacking = [i for i in indices if batch.slots[i].number in missing]
                    self._store_games(table, part, result, lacking)
                    if part.is_complete:
                        del self._open[key]
            self.tables.add_efforts(result)
        self.troubled.clear()  # Other schedulers may share this set.
        self.troubled.update(b for b, n in self._strikes.items() if are_too_many(n, self._games[b]))
        for bot in self.entries_by_id.keys() & result.changed:
            reason = "its files changed during the run. Run again to play it as it is now."
            self._withdrawals.withdrawn.setdefault(bot, Withdrawal(0, reason))
        self._count_faults()

    def _count_faults(self) -> None:
        self._withdrawals.advance()
        self._withdraw(self._withdrawals)

    def _store_games(
        self, table: Table, part: TableSlice, result: BatchResult, indices: list[int]
    ) -> None:
        """Store the records that have these indices in the result, and tick them off."""
        records = self.tables.add_games(table, result, indices)
        self.played += len(records)
        self._games.update(dict.fromkeys(table.bots, len(records)))
        part.tick_off([record.number for record in records])
        for record in records:
            for seat, _, fault in record.faults:
                if fault.is_fatal:
                    bot = table.bots[record.member_in(seat)]
                    part.fatal.append(Strike(record.number, bot, fault))
                    self._strikes[bot] += 1

    def _withdraw(self, withdrawals: Withdrawals) -> None:
        for bot in withdrawals.withdrawn.keys() - self.dropped:
            self.dropped.add(bot)
            faults, reason, first = withdrawals.withdrawn[bot]
            entry = replace(self.entries_by_id[bot], faults=faults, reason=reason, fault=first)
            self._stored.enter([entry], self.tables.file_names)
            entries = list(self.tournament.entries)
            entries[self._ids.index(bot)] = entry
            left = self._schedule.tables_without(list(map(self._ids.index, self.dropped)))
            self.tournament = replace(self.tournament, entries=tuple(entries), tables_left=left)
            self._log.warning("%s", printable(f"[{self.bots_by_id[bot].name}] {reason}"))
            self._on_withdrawal()
            # The bot's share of what is left will not be played.
            share = self.setting.players / (len(self.bots) - len(self.dropped) + 1)
            self.expected -= max(0, self.expected - self.played) * min(1.0, share)


NewRoundRobin = Callable[
    [TournamentPlan, int, Writer, logging.Logger, Callable[[], None]], RoundRobin
]
