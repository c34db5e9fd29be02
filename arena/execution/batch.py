"""What goes to a worker, and what comes back."""

import math
from typing import NamedTuple

import msgspec

from arena.config.schema import Setting
from arena.errors import ArenaError
from arena.players.player import BotSpec
from arena.players.profile import Spot
from arena.store.records import GameSoFar, Record

MOST_GAMES_FOR_A_BOT = 128
"""No bot has more games than this in one batch, as the protocol promises."""


class Table(NamedTuple):
    position: int
    bots: tuple[int, ...]
    """The ids that the scheduler has for the table's bots."""
    seed: bytes


class Slot(NamedTuple):
    """A Slot is a game that is to be played."""

    table: Table
    number: int
    """A game's number at its table is the deal's index times the players, plus the rotation."""


class BatchOptions(msgspec.Struct, frozen=True):
    luck: bool = False
    """Work out each game's luck."""
    seeds_by_seat: bool = False
    """A seat's bot seed is the same in every rotation, so that equal bots play equally."""
    time_each_move: bool = False
    slow_game: float = math.inf
    """A batch goes back unfinished once a bot needs more seconds than this for each game."""


class Batch(msgspec.Struct):
    id: int
    setting: Setting
    bots: dict[int, BotSpec]
    slots: list[Slot]
    options: BatchOptions
    begun: dict[int, GameSoFar] = {}
    """The moves so far of games that were begun earlier, by their index in `slots`."""


class Effort(msgspec.Struct):
    """An Effort says how much work one bot did in a batch."""

    moves: int = 0
    seconds: float = 0.0
    """The worker spent this long on the bot's requests, which sets the size of later batches."""
    charged: float = 0.0
    """The bot's moves took this long by the clock of its limit, which is what users are shown."""
    slowest: float = 0.0
    draws: bool = False
    """Whether it drew from a generator that its seed does not fix."""
    spots: tuple[Spot, ...] = ()


class BatchResult(msgspec.Struct):
    """Slots without a record are still to be played."""

    id: int
    records: dict[int, Record] = {}
    """The finished games, by their index in the batch's slots."""
    begun: dict[int, GameSoFar] = {}
    luck: dict[int, list[float]] = {}
    efforts: dict[int, Effort] = {}
    changed: list[int] = []
    """Bots whose files are no longer the ones that were entered."""
    room: int = 0
    """How many bots like those so far the worker can keep loaded."""
    error: ArenaError | None = None
    """What kept the worker from playing. It is a MachineError if no bot may be blamed."""
    lost: bool = False
    """The worker died with this batch."""
