"""This module lets a bot copy a game and play it forward."""

import random
from collections.abc import Callable, Sequence
from typing import Any

from arena.games.replay import EIGHT_NUMBERS
from arena.games.state import CHANCE, OVER, State


class Simulation:
    """A Simulation is a game in which a bot tries moves. Dice are rolled from `rng` when due."""

    __slots__ = ("_rng", "_state")

    def __init__(self, state: State, rng: random.Random) -> None:
        self._state = state
        self._rng = rng
        self._roll()

    @property
    def over(self) -> bool:
        return self._state.seat == OVER

    @property
    def seat(self) -> int:
        return self._state.seat

    @property
    def moves(self) -> tuple[Any, ...]:
        return self._state.moves

    def view(self) -> Any:
        """Return what the seat to move sees."""
        return self._state.view()

    def play(self, move: str) -> None:
        self._state.apply(move)
        self._roll()

    def finish(self, policy: Callable[[Any], str] | None = None) -> list[int]:
        """Play to the end, by `policy(view)` or else at random, and return the ranks."""
        while not self.over:
            if policy:
                self._state.apply(policy(self.view()))
            else:
                self._state.apply_any(self._rng)
            self._roll()
        return self.ranks()

    def copy(self) -> "Simulation":
        return Simulation(self._state.copy(), self._rng)

    def scores(self) -> Sequence[float]:
        return self._state.scores()

    def ranks(self) -> list[int]:
        return self._state.ranks()

    def _roll(self) -> None:
        while self._state.seat == CHANCE:
            self._state.chance(self._luck)

    def _luck(self, seat: int, turn: int, part: int = 0, /) -> Sequence[int]:
        return EIGHT_NUMBERS(self._rng.randbytes(64))
