"""One tournament of a run: what the store still lacks, and storing what comes back."""

from collections.abc import Callable, Iterator
from itertools import groupby

import msgspec

from arena.execution import seeds
from arena.execution.batch import MOST_GAMES_IN_BATCH, Batch, BatchResult, Table
from arena.execution.batcher import Feed
from arena.players.output import log
from arena.store.records import Record
from arena.store.writer import Writer
from arena.text import printable
from arena.tournament.plan import TournamentPlan
from arena.tournament.withdrawals import Span, Withdrawals


class RoundRobin(Feed):
    def __init__(
        self, event: TournamentPlan, seed: int, store: Writer, save_entries: Callable[[], None]
    ) -> None:
        super().__init__(event.setting, event.bots, self._wanted())
        self._event, self._seed, self._store = event, seed, store
        self._save_entries = save_entries
        self._names = [spec.name for spec in event.bots]
        limits = {e.name: msgspec.json.encode(e.limits).decode() for e in event.bots}
        self._stored = store.tournament(event.tournament, str(seed), limits)
        self._span_size = MOST_GAMES_IN_BATCH * event.tournament.players
        self._withdrawals = Withdrawals()
        self._open: dict[tuple[int, int], Span] = {}
        self.played = 0
        self.to_play = event.games
        self.expected: float = self.to_play
        """`to_play`, less an estimate for the bots withdrawn since."""

    def resume(self, retry_faults: bool) -> None:
        """Take stock of the stored games."""
        if self._stored.is_new:
            return
        self._stored.reschedule(map(self._named, self._event.schedule))
        self._stored.reopen_faults(every=retry_faults)
        withdrawals = Withdrawals()
        self.to_play = 0
        for _, span in self._spans():
            if not withdrawals.is_waiting:
                withdrawals.append(span)
                self._withdraw(withdrawals)
            self.to_play += len(span.missing) * self.dropped.isdisjoint(span.bots)
        self.expected = self.to_play

    def _named(self, bots: tuple[int, ...]) -> list[str]:
        return [self._names[bot] for bot in bots]

    def _spans(self) -> Iterator[tuple[int, Span]]:
        games = self._event.tournament.games
        for position, bots in enumerate(self._event.schedule):
            for start in range(0, games, self._span_size):
                numbers = range(start, min(games, start + self._span_size))
                span = Span(bots, numbers, set(numbers))
                if not self._stored.is_new:
                    stored, fatal = self._stored.stored(self._named(bots), numbers)
                    span.missing.difference_update(stored)
                    span.fatal = [(n, self._names.index(name), text) for n, name, text in fatal]
                yield position, span

    def _wanted(self) -> Iterator[tuple[Table, set[int]]]:
        name = self._event.tournament.name
        for position, span in self._spans() if self.to_play else ():
            key = position, span.numbers.start // self._span_size
            self._withdrawals.append(span)
            self._withdraw(self._withdrawals)
            if span.missing and self.dropped.isdisjoint(span.bots):
                self._open[key] = span
                seed = seeds.table_seed(self._seed, name, self._named(span.bots))
                yield Table(position, span.bots, seed), span.missing

    def take(self, batch: Batch, result: BatchResult) -> None:
        with self._store.transaction():
            for table, indices in groupby(sorted(result.records), lambda i: batch.slots[i][0]):
                records = [result.records[index] for index in indices]
                names = self._named(table.bots)
                label = seeds.table_label(self._event.tournament.name, names)
                self._stored.add(names, label, table.position, records)
                for record in records:
                    self._tick_off(table, record)
            for bot, effort in result.efforts.items():
                self._stored.add_time(self._names[bot], effort.moves, effort.seconds)
        self.played += len(result.records)
        for bot in result.changed:
            reason = "its files changed during the run. Run again to play it as it is now."
            self._withdrawals.withdrawn.setdefault(bot, (0, reason))
        self._withdrawals.advance()
        self._withdraw(self._withdrawals)

    def _tick_off(self, table: Table, record: Record) -> None:
        key = table.position, record.number // self._span_size
        span = self._open[key]
        span.missing.remove(record.number)
        if not span.missing:
            del self._open[key]
        for seat, _, fault in record.faults:
            if fault.is_fatal:
                bot = table.bots[record.member_in(seat)]
                span.fatal.append((record.number, bot, fault.message))

    def _withdraw(self, withdrawals: Withdrawals) -> None:
        for bot in withdrawals.withdrawn.keys() - self.dropped:
            self.dropped.add(bot)
            entry = self._event.tournament.entries[bot]
            entry.faults, entry.reason = withdrawals.withdrawn[bot]
            log.warning("%s", printable(f"[{entry.name}] {entry.reason}"))
            self._save_entries()
            # The bot's share of what is left will not be played.
            share = self.setting.players / (len(self.bots) - len(self.dropped) + 1)
            self.expected -= max(0, self.expected - self.played) * min(1.0, share)
