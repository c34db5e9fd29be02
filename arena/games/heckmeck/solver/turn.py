"""This module offers the exact play of one turn to bot authors."""

from bisect import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from arena.games.heckmeck.dice import hand
from arena.games.heckmeck.moves import MEANING, NO_MOVE, Move
from arena.games.heckmeck.rules import View
from arena.games.heckmeck.toolbox import Board, Ending, endings
from arena.games.state import IllegalMoveError

if TYPE_CHECKING:
    from arena.games.heckmeck.solver.solution import Solution


def _stop_values(values: Mapping[Ending, float]) -> list[float]:
    """Return, for each total from 0 to 40, the value of the best way to stop there with a worm.

    `values` must be in the order of `endings`.
    """
    stop = [0.0] * 41
    for (kind, tile), value in values.items():
        if kind == "steal":
            stop[tile] = max(stop[tile], value)
        else:
            lowest = tile if kind == "take" else 0
            stop[lowest:] = [value] * (41 - lowest)
    return stop


class Turn:
    """A Turn is one turn, solved exactly. It values any move in any view of that turn."""

    def __init__(self, tile_values: Mapping[int, float], solution: "Solution") -> None:
        self._tile_values = tile_values
        self._solution = solution

    @property
    def expected(self) -> float:
        """This is the turn's value before its first roll."""
        return self._solution.rolling(hand(()))

    def value(self, view: View, move: str) -> float:
        """Return the expected value of this move, with best play after it."""
        face, action, _, _ = MEANING.get(move, NO_MOVE)
        if not face or face in view.kept or (action == "steal" and move not in view.moves):
            raise IllegalMoveError(f"{move!r} is not a legal move")
        return self._values(view, [move])[0]

    def values(self, view: View) -> list[float]:
        """Return the `value` of each of the view's legal moves, in their order."""
        return self._values(view, view.moves)

    def _values(self, view: View, moves: Iterable[str]) -> list[float]:
        after, count, grill = hand(view.kept).after, view.roll.count, view.grill
        values = []
        for move in moves:
            face, action, _, _ = MEANING[move]
            kept = after[face][count(face)]
            if action == "roll":
                values.append(self._solution.rolling(kept))
            elif action == "steal":
                values.append(self._tile_values[kept.total])
            elif kept.has_worm and kept.total >= grill[0]:
                values.append(self._tile_values[grill[bisect(grill, kept.total) - 1]])
            else:
                values.append(self._solution.bust)
        return values

    def best(self, view: View) -> Move:
        """Return the move of highest value. Among equals, the last one listed is chosen."""
        values = self._values(view, view.moves)
        # Rounding differs between machines and batches, and must not decide between equal moves.
        enough = max(values) - 1e-11
        return [move for move, value in zip(view.moves, values) if value >= enough][-1]


def solve_turn(view: Board, value: Callable[[Ending], float]) -> Turn:
    """Solve this turn exactly, for the highest expected `value` of the way it ends."""
    values = {ending: float(value(ending)) for ending in endings(view)}
    by_tile = {tile: worth for (kind, tile), worth in values.items() if kind != "bust"}
    return Turn(by_tile, _solve(tuple(_stop_values(values))))


@lru_cache(maxsize=1024)
def _solve(stop: tuple[float, ...]) -> "Solution":
    # NumPy is loaded on first use, so that a bot without a solver starts fast and stays small.
    import numpy as np

    from arena.games.heckmeck.solver.solution import Solution, rolling_values

    return Solution(stop[0], rolling_values(np.array(stop)))


def chance_to_reach(total: int, kept: Sequence[int] = ()) -> float:
    """Return the chance that best play from these kept dice gets a worm and at least `total`."""
    start = hand(tuple(sorted(kept)))
    if start.has_worm and start.total >= total:
        return 1.0
    return _reaching(total).rolling(start)


@cache
def _reaching(total: int) -> "Solution":
    return _solve(tuple(float(reached >= max(total, 1)) for reached in range(41)))
