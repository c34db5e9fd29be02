"""A round is the games that can be planned only when earlier ones are known."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, NamedTuple

from arena.execution.scheduler import Scheduler
from arena.store.records import Tournament

Retry = Literal["all", "changed", "none"]
"""Retry says which games with faults are played again.

"changed" means those of bots whose limits have changed, and those of withdrawn bots that were sent
to an open field again.
"""


class GameCounts(NamedTuple):
    """GameCounts tell how far some rounds have come."""

    played: int
    """This many games have been played since the rounds were resumed."""
    expected: float
    """This is what `played` is likely to be when the present round ends."""
    planned: int
    """The rounds so far have this many games, whether they are stored or not."""
    to_play: int
    """The present round lacked this many games when it began."""
    in_later_rounds: int
    """The rounds after the present one have at most this many games."""


class Rounds(ABC):
    """Rounds are a part of a run that plans each round from the games of those before it.

    A round may depend on nothing but the plan and those games. Then a seed means the same rounds
    with any workers, and an interrupted run finds its place again from the store.
    """

    name: str
    """The games are stored under this tournament name."""

    @abstractmethod
    def resume(self, retry: Retry) -> None:
        """Take up the games that the store has. This is called once, before any are played."""

    @property
    @abstractmethod
    def schedulers(self) -> Sequence[Scheduler]:
        """These schedulers want the games that the present round lacks."""

    @property
    @abstractmethod
    def must_advance(self) -> bool:
        """This is true if the present round has all its games, and another may follow."""

    @abstractmethod
    def advance(self) -> None:
        """Begin the next round, or note that there is none."""

    @property
    @abstractmethod
    def counts(self) -> GameCounts: ...

    @abstractmethod
    def describe_in(self, tournaments: dict[str, Tournament]) -> None:
        """Put what is known so far into the run's tournaments, which are given by name."""
