"""One byte in a file tells the worker what a bot's process was doing when it fell silent."""

import mmap
from collections.abc import Callable
from functools import partial
from pathlib import Path


class ProgressFile:
    """A ProgressFile holds one byte, which a bot's process writes and the worker reads.

    For a Python bot, it is the index of the view that the bot is working on. For a command, it is
    the error number if the program could not be run.
    """

    def __init__(self, path: Path) -> None:
        self._path = path

    def clear(self) -> None:
        self._path.touch()
        # The file is never truncated, because it may be mapped.
        with self._path.open("r+b", buffering=0) as file:
            file.write(b"\0")

    def read(self) -> int:
        with self._path.open("rb", buffering=0) as file:
            return max(file.read(1), default=0)

    def writer(self) -> Callable[[int], object]:
        """Return a function that sets the byte, even from inside the sandbox.

        The function makes no system call, since it is called for every move.
        """
        with self._path.open("r+b") as file:
            return partial(mmap.mmap(file.fileno(), 1).__setitem__, 0)
