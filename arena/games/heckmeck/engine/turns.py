"""This module solves many turns together, given an estimate of how each can end."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from arena.games.arrays import Array
from arena.games.heckmeck.dice import TILES, Hand, Roll
from arena.games.heckmeck.engine.positions import BELOW_TILES, Endings, Positions
from arena.games.heckmeck.rules import HeckmeckState
from arena.games.heckmeck.solver.graph import TOTALS, state_graph
from arena.games.heckmeck.solver.solutions import AT_ONCE, Solutions
from arena.games.heckmeck.solver.turn import Turn

T = TypeVar("T")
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
        self._movers, endings = positions.mover, Endings.of(positions)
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

    def rolling(self, positions: Array, hands: Sequence[Hand]) -> Array:
        """Return each seat's expectation before the dice that these hands leave are rolled.

        `positions` has the index of each hand's position.
        """
        values = self._solutions.rolling(_states(hands), self._turns_of(positions))
        return self._by_seat(values, positions)

    def landed(self, positions: Array, hands: Sequence[Hand], rolls: Sequence[Roll]) -> Array:
        """Return each seat's expectation once those dice have fallen as in `rolls`."""
        counts = np.frombuffer(b"".join(map(_counts, rolls)), np.uint8).reshape(len(rolls), -1)
        values = self._solutions.landed(_states(hands), counts, self._turns_of(positions))
        return self._by_seat(values, positions)

    def _turns_of(self, positions: Array) -> Array:
        turns: Array = positions[:, None] * self._aims + np.arange(self._aims)
        return turns

    def _by_seat(self, values: Array, positions: Array) -> Array:
        values[:, 1:] = (values[:, 1:] - values[:, :1]) / _NUDGE
        total = self.values[positions, 0].sum(axis=1).round(4)
        values = np.column_stack([values, total - values.sum(axis=1)])
        players, movers = values.shape[1], self._movers[positions]
        return np.take_along_axis(values, (np.arange(players) - movers[:, None]) % players, axis=1)


def _states(hands: Sequence[Hand]) -> Array:
    return np.fromiter(map(state_graph().state_of.__getitem__, hands), int, len(hands))


@cache
def _counts(roll: Roll) -> bytes:
    return bytes(roll.counts[1:])


class TurnSteps(NamedTuple, Generic[T]):
    """TurnSteps are some steps of one turn, with a state of that turn."""

    board: HeckmeckState
    steps: list[T]


def by_turn(states: Iterable[HeckmeckState]) -> Iterator[TurnSteps[HeckmeckState]]:
    for _, group in groupby(states, attrgetter("turn", "grill", "stacks", "rules")):
        steps = list(group)
        yield TurnSteps(steps[0], steps)


def solved_turns(
    turns: Iterator[TurnSteps[T]], estimate: Estimate, every_seat: bool
) -> Iterator[tuple[list[T], Array, SolvedTurns]]:
    """Yield the steps of these turns in groups, each with its turn's index among the solved ones.

    The turns may be of many games, if all have equally many players.
    """
    for first in turns:
        aims = len(first.board.stacks) - 1 if every_seat else 1
        boards, steps = zip(first, *islice(turns, AT_ONCE // aims - 1))
        positions = Positions.of(boards, [board.rules for board in boards])
        yield (
            list(chain.from_iterable(steps)),
            np.repeat(np.arange(len(steps)), list(map(len, steps))),
            SolvedTurns(positions, estimate, every_seat),
        )
