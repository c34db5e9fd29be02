"""This module finds the position that a learner is left with when a game stops at its cap."""

from functools import singledispatch
from typing import Any, cast

from arena.games.state import Luck, State


@singledispatch
def resumed(state: State, seat: int, luck: Luck) -> State | None:
    """Return a copy of a game that stopped at its cap, in which `seat` is to move.

    Return None if that seat is out, so that playing on could not change its result. A game whose
    turns need setting up registers its own function beside its encoding.
    """
    twin: Any = state.copy()
    twin.seat = seat
    return cast(State, twin)
