"""This module runs a worker as a child process, on this machine or below a Dask worker."""

import gc
import os
import signal

from arena.errors import ArenaError, InputError, MachineError
from arena.execution.batch import Batch, BatchResult
from arena.execution.logs import WorkerLog
from arena.execution.worker import Worker
from arena.players import generators
from arena.players.cache import PlayerCache
from arena.players.player import Sandbox
from arena.submissions.loading import Classes
from arena.system import this_system
from arena.system.child import GoneError, send_note


class WorkerProcess:
    """A WorkerProcess is the object in a `Child` that plays batches. Its notes are `LogLine`s."""

    def __init__(self, sandbox: Sandbox, classes: Classes) -> None:
        # A trusted bot could catch an interruption and play on, so SIGTERM ends the process.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        self._log = WorkerLog(this_system(), send_note)
        inherited = generators.find() if classes else []
        gc.freeze()
        gc.set_threshold(20_000)
        self._cache = PlayerCache(sandbox, self._log.logger, classes, inherited=inherited)
        self._worker = Worker(self._cache)

    def play(self, batch: Batch) -> BatchResult:
        try:
            return self._worker.play(batch)
        except ConnectionError:  # The fork server is gone, so this worker must be replaced.
            os._exit(1)
        finally:
            self._log.flush()

    def close(self) -> None:
        self._cache.close()


def failed_batch(batch_id: int, error: ArenaError) -> BatchResult:
    """Return the result of a batch whose worker raised an error or died."""
    if isinstance(error, GoneError):
        return BatchResult(batch_id, lost=True)
    if not isinstance(error, MachineError | InputError):
        error = ArenaError(f"A worker failed: {error}")
    return BatchResult(batch_id, error=error)
