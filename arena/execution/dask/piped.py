"""A worker whose connection is stdin and stdout."""

import os
import pickle

from arena.execution import worker
from arena.system.python import ONE_THREAD


def main() -> None:
    os.environ.update(ONE_THREAD)
    with open(os.dup(0), "rb") as batches, open(os.dup(1), "wb") as messages:

        def send(message: object) -> None:
            pickle.dump(message, messages)
            messages.flush()

        sandbox = pickle.load(batches)
        worker.serve(lambda: pickle.load(batches), send, sandbox, {})
