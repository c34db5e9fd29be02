"""This module defines what is sent to a worker, and what the worker sends back."""

import math
from typing import NamedTuple

import msgspec

from arena.config.schema import Setting
from arena.errors import ArenaError
from arena.players.player import BotSpec
from arena.players.profile import Spot
from arena.plugins.bot import Form
from arena.plugins.game_files import GameFile, known
from arena.store.records import GameSoFar, Record

MOST_GAMES_FOR_A_PROGRAM = 128
"""No command has more games than this in one batch, as the protocol promises."""
MOST_GAMES_FOR_A_PYTHON_BOT, MOST_GAMES_ON_ARRAYS = 1024, 30_000
"""A Python bot has at most the first number of games in one batch, or the second on the array
engine.
"""


class Table(NamedTuple):
    """A Table is a set of bots that play each other, with its position in the schedule."""

    position: int
    bots: tuple[int, ...]
    """These are the ids that the scheduler has for the table's bots."""
    seed: bytes


class Slot(NamedTuple):
    """A Slot is a game that is to be played."""

    table: Table
    number: int
    """A game's number at its table is the deal's index times the players, plus the rotation."""


class BatchOptions(msgspec.Struct, frozen=True):
    luck: bool = False
    """If this is set, the worker also works out each game's luck."""
    seeds_by_seat: bool = False
    """If this is set, a seat has the same bot seed in every rotation, so equal bots play equally.
    """
    time_each_move: bool = False
    """If this is set, the bot with the id 0 gets one view at a time, so each move is timed."""
    slow_game: float = math.inf
    """A batch goes back unfinished once a bot needs more seconds than this for each game."""
    hurry_after: float = math.inf
    """A bot that uses the clock is hurried once it has thought for this many seconds."""
    stop_after: float = math.inf
    """A batch goes back unfinished once such a bot has thought for this many seconds."""

    @property
    def may_cut(self) -> bool:
        return min(self.slow_game, self.stop_after) < math.inf


class Batch(msgspec.Struct):
    """A Batch is the games that a worker is given at once."""

    id: int
    setting: Setting
    bots: dict[int, BotSpec]
    slots: list[Slot]
    options: BatchOptions
    begun: dict[int, GameSoFar] = {}
    """Games that were begun earlier have their moves here, by their index in `slots`."""
    array_bots: frozenset[int] = frozenset()
    """These bots are known to be array bots, so their games may run on the array engine."""
    game_files: tuple[GameFile, ...] = msgspec.field(default_factory=known)
    """These become known to the worker with the batch."""


class Effort(msgspec.Struct):
    """An Effort says how much work one bot did in a batch."""

    moves: int = 0
    seconds: float = 0.0
    """The worker spent this long on the bot's requests, by the clock on the wall."""
    charged: float = 0.0
    """The bot's moves took this long, not counting its wait for a core. Users are shown this,
    and it sets the size of later batches.
    """
    start_cost: float = 0.0
    """Each new process of the bot needs this many seconds before its first move."""
    slowest: float = 0.0
    draws: bool = False
    """This says whether the bot drew from a generator that its seed does not fix."""
    uses_clock: bool = False
    form: Form = Form()
    spots: tuple[Spot, ...] = ()
    libraries: frozenset[str] = frozenset()
    """The bot has imported these libraries, which have the form `numpy==2.1.0`."""


class BatchResult(msgspec.Struct):
    """A BatchResult is what became of a batch. Slots without a record are still to be played."""

    id: int
    records: dict[int, Record] = {}
    """The finished games are kept by their index in the batch's slots."""
    begun: dict[int, GameSoFar] = {}
    luck: dict[int, list[float]] = {}
    efforts: dict[int, Effort] = {}
    changed: list[int] = []
    """The files of these bots have changed since they were entered."""
    room: int = 0
    """The worker can keep this many bots loaded, judging by those that it has."""
    error: ArenaError | None = None
    """This error kept the worker from playing. It is a MachineError if no bot may be blamed."""
    lost: bool = False
    """This says whether the worker died while it played the batch."""
