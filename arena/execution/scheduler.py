"""What says which games are wanted. How they are grouped and where they are played is not its
concern.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from arena.config.schema import Setting
from arena.execution.batch import Batch, BatchOptions, BatchResult, Slot, Table
from arena.players.player import BotSpec
from arena.store.records import Course


class Wanted(NamedTuple):
    """Some of a table's games: at most 128 deals' worth."""

    table: Table
    numbers: Collection[int]


class Scheduler(ABC):
    """A table's bots are numbers: indices into `bots`."""

    options = BatchOptions()
    recall: Callable[[Slot], Course | None] | None = None
    """Gives the games that were played before. A worker goes through those without their bots."""

    def __init__(self, setting: Setting, bots: Sequence[BotSpec]) -> None:
        self.setting, self.bots = setting, bots
        self.dropped: set[int] = set()
        """Bots whose games are no longer wanted."""
        self.troubled: set[int] = set()
        """Those that may be dropped once the earliest games are known."""
        self.finished = False
        """Set once nothing more is wanted, not even what is in flight."""

    @abstractmethod
    def wanted(self) -> Iterable[Wanted]:
        """Earliest first. It is read some way ahead, and played in any order."""

    @abstractmethod
    def take(self, batch: Batch, result: BatchResult) -> None:
        """Results come in any order. A game without a record is played again unasked."""
