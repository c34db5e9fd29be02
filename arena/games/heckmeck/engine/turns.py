"""This module solves many turns of a game together, given an estimate of how each can end."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.heckmeck.dice import Hand, Roll
from arena.games.heckmeck.rules import HeckmeckState, Rules
from arena.games.heckmeck.solver.solution import Solution
from arena.games.heckmeck.solver.turn import Turn, stop_values
from arena.games.heckmeck.toolbox import Position, after, endings

Estimate = Callable[[Sequence[Position], Rules], Array]
"""An Estimate gives a value by position and seat. Every position's values have the same sum."""

_AT_ONCE = 48
_NUDGE = 1e-4
"""Another seat's values are added to the mover's with this weight.

It is so small that the best play hardly changes. What the turn's value gains is then that seat's
expectation under the mover's play.
"""


class SolvedTurn(NamedTuple):
    turn: Turn
    mover: int
    total: float
    solutions: list[Solution]
    """The mover's solution comes first, then a nudged one for each later seat but the last."""

    def rolling(self, kept: Hand) -> list[float]:
        """Return each seat's expectation before the remaining dice are rolled."""
        return self._by_seat([float(one.rolling(kept)) for one in self.solutions])

    def landed(self, kept: Hand, roll: Roll) -> list[float]:
        return self._by_seat([one.landed(kept, roll) for one in self.solutions])

    def _by_seat(self, values: list[float]) -> list[float]:
        values[1:] = [(nudged - values[0]) / _NUDGE for nudged in values[1:]]
        values.append(self.total - sum(values))
        return values[-self.mover :] + values[: -self.mover]


def _solve(boards: list[HeckmeckState], estimate: Estimate, seats: int) -> Iterator[SolvedTurn]:
    ways, rules = list(map(endings, boards)), boards[0].rules
    chances = estimate(
        [after(b, way, rules) for b, options in zip(boards, ways) for way in options], rules
    )
    values, stops, first = [], [], 0
    for board, options in zip(boards, ways):
        by_seat, first = chances[first : first + len(options)].T, first + len(options)
        mine = by_seat[board.player]
        values.append(dict(zip(options, mine.tolist())))
        stops.append(stop_values(values[-1]))
        for seat in range(board.player + 1, board.player + seats):
            nudged = mine + _NUDGE * by_seat[seat % len(by_seat)]
            stops.append(stop_values(dict(zip(options, nudged.tolist()))))
    solved, total = Solution(np.array(stops).T.copy()), round(float(chances[0].sum()), 4)
    for at, board in enumerate(boards):
        solutions = [solved.column(at * seats + seat) for seat in range(seats)]
        yield SolvedTurn(Turn(values[at], solutions[0]), board.player, total, solutions)


def solved_turns(
    states: Iterable[HeckmeckState], estimate: Estimate, every_seat: bool
) -> Iterator[tuple[HeckmeckState, SolvedTurn]]:
    """Yield each state with its solved turn.

    Unless `every_seat` is true, only the mover's values are solved, so only `turn` may be used.
    """
    turns = (list(group) for _, group in groupby(states, lambda s: (s.turn, s.grill, s.stacks)))
    while some := list(islice(turns, _AT_ONCE)):
        seats = len(some[0][0].stacks) - 1 if every_seat else 1
        for group, solved in zip(some, _solve([group[0] for group in some], estimate, seats)):
            yield from ((state, solved) for state in group)
