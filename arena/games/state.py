"""This module defines a game in progress, and the steps that change it."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Final, NamedTuple, Protocol, Self

CHANCE: Final = -1
OVER: Final = -2


class IllegalMoveError(ValueError):
    """The move is not among the legal ones. The state is unchanged."""


class Luck(Protocol):
    """A deal's supply of chance."""

    def __call__(self, seat: int, turn: int, part: int = 0, /) -> Sequence[int]:
        """Eight uniform 64-bit numbers. A turn that needs more asks for the next `part`."""


class State(ABC):
    """A game in progress, changed in place."""

    __slots__ = ()

    seat: int
    """Who moves next: a seat, `CHANCE` or `OVER`."""
    moves: tuple[Any, ...]
    """That seat's legal moves: strings, or instances of a subclass with named fields."""

    @abstractmethod
    def view(self) -> Any:
        """What the seat to move may see, as the game's `View`."""

    @abstractmethod
    def apply(self, move: str) -> None:
        """Make one of `moves`, or raise `IllegalMoveError`."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """Each seat's score as the game stands."""

    def ranks(self) -> list[int]:
        """Each seat's place as the game stands."""
        return rank(self.scores())

    def stopped_at_cap(self) -> bool:
        """Of a game that is over: whether a limit on its length ended it, and not its rules."""
        return False

    def chance(self, luck: Luck) -> Sequence[int]:
        """Take the chance step that is due and return its outcome."""
        raise NotImplementedError(f"{type(self).__name__} has no chance steps")

    def copy(self) -> Self:
        return copy.deepcopy(self)


def rank(merits: Sequence[Any]) -> list[int]:
    """Places from 1, highest merit first; equals share a place and the next is skipped."""
    best_first = sorted(merits, reverse=True)
    return [best_first.index(merit) + 1 for merit in merits]


class Step(NamedTuple):
    """A seat's move or, where `seat` is `CHANCE`, an outcome."""

    seat: int
    move: Any = None
    chance: Sequence[int] = ()
