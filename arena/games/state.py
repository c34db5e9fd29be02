"""This module defines a game in progress, and the steps that change it."""

import copy
import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Final, NamedTuple, Protocol, Self

CHANCE: Final = -1
OVER: Final = -2


class IllegalMoveError(ValueError):
    """A move was not among the legal ones, and has left the state unchanged."""


class Luck(Protocol):
    """A Luck is one deal's supply of chance."""

    def __call__(self, seat: int, turn: int, part: int = 0, /) -> Sequence[int]:
        """Return eight uniform 64-bit numbers. A turn that needs more asks for the next `part`."""


class State(ABC):
    """A State is a game in progress. Moves and chance steps change it in place."""

    __slots__ = ()

    seat: int
    """This is the seat that moves next, or else `CHANCE` or `OVER`."""
    moves: tuple[Any, ...]
    """The legal moves are strings, or instances of a subclass of `str` with named fields."""

    @abstractmethod
    def view(self) -> Any:
        """Return what the seat to move may see, as the game's `View`."""

    @abstractmethod
    def apply(self, move: str) -> None:
        """Make one of `moves`, or raise `IllegalMoveError`."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """Return each seat's score as the game stands."""

    def ranks(self) -> list[int]:
        """Return each seat's place as the game stands."""
        return rank(self.scores())

    def stopped_at_cap(self) -> bool:
        """Say whether a limit on its length ended this game, rather than its rules.

        Only a game that is over is asked.
        """
        return False

    def chance(self, luck: Luck) -> Sequence[int]:
        """Take the chance step that is due and return its outcome."""
        raise NotImplementedError(f"{type(self).__name__} has no chance steps")

    def chance_outcomes(self) -> Sequence[tuple[Sequence[int], float]]:
        """Return each outcome that the chance step which is due can have, with its probability."""
        raise NotImplementedError(f"{type(self).__name__} does not list its chance outcomes")

    def apply_chance(self, outcome: Sequence[int]) -> None:
        """Take the chance step that is due, with one of its `chance_outcomes`."""
        raise NotImplementedError(f"{type(self).__name__} does not list its chance outcomes")

    def apply_any(self, rng: random.Random) -> None:
        """Make a move that is drawn evenly from `moves`. Override only for speed."""
        self.apply(rng.choice(self.moves))

    def copy(self) -> Self:
        return copy.deepcopy(self)


def rank(merits: Sequence[Any]) -> list[int]:
    """Return places from 1, highest merit first. Equals share a place, and the next is skipped."""
    best_first = sorted(merits, reverse=True)
    return [best_first.index(merit) + 1 for merit in merits]


def counted_scores(ranks: Sequence[int], scores: Sequence[float]) -> list[float]:
    """Return what each seat gets in a game that is played for points.

    The scores are handed out by place. That changes nothing, unless a fault has put a seat last.
    Such a seat gets the lowest score at the table, so a fault never pays.
    """
    best_first = sorted(scores, reverse=True)
    return [best_first[sum(other <= place for other in ranks) - 1] for place in ranks]


class Step(NamedTuple):
    """A Step is a seat's move or, where `seat` is `CHANCE`, an outcome of chance."""

    seat: int
    move: Any = None
    chance: Sequence[int] = ()
