"""The optional part of a game that says how the players stand, and what each move is worth."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from arena.games.interface import Goal, History


class Tell(NamedTuple):
    """Something that opponents can read from a bot's play. Both figures are from 0 to 1."""

    name: str
    words: str
    rate: float
    baseline: float
    """The rate against a bot that gives nothing away."""


class Judge(ABC):
    """For one number of players and one set of rules. It is asked about many states at once."""

    goal: Goal = "first"
    """With "places", each chance here is that of finishing ahead of an opponent, not of winning."""

    @abstractmethod
    def chances(self, states: Sequence[Any]) -> Iterable[Sequence[float] | None]:
        """For each state, every seat's chance to win from what all can see; or None."""

    @abstractmethod
    def values(self, states: Sequence[Any]) -> Iterable[Sequence[float] | None]:
        """For each state with a seat to move, its chance to win after each legal move; or None.

        Only what that seat can see may count.
        """

    def mistake(self, state: Any, values: Sequence[float], played: str) -> str:
        """What was wrong with a move that is not the best, as in "stops too early"."""
        return "misses a better move"

    def tells(self, games: Iterable[tuple[History, int]]) -> Sequence[Tell]:
        """From one bot's games, each with its seat."""
        return ()
