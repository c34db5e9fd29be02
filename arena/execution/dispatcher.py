"""This module keeps an executor busy with the games that some schedulers want."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

from arena.errors import ArenaError
from arena.execution.batch import Batch, BatchResult, Slot
from arena.execution.batcher import Batcher
from arena.execution.executor import Executor
from arena.execution.scheduler import Scheduler
from arena.text import printable

MOST_DEATHS = 3
"""A run stops once the same batch has killed this many workers."""


class Flight(NamedTuple):
    """A Flight is a batch that has gone to the executor and has not come back."""

    batcher: Batcher
    batch: Batch


class Dispatcher:
    """A Dispatcher hands out the games of a set of schedulers, which may change at any time."""

    def __init__(self, executor: Executor, log: logging.Logger) -> None:
        self._executor, self._log = executor, log
        self._ids = count()
        self._batchers: dict[Scheduler, Batcher] = {}
        self._served: set[Scheduler] = set()
        self._in_flight: dict[int, Flight] = {}
        self._deaths: Counter[tuple[Batcher, Slot]] = Counter()

    @property
    def capacity(self) -> int:
        return self._executor.capacity

    @property
    def flights(self) -> Iterable[Flight]:
        return self._in_flight.values()

    def follow(self, schedulers: Sequence[Scheduler]) -> None:
        """Take these schedulers in the place of the present ones. Ask the new ones what they want.

        A batch in flight still comes back to a scheduler that is left out, unless that is finished.
        Its games that were not played are not handed out again.
        """
        self._executor.provide({bot.source for scheduler in schedulers for bot in scheduler.bots})
        self._batchers = {one: self._batchers.get(one) or Batcher(one) for one in schedulers}
        self._served.intersection_update(schedulers)
        self._deaths.clear()

    def has_served(self, scheduler: Scheduler) -> bool:
        """Return whether all the games that a followed scheduler wants are known to be back."""
        return scheduler in self._served

    def step(self, timeout: float, in_turn: Callable[[], Iterable[Scheduler]]) -> bool:
        """Fill the executor and wait for results. Return False if there is nothing to wait for.

        `in_turn` is called before each batch. It returns those of the followed schedulers that may
        have the batch, the most urgent first.
        """
        if not self._fill(in_turn):
            return False
        for result in self._executor.results(timeout):
            self._take_result(result)
        return True

    def play(
        self, schedulers: Sequence[Scheduler], tick: Callable[[], object] = lambda: None
    ) -> None:
        """Play all that the schedulers want, in their order, and call `tick` often meanwhile."""
        self.follow(schedulers)
        try:
            while self.step(0.2, lambda: schedulers):
                tick()
        finally:
            # A later `play` must drop the results that are still in flight.
            for scheduler in schedulers:
                scheduler.finished = True

    def _fill(self, in_turn: Callable[[], Iterable[Scheduler]]) -> bool:
        """Submit as many batches as the executor takes, and return whether more is to come."""
        while unfinished := [scheduler for scheduler in in_turn() if not scheduler.finished]:
            if len(self._in_flight) >= self.capacity:
                return True
            if not any(self._submit(self._batchers[scheduler]) for scheduler in unfinished):
                break
        return any(not flight.batcher.scheduler.finished for flight in self.flights)

    def _submit(self, batcher: Batcher) -> bool:
        """Submit the batcher's next batch, and return whether it had one."""
        batch = batcher.next_batch(next(self._ids), self.capacity)
        if batch:
            self._in_flight[batch.id] = Flight(batcher, batch)
            self._executor.submit(batch)
        elif all(flight.batcher is not batcher for flight in self.flights):
            self._served.add(batcher.scheduler)
        return batch is not None

    def _take_result(self, result: BatchResult) -> None:
        batcher, batch = self._in_flight.pop(result.id)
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
        key = batcher, batch.slots[0]
        self._deaths[key] += 1
        if self._deaths[key] >= MOST_DEATHS:
            trusted = any(not bot.isolated for bot in batch.bots.values())
            advice = "With isolation: process, a crash is only the bot's fault." if trusted else ""
            raise ArenaError(
                f"The same batch has killed {MOST_DEATHS} workers. Its bots are {names}. "
                f"Stored games are safe. {advice}".strip()
            )

    def close(self) -> None:
        self._executor.close(abandon=bool(self._in_flight))
        self._in_flight.clear()
