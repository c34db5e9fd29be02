"""Worker processes on this machine."""

import contextlib
import logging
import logging.handlers
import multiprocessing
from collections import deque
from multiprocessing.connection import Connection, wait
from typing import Any

from arena.execution import worker
from arena.execution.batch import Batch, BatchResult
from arena.players.player import Sandbox
from arena.system import this_system


def _forked(
    pipe: Connection, foreign: list[Connection], sandbox: Sandbox, handler: logging.Handler
) -> None:
    this_system().die_with_parent()
    for other in foreign:  # or no worker would see the coordinator's end close
        other.close()
    worker.serve(pipe.recv, pipe.send, sandbox, handler)


def _spawned(pipe: Connection, sandbox: Sandbox, records: Any) -> None:
    worker.serve(pipe.recv, pipe.send, sandbox, logging.handlers.QueueHandler(records))


class _Forward(logging.Handler):
    """Lets a relay be closed without closing the log itself."""

    def __init__(self, target: logging.Handler) -> None:
        super().__init__()
        self._target = target

    def emit(self, record: logging.LogRecord) -> None:
        self._target.handle(record)


class _Workers:
    """Workers and their log relay, which start and end together.

    All are forked before any has work, so the relay's thread is idle at every fork.
    """

    def __init__(self, size: int, sandbox: Sandbox, log: logging.Handler) -> None:
        self.queues: dict[Connection, deque[int]] = {}
        self._processes: list[Any] = []
        self._forks = this_system().can_fork
        context: Any = multiprocessing.get_context("fork" if self._forks else "spawn")
        if self._forks:
            from multiprocessing_logging import MultiProcessingHandler

            self._relay = MultiProcessingHandler("arena-log", _Forward(log))
        else:
            self._relay = logging.handlers.QueueListener(context.Queue(), log)
            self._relay.start()
        for _ in range(size):
            ours, theirs = context.Pipe()
            self.queues[ours] = deque()
            if self._forks:
                target, arguments = _forked, (theirs, [*self.queues], sandbox, self._relay)
            else:
                target, arguments = _spawned, (theirs, sandbox, self._relay.queue)  # type: ignore[assignment]
            self._processes.append(context.Process(target=target, args=arguments))
            self._processes[-1].start()
            theirs.close()

    def dismiss(self) -> None:
        for pipe in self.queues:
            with contextlib.suppress(OSError):
                pipe.send(None)
        for process in self._processes:
            process.join(10)
        if any(process.exitcode != 0 for process in self._processes):
            self.abandon()
        elif self._forks:
            self._relay.close()
        else:
            self._relay.stop()

    def abandon(self) -> None:
        """A killed worker may hold the relay's lock, so the relay is never waited for."""
        for process in self._processes:
            process.kill()
        for process, pipe in zip(self._processes, self.queues):
            process.join()
            pipe.close()
        if self._forks:
            self._relay._is_closed = True  # its close(), called at exit too, would join


class Pool:
    """Each worker has a second batch waiting, so that none idles during a commit."""

    def __init__(self, size: int, sandbox: Sandbox, log: logging.Handler | None = None) -> None:
        self.capacity = 2 * size
        self._recipe = size, sandbox, log or logging.NullHandler()
        self._workers: _Workers | None = None

    def submit(self, batch: Batch) -> None:
        self._workers = self._workers or _Workers(*self._recipe)
        pipe, waiting = min(self._workers.queues.items(), key=lambda item: len(item[1]))
        waiting.append(batch.id)
        with contextlib.suppress(OSError):  # `results` finds the dead worker
            pipe.send(batch)

    def results(self, timeout: float) -> list[BatchResult]:
        assert self._workers is not None
        queues = self._workers.queues
        results, dead = [], []
        ready = wait(list(queues), timeout)
        for pipe in (pipe for pipe in queues if pipe in ready):
            try:
                results.append(pipe.recv())
                queues[pipe].popleft()
            except (EOFError, OSError):
                dead.append(pipe)
        if dead:
            self.close(abandon=True)
            for pipe, waiting in queues.items():
                results += [
                    BatchResult(id, lost=pipe in dead and not i) for i, id in enumerate(waiting)
                ]
        return results

    def close(self, abandon: bool) -> None:
        workers, self._workers = self._workers, None
        if workers:
            workers.abandon() if abandon else workers.dismiss()
