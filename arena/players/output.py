"""This module writes what bots print into the log, under their names and up to a cap."""

import io
import logging
from collections.abc import Callable
from typing import Any, NamedTuple

from arena.text import printable

CAP = 64 << 10
"""One worker logs at most this many bytes of output for one bot."""


class Printed(NamedTuple):
    """A Printed is a line that a bot printed. Its log record has it as the attribute `printed`."""

    bot: str
    fingerprint: str
    """This is the fingerprint of the bot's source."""
    text: str


class BotLog:
    """A BotLog logs one bot's output line by line, until `room` has no bytes left."""

    def __init__(self, logger: logging.Logger, name: str, fingerprint: str = "") -> None:
        self._key = name, fingerprint
        self._logger = logger
        self._name = printable(name)
        self._line = b""
        self._noted: set[str] = set()
        self.room = CAP

    def note(self, message: str, detail: str) -> None:
        """Log a warning about the bot, unless it has been logged before or twenty others have."""
        if message not in self._noted and len(self._noted) < 20:
            self._noted.add(message)
            for line in (message, *detail.splitlines()):
                self._logger.warning("[%s] %s", self._name, printable(line))

    def write(self, data: bytes) -> None:
        if not self.room:
            return
        *lines, self._line = (self._line + data[: self.room]).split(b"\n")
        self.room = max(0, self.room - len(data))
        for line in lines:
            self._log(line)
        if not self.room:
            self.flush()
            self._logger.info("[%s] (further output is dropped after %d KB)", self._name, CAP >> 10)

    def flush(self) -> None:
        if self._line:
            self._log(self._line)
            self._line = b""

    def _log(self, line: bytes) -> None:
        printed = Printed(*self._key, printable(line.decode(errors="replace").rstrip()))
        self._logger.info("[%s] %s", self._name, printed.text, extra={"printed": printed})


class _Sink(io.RawIOBase):
    def __init__(self, take: Callable[[bytes], object]) -> None:
        self._take = take

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._take(bytes(data))
        return len(data)

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stay open, since the bot's other games print here too."""


class BotStdout(io.TextIOWrapper):
    """A BotStdout stands in for sys.stdout, and passes what is printed to `take`.

    Once `wanted` returns something false, printing costs next to nothing.
    """

    def __init__(self, take: Callable[[bytes], object], wanted: Callable[[], object]) -> None:
        super().__init__(_Sink(take), "utf-8", "backslashreplace", write_through=True)  # type: ignore[arg-type]
        self._wanted = wanted

    def write(self, text: str) -> int:
        return super().write(text) if self._wanted() else len(text)
