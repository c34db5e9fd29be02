"""This module defines what an executor does, and the one that plays in this process."""

import logging
from collections import deque
from collections.abc import Collection
from typing import Protocol

from arena.execution.batch import Batch, BatchResult
from arena.execution.worker import Worker
from arena.players.cache import PlayerCache
from arena.players.player import Sandbox
from arena.submissions.loading import Classes
from arena.submissions.sources import Source


class Executor(Protocol):
    """An Executor has batches played by its workers."""

    @property
    def capacity(self) -> int:
        """Return how many batches may be in flight at once."""

    def provide(self, sources: Collection[Source]) -> None:
        """Make these available to the workers, before batches that need them are submitted."""

    def submit(self, batch: Batch) -> None: ...

    def results(self, timeout: float) -> list[BatchResult]:
        """Return the results that have arrived. Each batch gets exactly one, which may be empty."""

    def close(self, abandon: bool) -> None:
        """Stop the workers. With `abandon`, batches in flight are not waited for."""


class Inline:
    """Inline plays batches in this process. With `capture`, what bots print goes to the log."""

    capacity = 1

    def __init__(
        self, sandbox: Sandbox, log: logging.Logger, classes: Classes, capture: bool = True
    ) -> None:
        self._cache = PlayerCache(sandbox, log, classes, capture)
        self._worker = Worker(self._cache)
        self._batches: deque[Batch] = deque()

    def provide(self, sources: Collection[Source]) -> None:
        """Do nothing, since this process can read the sources already."""

    def submit(self, batch: Batch) -> None:
        self._batches.append(batch)

    def results(self, timeout: float) -> list[BatchResult]:
        return [self._worker.play(self._batches.popleft())]

    def close(self, abandon: bool) -> None:
        self._batches.clear()
        self._cache.close()
