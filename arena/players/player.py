"""What the referee knows of a bot."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import msgspec

from arena.config.schema import Limits
from arena.faults import Fault
from arena.games import State
from arena.players.profile import Spot
from arena.submissions.sources import Source


class BotSpec(msgspec.Struct, frozen=True):
    """A bot as it is entered in a tournament."""

    name: str
    source: Source
    offer: int = 0
    """Which of the source's bots."""
    params: dict[str, Any] = {}
    limits: Limits = Limits()
    isolated: bool = True
    profiled: bool = False


class Sandbox(msgspec.Struct, frozen=True):
    """Whether to confine bots, and what to hide even if it lies among the system's files."""

    on: bool = True
    hidden: tuple[Path, ...] = ()


class BreakdownError(Exception):
    """A bot's process is of no more use. `request` is the one that it was working on."""

    def __init__(self, fault: Fault, request: int = 0, from_outside: bool = False) -> None:
        super().__init__(fault.message)
        self.fault, self.request = fault, request
        self.from_outside = from_outside
        """Whether it was killed in a way that may have been the system's doing."""
        self.answers: Sequence[int | Fault] = ()
        """To the requests before that one, as far as they had arrived."""


class Player(Protocol):
    """One bot, for one batch."""

    charged: float
    """The seconds that its latest request took, without the wait for a core."""
    slowest: float
    """The most seconds that it was seen to spend on one move. Quick moves go unseen."""
    draws: bool
    """Whether it was seen to draw from a generator that its seed does not fix."""
    spots: Sequence[Spot]
    """Where its time went, if it is profiled."""

    @property
    def memory(self) -> int:
        """About the most bytes that it has added to the machine's load."""

    def start(self) -> None:
        """Get ready, or raise BreakdownError."""

    def ask(self, seeds: list[int], states: list[State]) -> Sequence[int | Fault]:
        """For each state, the index of the chosen move. A seed stands for a seat in a game."""

    def check(self, seconds: float = math.inf) -> None:
        """Raise BreakdownError if the bot has outgrown its memory.

        It is looked at only if the `seconds` that it has just had could have brought it there.
        """

    def close(self) -> None: ...


def illegal(summary: str, moves: Sequence[str], file: str = "", line: int = 0) -> Fault:
    return Fault("illegal", summary, file, line, legal_moves=", ".join(moves)[:1000])
