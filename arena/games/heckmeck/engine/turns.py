"""This module solves many turns together, given an estimate of how each can end."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter

import numpy as np

from arena.games.arrays import Array
from arena.games.heckmeck.dice import TILES, Roll
from arena.games.heckmeck.engine.positions import BELOW_TILES, Endings, Positions
from arena.games.heckmeck.rules import HeckmeckState
from arena.games.heckmeck.solver.graph import TOTALS, state_graph
from arena.games.heckmeck.solver.solutions import AT_ONCE, Solutions
from arena.games.heckmeck.solver.turn import Turn

Estimate = Callable[[Positions], Array]
"""An Estimate gives a value by position and player. Every position's values have the same sum."""

_NUDGE = 1e-4
"""Another player's values are added to the mover's with this weight.

It is so small that the best play hardly changes. What the turn's value gains is then that player's
expectation under the mover's play.
"""


def _stop_values(endings: Endings, values: Array) -> Array:
    """Return the value of the best way to stop, by total and turn.

    `values` is indexed by position, tile and aim. Each aim of a position makes a turn of its own.
    """
    reached = np.maximum.accumulate(endings.can_take * np.arange(values.shape[1]), axis=1)
    taking = values[np.arange(len(values))[:, None], reached]
    stop = np.empty((TOTALS, *values[:, 0].shape))
    stop[:BELOW_TILES] = values[:, 0]
    best = np.where(endings.can_steal[:, :, None], np.maximum(taking, values), taking)
    stop[BELOW_TILES : TILES[-1] + 1] = best.swapaxes(0, 1)
    stop[TILES[-1] + 1 :] = taking[:, -1]
    return stop.reshape(TOTALS, -1)


class SolvedTurns:
    """SolvedTurns are the next turns of some positions, each played for the mover's best value."""

    def __init__(self, positions: Positions, estimate: Estimate, every_seat: bool = False) -> None:
        """Unless `every_seat` is true, only the mover's values are solved, for `turns` alone."""
        endings = Endings.of(positions)
        self.values = endings.by_tile(estimate(endings.after))
        """These are the endings' values, by position, tile won and player from the mover on."""
        # The last player's value follows from the sum, and so needs no turn of its own.
        self._aims = self.values.shape[2] - 1 if every_seat else 1
        aims = self.values[:, :, : self._aims].copy()
        aims[:, :, 1:] = aims[:, :, :1] + _NUDGE * aims[:, :, 1:]
        self._solutions = Solutions(_stop_values(endings, aims))

    def turns(self) -> list[Turn]:
        return [
            Turn(dict(zip(TILES, by_tile)), self._solutions.of_turn(at * self._aims))
            for at, by_tile in enumerate(self.values[:, 1:, 0].tolist())
        ]

    def rolling(self, positions: Array, states: Sequence[HeckmeckState]) -> Array:
        """Return each seat's expectation in these states, before the remaining dice are rolled.

        `positions` has the index of each state's turn.
        """
        values = self._solutions.rolling(_hands(states), self._turns_of(positions))
        return self._by_seat(values, positions, states)

    def landed(
        self, positions: Array, states: Sequence[HeckmeckState], rolls: Sequence[Roll]
    ) -> Array:
        """Return each seat's expectation once those dice have fallen as in `rolls`."""
        counts = np.frombuffer(b"".join([bytes(roll.counts) for roll in rolls]), np.uint8)
        counts = counts.reshape(len(rolls), -1)[:, 1:]
        values = self._solutions.landed(_hands(states), counts, self._turns_of(positions))
        return self._by_seat(values, positions, states)

    def _turns_of(self, positions: Array) -> Array:
        return positions[:, None] * self._aims + np.arange(self._aims)

    def _by_seat(self, values: Array, positions: Array, states: Sequence[HeckmeckState]) -> Array:
        values[:, 1:] = (values[:, 1:] - values[:, :1]) / _NUDGE
        total = self.values[positions, 0].sum(axis=1).round(4)
        values = np.column_stack([values, total - values.sum(axis=1)])
        players, movers = values.shape[1], np.array([state.player for state in states])
        return np.take_along_axis(values, (np.arange(players) - movers[:, None]) % players, axis=1)


def _hands(states: Sequence[HeckmeckState]) -> Array:
    number = state_graph().state_of
    return np.array([number[state.hand] for state in states])


def solved_turns(
    states: Iterable[HeckmeckState], estimate: Estimate, every_seat: bool
) -> Iterator[tuple[list[HeckmeckState], Array, SolvedTurns]]:
    """Yield the states in groups, with the index of each state's turn among the solved ones.

    The states may be of many games, if all have equally many players.
    """
    board = attrgetter("turn", "grill", "stacks", "rules")
    turns = (list(group) for _, group in groupby(states, board))
    for first in turns:
        aims = len(first[0].stacks) - 1 if every_seat else 1
        some = [first, *islice(turns, AT_ONCE // aims - 1)]
        boards = [group[0] for group in some]
        positions = Positions.of(boards, [state.rules for state in boards])
        yield (
            [state for group in some for state in group],
            np.repeat(np.arange(len(some)), list(map(len, some))),
            SolvedTurns(positions, estimate, every_seat),
        )
