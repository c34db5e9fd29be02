"""A scheduler says which games are wanted, but not how they are batched or where they run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from arena.config.schema import Setting
from arena.execution.batch import Batch, BatchOptions, BatchResult, Slot, Table
from arena.execution.paces import Paces
from arena.players.player import BotSpec
from arena.store.records import GameSoFar

DEALS_IN_A_SLICE = 128
"""A scheduler deals with a table's games in slices of this many deals."""


class Wanted(NamedTuple):
    """A Wanted names some games of one table, from at most one slice of its deals."""

    table: Table
    numbers: Collection[int]


class Scheduler(ABC):
    """A Scheduler says which games it wants, and takes their results.

    Tables, batches and results know a bot by its id, which is its index in `bots` unless `ids` are
    given. Schedulers that agree on the ids can take each other's results.
    """

    options = BatchOptions()
    look_ahead = 20_000
    """Games of up to this many tables are read from `wanted`, and then played in any order."""
    recall: Callable[[Slot], GameSoFar | None] | None = None
    """This returns a game's stored moves, so that a worker can go through it without its bots."""

    def __init__(
        self, setting: Setting, bots: Sequence[BotSpec], ids: Collection[int] = ()
    ) -> None:
        self.setting, self.bots = setting, bots
        self.bots_by_id = dict(zip(ids or range(len(bots)), bots))
        self.paces = Paces()
        """Schedulers that agree on the ids and the setting may share these."""
        self.dropped: set[int] = set()
        """The games of these bots are not wanted any more."""
        self.troubled: set[int] = set()
        """These bots may be dropped once their earliest games are known."""
        self.finished = False
        """This is set once nothing more is wanted, not even what is in flight."""

    @abstractmethod
    def wanted(self) -> Iterable[Wanted]:
        """Return the games to be played, the earliest first."""

    @abstractmethod
    def take(self, batch: Batch, result: BatchResult) -> None:
        """Take a result. Results come in any order, and a game without a record is played again."""
