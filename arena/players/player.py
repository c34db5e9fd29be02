"""This module defines how a bot is asked for moves, wherever the bot runs."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import msgspec

from arena.config.schema import Limits
from arena.faults import Fault
from arena.games import State
from arena.players.profile import Spot
from arena.plugins.bot import Form
from arena.submissions.sources import Source

if TYPE_CHECKING:
    from arena.players.rows import Rows


class BotSpec(msgspec.Struct, frozen=True):
    """A BotSpec is a bot as it is entered in a tournament."""

    name: str
    source: Source
    offer: int = 0
    """This is the bot's index among those that the source offers."""
    params: dict[str, Any] = {}
    limits: Limits = Limits()
    isolated: bool = True
    profiled: bool = False


class Sandbox(msgspec.Struct, frozen=True):
    """A Sandbox says whether bots are confined, and what they must not read.

    The `hidden` paths stay unreadable even if they lie among the system's files.
    """

    on: bool = True
    hidden: tuple[Path, ...] = ()


class BreakdownError(Exception):
    """A bot's process cannot go on. `request` is the index of the view that it was working on."""

    def __init__(
        self, fault: Fault, request: int = 0, from_outside: bool = False, of_group: bool = False
    ) -> None:
        super().__init__(fault.message)
        self.fault, self.request = fault, request
        self.from_outside = from_outside
        """This says whether the process was killed in a way that the system may have caused."""
        self.of_group = of_group
        """This says whether one call for several views failed, for which none of them is blamed."""
        self.answers: Sequence[int | Fault] = ()
        """These are the answers to the earlier views, as far as they had arrived."""


class Views(Protocol):
    """Views are what a bot is asked about in one request. Any list of views will do."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Any]: ...


class ViewsOfStates:
    """ViewsOfStates stands for the views of some states, and builds them only when they are read.

    For a Python bot in another process none is built, since `Game.pack` reads the states.
    """

    __slots__ = ("states",)

    def __init__(self, states: Sequence[State]) -> None:
        self.states = states

    def __len__(self) -> int:
        return len(self.states)

    def __iter__(self) -> Iterator[Any]:
        return iter([state.view() for state in self.states])


class Player(Protocol):
    """A Player is one bot, ready to answer for any number of games until it is closed."""

    form: Form = Form()
    """This is known once the player has started."""
    charged: float = 0.0
    """The latest request took this many seconds, not counting the wait for a core."""
    start_cost: float = 0.0
    """Starting took this many seconds of CPU time, which the bot's next player will need again."""
    slowest: float = 0.0
    """The longest move that was seen took this many seconds. Quick moves go unseen."""
    draws: bool = False
    """This says whether the bot was seen to draw from a generator that its seed does not fix."""
    uses_clock: bool = False
    """This says whether the bot was seen to ask for the time that it has left."""
    hurry_after: float = math.inf
    """After this many seconds of a move, a Python bot sees its time run out. Its limit stays."""
    bank_used: dict[int, float]
    """This has the seconds that each seat has taken from its bank, by its bot seed. Whoever goes
    on with a game that another player began sets them.
    """
    spots: Sequence[Spot] = ()
    """If the bot is profiled, these are the lines in which it spent its time."""
    imported: Sequence[str] = ()
    """These are the top-level modules of the libraries that the bot has imported."""
    memory: int = 0
    """The bot has added at most about this many bytes to the machine's load."""

    def start(self) -> None:
        """Get ready, or raise BreakdownError."""

    def ask(self, seeds: list[int], views: Views) -> Sequence[int | Fault]:
        """Return for each view the index of the chosen move, or the bot's fault.

        Each view comes with a bot seed, which stands for one seat in one game. Raise
        BreakdownError if the bot cannot go on with any game.
        """

    def act(self, rows: "Rows") -> Sequence[int | Fault]:
        """Return an array bot's action for each row, or the fault of an illegal one.

        Raise BreakdownError if the call as a whole fails, even for a single row.
        """
        raise NotImplementedError

    def forget(self, seed: int) -> None:
        """Free what the bot keeps for this seed's game, if that is possible before `close`."""

    def check(self, seconds: float = math.inf) -> None:
        """Raise BreakdownError if the bot has outgrown its memory.

        The bot is measured only if it could have reached its limit in the `seconds` that it has
        just run.
        """

    def close(self) -> None: ...


def illegal(summary: str, moves: Sequence[str]) -> Fault:
    return Fault("illegal", summary, legal_moves=", ".join(moves)[:1000])


def no_such_move(moves: Sequence[str]) -> Fault:
    """Return the fault of a bot's process that sent an index which none of the `moves` has."""
    return illegal("answered with no move", moves)
