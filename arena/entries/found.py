"""A bot that was found, before it is entered anywhere."""

from collections.abc import Callable
from itertools import chain, count

import msgspec

from arena.faults import Fault
from arena.submissions.discovery import Submission
from arena.submissions.loading import Offer
from arena.submissions.snapshots import Version
from arena.submissions.sources import Source
from arena.text import shorten


class FoundBot(msgspec.Struct, frozen=True):
    """A bot or, with a `fault`, what should have been one. Then its game may be unknown."""

    name: str
    game: str
    source: Source
    offer: Offer = Offer("", "")
    index: int = 0
    fault: Fault | None = None
    submission: Submission | None = None
    version: Version | None = None
    is_spare: bool = False
    """Whether it yields to another of its submission, where an entrant may have only one."""
    entrant: int | None = None
    seed_name: str = ""
    """The name that its seeds hash, if not `name`."""

    @property
    def origin(self) -> str:
        return "bundled" if self.source.bundled else self.source.name

    @property
    def is_uploaded(self) -> bool:
        return bool(self.submission and self.submission.sender is not None)

    @property
    def problem(self) -> str | None:
        return shorten(self.fault.message, 600) if self.fault else None

    @property
    def own_name(self) -> str:
        """What it calls itself, or else its submission's name."""
        return shorten(self.offer.name, 103) or self.source.name

    def failing(self, fault: Fault | str) -> "FoundBot":
        fault = Fault("start", fault) if isinstance(fault, str) else fault
        return msgspec.structs.replace(self, fault=fault)


def free_name(name: str, prefix: str, is_taken: Callable[[str], bool]) -> str:
    """The name or, if that is taken, one with the prefix, or with a number too."""
    longer = f"{prefix}/{name}" if prefix else name
    options = chain([name, longer], (f"{longer}-{n}" for n in count(2)))
    return next(name for name in options if not is_taken(name))
