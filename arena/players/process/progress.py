"""A small file lets a bot's process and the worker keep each other informed during a move."""

import mmap
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from struct import Struct
from typing import NamedTuple

_NUMBER = Struct("H")
_USES_CLOCK, _FLAGS = _NUMBER.size, _NUMBER.size + 1
"""These are the offsets of the byte about the clock, and of the end of what the bot writes."""
_READING, _CHECKSUM = Struct("<QIdd"), 4
_SIZE = _FLAGS + _READING.size + _CHECKSUM


class ClockReading(NamedTuple):
    """A ClockReading says how many seconds were `left` for one view of one request."""

    request: int
    view: int
    left: float
    taken_at: float
    """This is a time of `perf_counter`, on which all processes of a machine agree."""


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM, "little")


class ProgressFile:
    """A ProgressFile holds a number and a byte from a bot's process, and the latest ClockReading.

    For a Python bot, the number is the index of the view that the bot is working on. For a command,
    it is the error number if the program could not be run. The byte says whether the bot has asked
    for its time.

    The worker never maps the file, because it would crash if a bot then shortened the file.
    """

    def __init__(self, path: Path) -> None:
        self._path = path

    def clear(self) -> None:
        self._path.touch()
        self._write(0, bytes(_SIZE))

    def _write(self, offset: int, data: bytes) -> None:
        # The file is never truncated, because it may be mapped.
        with self._path.open("r+b", buffering=0) as file:
            file.seek(offset)
            file.write(data)

    def _flags(self) -> bytes:
        with self._path.open("rb", buffering=0) as file:
            return file.read(_FLAGS).ljust(_FLAGS, b"\0")

    def read(self) -> int:
        number: int = _NUMBER.unpack_from(self._flags())[0]
        return number

    def shows_use_of_clock(self) -> bool:
        return bool(self._flags()[_USES_CLOCK])

    def publish(self, reading: ClockReading) -> None:
        data = _READING.pack(*reading)
        self._write(_FLAGS, data + _checksum(data))

    def writer(self) -> Callable[[int], object]:
        return self.mapped().report

    def mapped(self) -> "MappedProgress":
        with self._path.open("r+b") as file:
            return MappedProgress(mmap.mmap(file.fileno(), _SIZE))


class MappedProgress:
    """A MappedProgress is the bot's side of a ProgressFile, and works inside the sandbox too.

    It makes no system call, since it is used for every move.
    """

    def __init__(self, memory: mmap.mmap) -> None:
        self._memory = memory
        self._number = memoryview(memory)[: _NUMBER.size].cast("H")
        self.report = partial(self._number.__setitem__, 0)
        """This function sets the file's number."""
        self._data, self._reading = b"", ClockReading(0, 0, 0.0, 0.0)

    def read_clock(self) -> tuple[int, ClockReading]:
        """Note that the bot uses the clock. Return its view's index and the latest reading."""
        memory = self._memory
        memory[_USES_CLOCK] = True
        data = memory[_FLAGS:]
        # A reading with a wrong checksum is only half written.
        if data != self._data and _checksum(data[:-_CHECKSUM]) == data[-_CHECKSUM:]:
            self._reading = ClockReading(*_READING.unpack_from(data))
            self._data = data
        return self._number[0], self._reading
