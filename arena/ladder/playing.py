"""Playing a run whose plan keeps changing.

Batches in flight outlast a change: a ladder's table is known by its seed, which covers the versions
of its bots. Slow bots play on workers of their own, so that nobody waits behind them.
"""

import logging
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from arena.execution.batch import Batch, BatchResult, Slot, Table
from arena.execution.batcher import Batcher
from arena.execution.dispatcher import Dispatcher
from arena.execution.scheduler import Wanted
from arena.ladder.lanes import Share, split
from arena.players.player import BotSpec
from arena.store.writer import Writer
from arena.submissions.sources import Source
from arena.tournament.plan import Plan
from arena.tournament.round_robin import RoundRobin
from arena.tournament.runner import Output, Rounds, keep_files

SLOW_GAME = 0.5
"""A bot that needs more seconds for a game is slow, until it needs less than half of that."""

_Bot = tuple[str, str, str]


def _key(game: str, bot: BotSpec) -> _Bot:
    return game, bot.name, bot.source.fingerprint


class _SlowLine(NamedTuple):
    bot: _Bot
    whole: RoundRobin
    slots: Iterator[Slot]


class Ladder:
    """`quick` and `slow` may be the same, as for a cluster. Then slow bots get half of it."""

    def __init__(
        self,
        store: Writer,
        log: logging.Logger,
        output: Output,
        quick: Dispatcher,
        slow: Dispatcher,
    ) -> None:
        self._store, self._log, self._output = store, log, output
        self._quick, self._slow = quick, slow
        self._rounds: Rounds | None = None
        self._opened: list[RoundRobin] = []
        self._tables: dict[bytes, tuple[RoundRobin, Table]] = {}
        self._flying: dict[bytes, set[int]] = {}
        self._sources_in_flight: Counter[Source] = Counter()
        self._pace: dict[_Bot, float] = {}
        """Of the slow bots."""
        self._seen: set[_Bot] = set()
        self._spent: Counter[_Bot] = Counter()
        self._slow_flights: Counter[_Bot] = Counter()
        self._first_looks: list[Batcher] = []
        self._rest: list[Batcher] = []
        self._lines: list[_SlowLine] = []
        self._splits, self._has_leftovers = 0, False

    def enter(self, plan: Plan, seconds_a_game: Mapping[tuple[str, str], float]) -> None:
        """From now on, play this. Some paces may be known, by version and game."""
        with self._store.transaction():
            keep_files(plan, self._store)
            self._rounds = Rounds(plan, self._store, self._log, retry_faults=False)
        self._output.follow(plan)
        for one in plan.tournaments:
            for bot, entry in zip(one.bots, one.tournament.entries):
                if (key := _key(one.tournament.game, bot)) not in self._seen:
                    self._seen.add(key)
                    self._note_pace(key, seconds_a_game.get((entry.version, key[0]), 0))
        self._spent.clear()
        self._split()

    def _note_pace(self, bot: _Bot, seconds: float) -> bool:
        """Say whether it changes lanes."""
        before = self._pace.pop(bot, 0)
        seconds = max(seconds, 0.8 * before)
        if seconds > (SLOW_GAME / 2 if before else SLOW_GAME):
            self._pace[bot] = seconds
        return bool(before) != (bot in self._pace)

    def _not_in_flight(self, whole: RoundRobin) -> Iterator[Wanted]:
        for table, numbers in whole.still_wanted():
            self._tables[table.seed] = whole, table
            if flying := self._flying.get(table.seed):
                numbers = [number for number in numbers if number not in flying]
            if numbers:
                yield Wanted(table, numbers)

    def _split(self) -> None:
        assert self._rounds
        wholes = self._rounds.round_robins
        for whole in (one for one in wholes if one not in self._opened):
            deque(whole.wanted(), maxlen=0)  # all are open from now on, and are played in any order
        self._opened, self._splits, self._has_leftovers = list(wholes), self._splits + 1, False
        self._tables, self._first_looks, self._rest, self._lines = {}, [], [], []
        self._quick.provide(wholes)
        self._slow.provide(wholes)
        take = partial(self._take_quick, self._splits)
        for whole in wholes:
            keys = [_key(whole.setting.game, bot) for bot in whole.bots]
            slow = {at: self._pace[key] for at, key in enumerate(keys) if key in self._pace}
            lanes = split(self._not_in_flight(whole), whole.setting.players, slow)
            options = replace(whole.options, slow_game=SLOW_GAME)
            self._first_looks.append(Batcher(Share(whole, lanes.first_look, options, take)))
            self._rest.append(Batcher(Share(whole, lanes.rest, options, take)))
            self._lines += (_SlowLine(keys[bot], whole, own) for bot, own in lanes.slow.items())

    def step(self, fills_in: bool = True) -> bool:
        """Play for a moment, and say whether there was anything to play.

        Unless it `fills_in`, quick bots get only their first look at each other.
        """
        self._submit_slow()
        for batcher in self._first_looks + self._rest * fills_in:
            while self._quick.has_room and (batch := self._quick.submit(batcher)):
                self._depart(batch)
        busy = [one for one in dict.fromkeys((self._quick, self._slow)) if one.is_busy]
        for dispatcher in busy:
            dispatcher.collect(0.05)
        self._output.store_in(self._store)
        has_leftovers = self._has_leftovers
        if self._next_round() or has_leftovers:
            self._split()
            return True
        return bool(busy)

    @property
    def is_complete(self) -> bool:
        return not any(next(whole.still_wanted(), None) for whole in self._opened)

    def add_missing_luck(self) -> None:
        """To the games that were stored before their tournament asked for it."""
        self._quick.play([one.missing_luck() for one in self._opened if one.tournament.luck])

    def _next_round(self) -> bool:
        """Of the tournaments with a precision."""
        rounds = [
            one for one in self._opened if one.tournament.precision and not one.tournament.stop
        ]
        for whole in rounds:
            whole.finished = not next(whole.still_wanted(), None)
        if not (self._rounds and any(whole.finished for whole in rounds)):
            return False
        with self._store.transaction():
            self._rounds.skip_stored_rounds()
        return True

    def _submit_slow(self) -> None:
        """A game at a time, for the bot that has had the least time. None gets all the workers."""
        room = max(1, self._slow.capacity // (4 if self._slow is self._quick else 2))
        while self._slow_flights.total() < room:
            free = [one for one in self._lines if self._slow_flights[one.bot] < max(1, room - 1)]
            if not free:
                return
            line = min(free, key=lambda one: (self._slow_flights[one.bot], self._spent[one.bot]))
            if (slot := next(line.slots, None)) is None:
                self._lines.remove(line)
                continue
            wanted, take = [Wanted(slot.table, [slot.number])], partial(self._take_slow, line.bot)
            batcher = Batcher(Share(line.whole, wanted, line.whole.options, take))
            if batch := self._slow.submit(batcher):
                self._slow_flights[line.bot] += 1
                self._depart(batch)

    @property
    def sources_in_flight(self) -> set[Source]:
        """The code that workers may be playing now, which can be that of an earlier plan."""
        return set(self._sources_in_flight)

    def _depart(self, batch: Batch) -> None:
        self._sources_in_flight += Counter(bot.source for bot in batch.bots.values())
        for table, number in batch.slots:
            self._flying.setdefault(table.seed, set()).add(number)

    def _take_quick(self, splits: int, batch: Batch, result: BatchResult) -> None:
        if splits != self._splits:  # so its batcher will not be asked for the rest
            self._has_leftovers |= len(result.records) < len(batch.slots)
        self._take(batch, result)

    def _take_slow(self, bot: _Bot, batch: Batch, result: BatchResult) -> None:
        self._slow_flights[bot] -= 1
        self._spent[bot] += round(1000 * sum(one.seconds for one in result.efforts.values()))
        self._has_leftovers |= not result.records
        self._take(batch, result)

    def _take(self, batch: Batch, result: BatchResult) -> None:
        self._sources_in_flight -= Counter(bot.source for bot in batch.bots.values())
        games = Counter(bot for slot in batch.slots for bot in slot.table.bots)
        for bot, effort in result.efforts.items():
            key = _key(batch.setting.game, batch.bots[bot])
            self._has_leftovers |= self._note_pace(key, effort.seconds / max(1, games[bot]))
        for table, number in batch.slots:
            self._flying[table.seed].discard(number)
            if not self._flying[table.seed]:
                del self._flying[table.seed]
        self._store_todays(batch, result)

    def _store_todays(self, batch: Batch, result: BatchResult) -> None:
        """The games that the plan still wants, under the numbers that their bots have now."""
        whole, slots, kept = None, list(batch.slots), {}
        renumbered: dict[int, int] = {}
        for index, (table, number) in enumerate(batch.slots):
            if known := self._tables.get(table.seed):
                whole, slots[index] = known[0], Slot(known[1], number)
                renumbered.update(zip(table.bots, known[1].bots))
                if index in result.records and whole.lacks(slots[index]):
                    kept[index] = result.records[index]
        if whole:
            efforts = {renumbered[b]: own for b, own in result.efforts.items() if b in renumbered}
            changed = [renumbered[bot] for bot in result.changed if bot in renumbered]
            whole.take(
                replace(batch, slots=slots),
                replace(result, records=kept, efforts=efforts, changed=changed),
            )
