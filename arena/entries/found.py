"""A bot is a FoundBot from when its code is inspected until it is entered in a field."""

from collections.abc import Callable, Sequence
from itertools import chain, count

import msgspec

from arena.faults import Fault, with_advice
from arena.submissions.discovery import Submission
from arena.submissions.loading import Offer
from arena.submissions.snapshots import Version
from arena.submissions.sources import Source
from arena.text import shorten


class FoundBot(msgspec.Struct, frozen=True):
    """A FoundBot is a bot or, if it has a `fault`, a submission that failed to provide one.

    Inspecting gives it the name that it calls itself. Naming replaces that, and adds its entrant.
    """

    name: str
    """The bot is shown under this name, which may change from one day of a run to the next."""
    game: str
    """This is empty if a fault leaves the game unknown."""
    source: Source
    offer: Offer = Offer("", "")
    index: int = 0
    fault: Fault | None = None
    submission: Submission | None = None
    version: Version | None = None
    entrant: int | None = None
    seed_name: str = ""
    """The bot's games are stored under this key, which their seeds hash. It outlasts `name`."""

    @property
    def origin(self) -> str:
        return "bundled" if self.source.bundled else self.source.name

    @property
    def is_uploaded(self) -> bool:
        return bool(self.submission and self.submission.sender is not None)

    @property
    def is_config_command(self) -> bool:
        """This is true for a program that a tournament's `bots` lists with its command."""
        return self.source.kind == "command" and (not self.submission or self.submission.is_program)

    @property
    def holds_no_bot(self) -> bool:
        """This is true for a submission that is no attempt at a bot, such as a report."""
        return bool(self.fault and ": holds no bot" in self.fault.message)

    @property
    def problem(self) -> str | None:
        return shorten(self.fault.message, 600) if self.fault else None

    @property
    def explanation(self) -> str:
        """Return the problem with its advice, for the bot's author."""
        return with_advice(self.problem or "", self.fault.advice if self.fault else "")

    @property
    def failure(self) -> str:
        """Return the line that tells the organiser whose submission failed to load, and why."""
        problem, names = self.problem or "", dict.fromkeys([self.name, self.source.name])
        missing = [name for name in names if not problem.startswith((f"{name}/", f"{name}."))]
        return ": ".join(filter(None, ["Failed to load", " from ".join(missing), problem]))

    def renamed(self, name: str) -> "FoundBot":
        """Return the bot under another name. A seed name that equals the name changes with it."""
        seed_name = name if self.seed_name == self.name else self.seed_name
        return msgspec.structs.replace(self, name=name, seed_name=seed_name)

    def failing(self, fault: Fault | str) -> "FoundBot":
        fault = Fault("start", fault) if isinstance(fault, str) else fault
        return msgspec.structs.replace(self, fault=fault)


Work = Sequence[FoundBot]
"""A Work is the bots of one submission, package, class or command."""


def free_name(name: str, prefix: str, is_taken: Callable[[str], bool]) -> str:
    """Return the name or, if that is taken, one with the prefix, or with a number too."""
    longer = f"{prefix}/{name}" if prefix else name
    options = chain([name, longer], (f"{longer}-{n}" for n in count(2)))
    return next(name for name in options if not is_taken(name))
