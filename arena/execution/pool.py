"""This module plays batches in worker processes on this machine."""

import logging
import time
from collections import deque
from collections.abc import Collection
from functools import partial

from arena.errors import ArenaError
from arena.execution.batch import Batch, BatchResult
from arena.execution.worker_process import WorkerProcess, failed_batch
from arena.players.player import Sandbox
from arena.submissions.loading import Classes
from arena.submissions.sources import Source
from arena.system import System
from arena.system.child import Child, ForkedChild, GoneError, ready_children
from arena.system.children import Children


class Pool:
    """A Pool starts workers as they are needed.

    Each worker has a second batch waiting, so that none idles during a commit.
    """

    def __init__(
        self, system: System, size: int, sandbox: Sandbox, log: logging.Logger, classes: Classes
    ) -> None:
        self.capacity = 2 * size
        self._system, self._size, self._sandbox = system, size, sandbox
        self._log, self._classes = log, classes
        self._inherited: set[str] = set()
        self._children = Children[WorkerProcess]()
        self._batches: dict[Child[WorkerProcess], deque[int]] = {}
        """Each worker has the ids of its batches here, beginning with the one that it plays."""
        self._unplayed: list[BatchResult] = []

    def provide(self, sources: Collection[Source]) -> None:
        """Replace the workers if there is a new class, since a class reaches one only by a fork."""
        if {s.fingerprint for s in sources if s.kind == "class"} - self._inherited:
            self._inherited = set(self._classes)
            self._unplayed += (BatchResult(id) for ids in self._batches.values() for id in ids)
            self.close(abandon=True)

    def _start(self) -> Child[WorkerProcess]:
        worker = (
            ForkedChild(partial(WorkerProcess, self._sandbox, self._classes))
            if self._system.can_fork
            else Child(partial(WorkerProcess, self._sandbox, {}))
        )
        worker.on_note = lambda line: line.write_to(self._log)
        return self._children.add(worker)

    def submit(self, batch: Batch) -> None:
        if len(self._batches) < self._size and all(self._batches.values()):
            self._batches[self._start()] = deque()
        idlest = min(self._batches, key=lambda worker: len(self._batches[worker]))
        self._batches[idlest].append(batch.id)
        idlest.send(WorkerProcess.play, batch)

    def results(self, timeout: float) -> list[BatchResult]:
        results, self._unplayed = self._unplayed, []
        deadline = time.monotonic() + timeout
        while not results and (left := deadline - time.monotonic()) > 0:
            for worker in ready_children(self._batches, left):
                results += self._receive(worker)
        return results

    def _receive(self, worker: Child[WorkerProcess]) -> list[BatchResult]:
        ids = self._batches[worker]
        try:
            answer = worker.receive()
        except GoneError:
            worker.kill()
            del self._batches[worker]
            return [BatchResult(id, lost=id == ids[0]) for id in ids]
        except ArenaError as error:
            return [failed_batch(ids.popleft(), error)]
        if answer is None:
            return []
        ids.popleft()
        return [answer.value]

    def close(self, abandon: bool) -> None:
        self._batches = {}
        if abandon:
            self._children.kill()
        else:
            self._children.close()
