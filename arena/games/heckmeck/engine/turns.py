"""The turns of a game, solved together for an estimate of how their endings stand."""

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
"""By position and seat, a value. Those of a position always have the same sum."""

_AT_ONCE = 48
_NUDGE = 1e-4
"""Add so little of another seat's values to the mover's, and the best play hardly changes. What
the turn's value gains is then that seat's expectation under the mover's play.
"""


class SolvedTurn(NamedTuple):
    turn: Turn
    mover: int
    total: float
    solutions: list[Solution]
    """The mover's; then, nudged, those of the next seats but the last."""

    def rolling(self, kept: Hand) -> list[float]:
        """By seat, the expectation before the remaining dice are rolled."""
        return self._by_seat([float(one.rolling(kept)) for one in self.solutions])

    def landed(self, kept: Hand, roll: Roll) -> list[float]:
        return self._by_seat([one.landed(kept, roll) for one in self.solutions])

    def _by_seat(self, values: list[float]) -> list[float]:
        values[1:] = [(nudged - values[0]) / _NUDGE for nudged in values[1:]]
        values.append(self.total - sum(values))
        return values[-self.mover :] + values[: -self.mover]


def _solve(boards: list[HeckmeckState], estimate: Estimate, seats: int) -> Iterator[SolvedTurn]:
    ways, rules = list(map(endings, boards)), boards[0].rules
    chances = estimate([after(b, way, rules) for b, own in zip(boards, ways) for way in own], rules)
    values, stops, first = [], [], 0
    for board, own in zip(boards, ways):
        by_seat, first = chances[first : first + len(own)].T, first + len(own)
        mine = by_seat[board.player]
        values.append(dict(zip(own, mine.tolist())))
        stops.append(stop_values(values[-1]))
        for seat in range(board.player + 1, board.player + seats):
            nudged = mine + _NUDGE * by_seat[seat % len(by_seat)]
            stops.append(stop_values(dict(zip(own, nudged.tolist()))))
    solved, total = Solution(np.array(stops).T.copy()), round(float(chances[0].sum()), 4)
    for at, board in enumerate(boards):
        solutions = [solved.column(at * seats + seat) for seat in range(seats)]
        yield SolvedTurn(Turn(values[at], solutions[0]), board.player, total, solutions)


def solved_turns(
    states: Iterable[HeckmeckState], estimate: Estimate, every_seat: bool
) -> Iterator[tuple[HeckmeckState, SolvedTurn]]:
    """Each state with its turn. Unless `every_seat`, only the `turn` of that may be used."""
    turns = (list(own) for _, own in groupby(states, lambda s: (s.turn, s.grill, s.stacks)))
    while some := list(islice(turns, _AT_ONCE)):
        seats = len(some[0][0].stacks) - 1 if every_seat else 1
        for own, solved in zip(some, _solve([own[0] for own in some], estimate, seats)):
            yield from ((state, solved) for state in own)
