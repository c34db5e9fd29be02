"""A worker that takes batches on stdin and answers on stdout, with its log lines."""

import logging
import os
import pickle

from arena.execution import worker
from arena.execution.batch import BatchResult
from arena.system.python import ONE_THREAD


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[int, str]] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append((record.levelno, record.getMessage()))


def main() -> None:
    os.environ.update(ONE_THREAD)
    collector = _Collector()
    with open(os.dup(0), "rb") as batches, open(os.dup(1), "wb") as results:

        def send(result: BatchResult) -> None:
            pickle.dump((result, tuple(collector.lines)), results)
            collector.lines.clear()
            results.flush()

        sandbox = pickle.load(batches)
        worker.serve(lambda: pickle.load(batches), send, sandbox, collector)
