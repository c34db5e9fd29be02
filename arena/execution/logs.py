"""A worker's log travels as lines on the connection that carries its results.

That holds for a worker that was forked, spawned or started by Dask. No logger here is registered
with `logging`, so the caller's set-up is left alone, and the logs of two runs in one process stay
apart.
"""

import logging
import multiprocessing
import threading
from collections.abc import Callable
from typing import NamedTuple

from arena.players.output import Printed
from arena.system import System


class LogLine(NamedTuple):
    level: int
    text: str
    printed: Printed | None

    def write_to(self, log: logging.Logger) -> None:
        log.log(self.level, "%s", self.text, extra={"printed": self.printed})


def private_logger(handler: logging.Handler | None = None) -> logging.Logger:
    logger = logging.Logger("arena", logging.INFO)
    logger.addHandler(handler or logging.NullHandler())
    return logger


class _Sender(logging.Handler):
    def __init__(self, send: Callable[[LogLine], object]) -> None:
        super().__init__()
        self._send = send
        self.caught_up = threading.Event()

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno:
            self._send(LogLine(record.levelno, record.getMessage(), vars(record).get("printed")))
        else:
            self.caught_up.set()


class WorkerLog:
    """A WorkerLog passes each line that a worker logs to `send`.

    It sets the start method of `multiprocessing`, so it must be made only in a worker's process.
    """

    def __init__(self, system: System, send: Callable[[LogLine], object]) -> None:
        self._sender = _Sender(send)
        self._handler: logging.Handler = self._sender
        if system.can_fork:
            from multiprocessing_logging import MultiProcessingHandler

            # A bot without isolation may fork, and its children inherit this log. Their lines
            # are handed to the worker, since two writers would garble its connection.
            multiprocessing.set_start_method("fork", force=True)
            self._handler = MultiProcessingHandler("arena-log", self._sender)
        self.logger = private_logger(self._handler)

    def flush(self) -> None:
        """Wait until the lines so far are sent, so that none arrives after its batch's result."""
        self._sender.caught_up.clear()
        self._handler.emit(logging.makeLogRecord({"levelno": logging.NOTSET}))
        self._sender.caught_up.wait(10)  # A killed child may have left the queue locked.
