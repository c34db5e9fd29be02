"""Keeping an executor busy with what some schedulers want."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from arena.errors import ArenaError
from arena.execution.batch import Batch, BatchResult
from arena.execution.batcher import Batcher
from arena.execution.executor import Executor
from arena.execution.scheduler import Scheduler
from arena.text import printable

MOST_DEATHS = 3


class _Flight(NamedTuple):
    batcher: Batcher
    batch: Batch


class Dispatcher:
    """The executor stays open from one `play` to the next."""

    def __init__(self, executor: Executor, log: logging.Logger) -> None:
        self._executor, self._log = executor, log
        self._ids = count()
        self._flying: dict[int, _Flight] = {}
        self._deaths: Counter[tuple[Batcher, tuple[int, int]]] = Counter()

    def play(
        self, schedulers: Sequence[Scheduler], tick: Callable[[], object] = lambda: None
    ) -> None:
        """Play all that they want. `tick` is called often."""
        self.provide(schedulers)
        batchers = list(map(Batcher, schedulers))
        try:
            while self._fill(batchers):
                self.collect(0.2)
                tick()
        finally:
            self._deaths.clear()
            for scheduler in schedulers:  # so a later `play` drops what is still in flight
                scheduler.finished = True

    def _fill(self, batchers: list[Batcher]) -> bool:
        """Submit what there is room for, and say whether anything is still to come."""
        for batcher in batchers:
            while not batcher.scheduler.finished:
                if not self.has_room:
                    return True
                if not self.submit(batcher):
                    break
        return any(not flight.batcher.scheduler.finished for flight in self._flying.values())

    def provide(self, schedulers: Sequence[Scheduler]) -> None:
        self._executor.provide({bot.source for one in schedulers for bot in one.bots})

    @property
    def capacity(self) -> int:
        return self._executor.capacity

    @property
    def has_room(self) -> bool:
        return len(self._flying) < self.capacity

    @property
    def is_busy(self) -> bool:
        return bool(self._flying)

    def submit(self, batcher: Batcher) -> Batch | None:
        """Its next batch, if it has one."""
        batch = batcher.next_batch(next(self._ids), self.capacity)
        if batch:
            self._flying[batch.id] = _Flight(batcher, batch)
            self._executor.submit(batch)
        return batch

    def collect(self, timeout: float) -> None:
        for result in self._executor.results(timeout):
            self._land(result)

    def _land(self, result: BatchResult) -> None:
        batcher, batch = self._flying.pop(result.id)
        if batcher.scheduler.finished:
            return
        if result.error:
            raise result.error
        if result.lost:
            self._count_death(batcher, batch)
        batcher.settle(batch, result)
        batcher.scheduler.take(batch, result)

    def _count_death(self, batcher: Batcher, batch: Batch) -> None:
        names = ", ".join(bot.name for bot in batch.bots.values())
        self._log.warning("A worker died while playing %s.", printable(names))
        key = batcher, batch.slots[0].place
        self._deaths[key] += 1
        if self._deaths[key] >= MOST_DEATHS:
            trusted = any(not bot.isolated for bot in batch.bots.values())
            advice = "With isolation: process, a crash is only the bot's fault." if trusted else ""
            raise ArenaError(
                f"The same batch has killed {MOST_DEATHS} workers. Its bots are {names}. "
                f"Stored games are safe. {advice}".strip()
            )

    def close(self) -> None:
        self._executor.close(abandon=bool(self._flying))
        self._flying.clear()
