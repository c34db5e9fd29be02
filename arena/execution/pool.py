"""Worker processes on this machine."""

import contextlib
import logging
import multiprocessing
import time
from collections import deque
from collections.abc import Collection
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple

from arena.execution import worker
from arena.execution.batch import Batch, BatchResult
from arena.execution.logs import LogLine
from arena.players.player import Sandbox
from arena.submissions.loading import Classes
from arena.submissions.sources import Source
from arena.system import System, this_system


def _work(
    pipe: Connection, inherited: list[Connection], sandbox: Sandbox, classes: Classes
) -> None:
    this_system().die_with_parent()
    for other in inherited:  # or no worker would see the coordinator's end close
        other.close()
    worker.serve(pipe.recv, pipe.send, sandbox, classes)


class _Running(NamedTuple):
    process: Any
    pipe: Connection
    batches: deque[int]
    """The ids of those that it has been given, the one being played first."""


class Pool:
    """Workers start as they are needed. Each has a second batch waiting, so that none idles
    during a commit.
    """

    def __init__(
        self, system: System, size: int, sandbox: Sandbox, log: logging.Logger, classes: Classes
    ) -> None:
        self.capacity = 2 * size
        self._system, self._size, self._sandbox = system, size, sandbox
        self._log, self._classes = log, classes
        self._inherited: set[str] = set()
        self._workers: list[_Running] = []
        self._unplayed: list[BatchResult] = []

    def provide(self, sources: Collection[Source]) -> None:
        """A class reaches a worker only by a fork, so a new one needs new workers."""
        if {s.fingerprint for s in sources if s.kind == "class"} - self._inherited:
            self._inherited = set(self._classes)
            self._unplayed += (BatchResult(id) for one in self._workers for id in one.batches)
            self.close(abandon=True)

    def _start(self) -> _Running:
        forks = self._system.can_fork
        context: Any = multiprocessing.get_context("fork" if forks else "spawn")
        ours, theirs = context.Pipe()
        inherited = [ours, *(one.pipe for one in self._workers)] if forks else []
        classes = self._classes if forks else {}
        process = context.Process(target=_work, args=(theirs, inherited, self._sandbox, classes))
        callers_method = multiprocessing.get_start_method(allow_none=True)
        with theirs:
            process.start()
        multiprocessing.set_start_method(callers_method, force=True)  # spawning fixes the default
        return _Running(process, ours, deque())

    def submit(self, batch: Batch) -> None:
        if len(self._workers) < self._size and all(one.batches for one in self._workers):
            self._workers.append(self._start())
        idlest = min(self._workers, key=lambda one: len(one.batches))
        idlest.batches.append(batch.id)
        with contextlib.suppress(OSError):  # `results` finds the dead worker
            idlest.pipe.send(batch)

    def results(self, timeout: float) -> list[BatchResult]:
        results, self._unplayed = self._unplayed, []
        deadline = time.monotonic() + timeout
        while not results and (left := deadline - time.monotonic()) > 0:
            ready = wait([one.pipe for one in self._workers], left)
            for one in self._workers[:]:
                if one.pipe in ready:
                    results += self._receive(one)
                elif not ready and not one.process.is_alive():  # another process holds its pipe
                    results += self._bury(one)
        return results

    def _receive(self, one: _Running) -> list[BatchResult]:
        try:
            message = one.pipe.recv()
        except (EOFError, OSError):
            return self._bury(one)
        if isinstance(message, LogLine):
            message.write_to(self._log)
            return []
        one.batches.popleft()
        return [message]

    def _bury(self, one: _Running) -> list[BatchResult]:
        self._workers.remove(one)
        one.process.kill()
        one.process.join()
        one.pipe.close()
        return [BatchResult(id, lost=id == one.batches[0]) for id in one.batches]

    def close(self, abandon: bool) -> None:
        if not abandon:
            for one in self._workers:
                with contextlib.suppress(OSError):
                    one.pipe.send(None)
            for one in self._workers:
                one.process.join(10)
        while self._workers:
            self._bury(self._workers[-1])
