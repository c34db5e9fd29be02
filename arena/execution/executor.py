"""Where batches are played."""

from collections import deque
from typing import Protocol

from arena.execution.batch import Batch, BatchResult
from arena.execution.worker import Worker
from arena.players.cache import PlayerCache
from arena.players.player import Sandbox


class Executor(Protocol):
    @property
    def capacity(self) -> int:
        """How many batches may be in flight."""

    def submit(self, batch: Batch) -> None: ...

    def results(self, timeout: float) -> list[BatchResult]:
        """What has come back. Each batch comes back exactly once, if only empty."""

    def close(self, abandon: bool) -> None:
        """With `abandon`, batches in flight are not waited for."""


class Inline:
    """Plays in this process."""

    capacity = 1

    def __init__(self, sandbox: Sandbox, capture: bool = True) -> None:
        self._cache = PlayerCache(sandbox, capture)
        self._worker = Worker(self._cache)
        self._batches: deque[Batch] = deque()

    def submit(self, batch: Batch) -> None:
        self._batches.append(batch)

    def results(self, timeout: float) -> list[BatchResult]:
        return [self._worker.play(self._batches.popleft())]

    def close(self, abandon: bool) -> None:
        self._cache.__exit__()
