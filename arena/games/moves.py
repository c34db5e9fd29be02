"""This module holds what the moves of the bundled games have in common."""

from collections.abc import Iterable, Mapping
from typing import NoReturn, Self, TypeVar

M = TypeVar("M")


class FrozenText(str):
    """A FrozenText is a string with named fields that cannot be changed.

    The fields are its words, in order. Starters in other languages read a missing number as -1.
    """

    __slots__ = ()

    def _with(self, **fields: object) -> Self:
        for name, value in fields.items():
            object.__setattr__(self, name, value)
        return self

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a move cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a move cannot be changed")

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (str(self),)


class Offers(dict[int, tuple[M, ...]]):
    """An Offers maps each offer to its tuple of moves, which is built once and then shared.

    An offer is a set of legal moves written as one number. `conditions` gives each move a mask and
    a value, and the move is legal where `offer & mask == value`. The `common` offers are built at
    once, or each forked bot would build them anew.
    """

    def __init__(self, conditions: Mapping[M, tuple[int, int]], common: Iterable[int]) -> None:
        self._conditions = [(move, mask, value) for move, (mask, value) in conditions.items()]
        for offer in common:
            self.__missing__(offer)

    def __missing__(self, offer: int) -> tuple[M, ...]:
        if len(self) > 20_000:  # Six players of Grabby can meet half a million offers.
            self.clear()
        legal = [move for move, mask, value in self._conditions if offer & mask == value]
        moves = self[offer] = tuple(legal)
        return moves
