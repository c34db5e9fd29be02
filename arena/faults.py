"""A bot's failure is kept as data, so that no code needs to parse its message."""

import msgspec

_NO_DIGITS = str.maketrans("", "", "0123456789")


class Fault(msgspec.Struct, frozen=True, omit_defaults=True):
    """A Fault is a bot's failure in one game. It is never the machine's or Arena's."""

    kind: str
    summary: str
    """The summary gives the place and the cause, in words that are the same on any machine."""
    file: str = ""
    line: int = 0
    exception: str = ""
    """This is the name of the exception's class."""
    seconds: float = 0.0
    """A timeout records the time that the bot had used when it was stopped."""
    traceback: str = ""
    """A crash has the bot's last output here, instead of a traceback."""
    legal_moves: str = ""
    machine: str = ""
    """A timeout records the machine that the game was played on."""
    advice: str = ""
    """This says what to do, in several lines if need be. Its code can be pasted as it is."""

    @property
    def message(self) -> str:
        if not self.legal_moves:
            return self.summary
        return f"{self.summary}; the legal moves were: {self.legal_moves}"[:1000]

    @property
    def is_fatal(self) -> bool:
        """Return whether the fault cost the bot its process."""
        return self.kind not in ("exception", "illegal")

    @property
    def cause(self) -> tuple[object, ...]:
        """Return a key that is equal for faults that differ only in their summary's numbers."""
        return self.kind, self.file, self.line, self.summary.translate(_NO_DIGITS)
