"""One tournament of a run: what the store still lacks, and storing what comes back."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby, starmap
from typing import Literal

from msgspec.structs import replace

from arena.execution import seeds
from arena.execution.batch import (
    MOST_GAMES_FOR_A_BOT,
    Batch,
    BatchOptions,
    BatchResult,
    Slot,
    Table,
)
from arena.execution.scheduler import Scheduler, Wanted
from arena.players.player import BotSpec
from arena.store.records import Record
from arena.store.tournaments import StoredTournament
from arena.store.writer import Writer
from arena.submissions import commands
from arena.submissions.game_package import package_fingerprint
from arena.text import printable
from arena.tournament.missing_luck import MissingLuck
from arena.tournament.plan import TournamentPlan
from arena.tournament.withdrawals import Span, Strike, Withdrawal, Withdrawals, are_too_many

Retry = Literal["all", "changed", "none"]
"""Which games with faults are played again. "changed" means those of bots whose limits have
changed, and those of withdrawn bots that were sent to a ladder again.
"""


def conditions(bot: BotSpec) -> str:
    """What can cause faults and is no part of a fingerprint. If it changes, they are retried."""
    start = bot.source.start_in
    is_stuck = start and commands.lacks_run_bit(bot.source.command, start)
    return bot.limits.in_play() + (" without its run bit" if is_stuck else "")


class RoundRobin(Scheduler):
    """`tournament` is the plan's, with the withdrawals so far. `on_withdrawal` is to store it."""

    def __init__(
        self,
        plan: TournamentPlan,
        seed: int,
        store: Writer,
        log: logging.Logger,
        on_withdrawal: Callable[[], None],
    ) -> None:
        super().__init__(plan.setting, plan.bots)
        self.options = BatchOptions(luck=plan.tournament.luck)
        self._schedule, self._seed, self._store = plan.schedule, seed, store
        self._log, self._on_withdrawal = log, on_withdrawal
        self._names = [entry.seed_name for entry in plan.tournament.entries[: len(plan.bots)]]
        limits = {name: conditions(bot) for name, bot in zip(self._names, plan.bots)}
        package = package_fingerprint(plan.tournament.game)
        self._stored = store.tournament(plan.tournament, str(seed), limits, package)
        self.tournament = self._stored.tournament
        self._versions = {key: version.path.name for key, version in plan.versions.items()}
        self._precedences = plan.precedences
        self._span_size = MOST_GAMES_FOR_A_BOT * plan.tournament.players
        self._withdrawals = Withdrawals()
        self._open: dict[tuple[int, int], Span] = {}
        self._games: Counter[int] = Counter()
        self._strikes: Counter[int] = Counter()
        """Both as they come in, which is not the order that decides."""
        self.played = 0
        self.to_play = plan.games
        self.expected: float = self.to_play
        """`to_play`, less an estimate for the bots withdrawn since."""

    def resume(self, retry: Retry) -> None:
        """Take stock of the stored games, after setting aside those that are to be retried."""
        if self.tournament.is_ladder and retry != "none":
            self._retry_bots_sent_again()
        self._stored.enter(self.tournament.entries, self._versions)
        if self._stored.is_new:
            return
        self._stored.reschedule(map(self._named, self._schedule))
        if retry != "none":
            self._stored.reopen_faults(every=retry == "all")
        withdrawals = Withdrawals()
        self.to_play = 0
        for _, span in self._spans():
            if not withdrawals.is_waiting:
                withdrawals.append(span)
                self._withdraw(withdrawals)
            if self.dropped.isdisjoint(span.bots):
                self.to_play += len(span.missing())
        self.expected = self.to_play

    def _retry_bots_sent_again(self) -> None:
        """Give each withdrawn bot that was sent again another try.

        Any other bot keeps its faults, or an entrant could send it until they were gone. A change
        of the field suspends a withdrawal until the new tables are played, so the faults are
        counted as well.
        """
        stored = self._stored
        for name in stored.note_sendings(self._precedences):
            if stored.was_withdrawn(name) or are_too_many(*stored.fatal_faults_and_games(name)):
                stored.reopen_faults_of(name)

    def want_nothing(self) -> None:
        self.to_play, self.expected, self.finished = 0, 0, True

    def stored(self) -> StoredTournament:
        return self._stored.reader(self.tournament)

    def _named(self, bots: tuple[int, ...]) -> list[str]:
        return [self._names[bot] for bot in bots]

    def _spans(self) -> Iterator[tuple[int, Span]]:
        games = self.tournament.games
        for position, bots in enumerate(self._schedule):
            for start in range(0, games, self._span_size):
                numbers = range(start, min(games, start + self._span_size))
                span = Span(bots, numbers)
                if not self._stored.is_new:
                    stored, fatal = self._stored.stored(self._named(bots), numbers)
                    for number in stored:
                        span.tick_off(number)
                    span.fatal = [
                        Strike(n, self._names.index(name), fault) for n, name, fault in fatal
                    ]
                yield position, span

    def wanted(self) -> Iterator[Wanted]:
        if not self.to_play:
            return
        for position, span in self._spans():
            key = position, span.numbers.start // self._span_size
            self._withdrawals.append(span)
            self._withdraw(self._withdrawals)
            if not span.is_complete and self.dropped.isdisjoint(span.bots):
                self._open[key] = span
                yield Wanted(self._table(position, span.bots), span.missing())

    def _table(self, position: int, bots: tuple[int, ...]) -> Table:
        seed = seeds.table_seed(self._seed, self.tournament.name, self._named(bots))
        if self.tournament.is_ladder:
            entries = self.tournament.entries
            seed = seeds.ladder_seed(seed, [entries[bot].fingerprint or "" for bot in bots])
        return Table(position, bots, seed)

    def still_wanted(self) -> Iterator[Wanted]:
        """Of the games that `wanted` has given so far."""
        for (position, _), span in self._open.items():
            if self.dropped.isdisjoint(span.bots):
                yield Wanted(self._table(position, span.bots), span.missing())

    def lacks(self, slot: Slot) -> bool:
        span = self._open.get((slot.table.position, slot.number // self._span_size))
        return span is not None and span.lacks(slot.number)

    def missing_luck(self) -> MissingLuck:
        """For the games that were stored before the tournament asked for their luck."""
        tables = starmap(self._table, enumerate(self._schedule))
        return MissingLuck(
            self.setting, self.bots, tables, self.tournament, self._store, self._stored
        )

    def take(self, batch: Batch, result: BatchResult) -> None:
        with self._store.transaction():
            for table, indices in groupby(sorted(result.records), lambda i: batch.slots[i].table):
                played = {index: result.records[index] for index in indices}
                records = list(played.values())
                names = self._named(table.bots)
                label = seeds.table_label(self.tournament.name, names)
                self._stored.add(names, label, table.position, records)
                if result.luck:
                    self._stored.add_luck(names, {played[i].number: result.luck[i] for i in played})
                self._games.update(dict.fromkeys(table.bots, len(records)))
                for record in records:
                    self._tick_off(table, record)
            for bot, effort in result.efforts.items():
                times = effort.moves, effort.charged, effort.slowest
                self._stored.add_time(self._names[bot], *times, effort.draws)
        self.played += len(result.records)
        self.troubled = {b for b, n in self._strikes.items() if are_too_many(n, self._games[b])}
        for bot in result.changed:
            reason = "its files changed during the run. Run again to play it as it is now."
            self._withdrawals.withdrawn.setdefault(bot, Withdrawal(0, reason))
        self._withdrawals.advance()
        self._withdraw(self._withdrawals)

    def _tick_off(self, table: Table, record: Record) -> None:
        key = table.position, record.number // self._span_size
        span = self._open[key]
        span.tick_off(record.number)
        if span.is_complete:
            del self._open[key]
        for seat, _, fault in record.faults:
            if fault.is_fatal:
                bot = table.bots[record.member_in(seat)]
                span.fatal.append(Strike(record.number, bot, fault))
                self._strikes[bot] += 1

    def _withdraw(self, withdrawals: Withdrawals) -> None:
        for bot in withdrawals.withdrawn.keys() - self.dropped:
            self.dropped.add(bot)
            faults, reason, first = withdrawals.withdrawn[bot]
            entries = list(self.tournament.entries)
            entries[bot] = replace(entries[bot], faults=faults, reason=reason, fault=first)
            self._stored.enter([entries[bot]], self._versions)
            left = self._schedule.tables_without(self.dropped)
            self.tournament = replace(self.tournament, entries=tuple(entries), tables_left=left)
            self._log.warning("%s", printable(f"[{self.bots[bot].name}] {reason}"))
            self._on_withdrawal()
            # The bot's share of what is left will not be played.
            share = self.setting.players / (len(self.bots) - len(self.dropped) + 1)
            self.expected -= max(0, self.expected - self.played) * min(1.0, share)
