"""This module provides a cache for objects that are told apart by identity."""

from collections.abc import Callable, Hashable
from functools import cache, wraps
from typing import TypeVar, TypeVarTuple, cast

T = TypeVar("T")
Args = TypeVarTuple("Args")


def interned(make: Callable[[*Args], T]) -> Callable[[*Args], T]:
    """Cache a function's results, so that even threads that ask at once get the same object.

    There is no lock, which a fork could inherit while it is held.
    """
    made: dict[Hashable, T] = {}

    @wraps(make)
    def first(*args: *Args) -> T:
        return made.setdefault(args, make(*args))

    return cast(Callable[[*Args], T], cache(first))
