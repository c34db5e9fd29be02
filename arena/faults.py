"""A bot's own failure, as data. Whoever needs a part of it reads a field, not the message."""

from typing import Final

import msgspec

SURVIVABLE: Final = ("exception", "illegal")
"""The kinds of fault after which a bot's process can go on with its other games."""
LEGAL_MOVES_FOLLOW: Final = "; the legal moves were: "
_NO_DIGITS = str.maketrans("", "", "0123456789")


class Fault(msgspec.Struct, frozen=True, omit_defaults=True):
    kind: str
    summary: str
    """The place and the cause, in words that are the same on any machine."""
    file: str = ""
    line: int = 0
    exception: str = ""
    """The name of its class."""
    seconds: float = 0.0
    """For a timeout, the time that the bot had used when it was stopped."""
    traceback: str = ""
    """Or, for a crash, the last that the bot printed."""
    legal_moves: str = ""
    machine: str = ""
    """For a timeout, what it was played on."""

    @property
    def message(self) -> str:
        if not self.legal_moves:
            return self.summary
        return f"{self.summary}{LEGAL_MOVES_FOLLOW}{self.legal_moves}"[:1000]

    @property
    def is_fatal(self) -> bool:
        """Whether it cost the bot its process."""
        return self.kind not in SURVIVABLE

    @property
    def cause(self) -> tuple[object, ...]:
        """Equal for faults that differ only in numbers, as one mistake's do from game to game."""
        return self.kind, self.file, self.line, self.summary.translate(_NO_DIGITS)
