"""One byte in a file, which tells the worker what a bot's process was at when it went silent."""

import mmap
from collections.abc import Callable
from functools import partial
from pathlib import Path


class ProgressFile:
    """A Python bot's host keeps it at the index of the request that it is working on. For a
    command, it holds the error number if the program could not be run.
    """

    def __init__(self, path: Path) -> None:
        self._path = path

    def clear(self) -> None:
        self._path.touch()
        with self._path.open("r+b", buffering=0) as file:  # never shortened, since it is mapped
            file.write(b"\0")

    def read(self) -> int:
        with self._path.open("rb", buffering=0) as file:
            return max(file.read(1), default=0)

    def writer(self) -> Callable[[int], object]:
        """Works in the sandbox too, and without a system call, since it is called every move."""
        with self._path.open("r+b") as file:
            return partial(mmap.mmap(file.fileno(), 1).__setitem__, 0)
