"""This module finds the exact value of every hand, given the values of stopping.

Hands with the same faces, total and dice left are one state. States are solved in layers, from
those with most faces kept to the empty hand, each layer in a few array operations.
"""

from collections import Counter
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.heckmeck.dice import FACES, Hand, Roll, hand, rolls


class _Block(NamedTuple):
    """A _Block holds the states of one layer that have equally many dice left."""

    states: slice
    choices: Array
    """Indexed by open face, state and roll, this gives the state after keeping that face."""
    odds: Array
    """These are the chances of the rolls that do not bust."""
    bust: float


class _StateGraph(NamedTuple):
    state_of: dict[Hand, int]
    stop_total: Array
    blocks: list[_Block]
    widest: int
    """This is the largest number of choices that a block has for one face."""


@cache
def _live_rolls(open_faces: int, dice: int) -> tuple[Array, Array]:
    """Return the counts of the open faces in each roll that does not bust, and its chance."""
    ways: Counter[tuple[int, ...]] = Counter()
    for roll in rolls(dice):
        ways[roll.counts[1 : open_faces + 1]] += roll.ways
    del ways[(0,) * open_faces]
    return np.array(list(ways)), np.array(list(ways.values())) / 6**dice


@cache
def _state_graph() -> _StateGraph:
    hands = frontier = {hand(())}
    while frontier:
        frontier = {then for one in frontier for row in one.after for then in row[1:]}
        hands = hands | frontier
    key = {one: (-one.depth, one.left, one.open, one.total) for one in hands}
    example = dict(sorted({key[one]: one for one in hands}.items()))
    number = {state: i for i, state in enumerate(example)}
    state_of = {one: number[key[one]] for one in hands}
    groups: dict[tuple[int, int], list[Hand]] = {}
    for one in example.values():
        groups.setdefault((len(FACES) - one.depth, one.left), []).append(one)

    blocks = []
    absent = len(number)
    for (open_faces, dice), group in groups.items():
        if not (open_faces and dice):
            continue
        counts, odds = _live_rolls(open_faces, dice)
        leads_to = np.array(
            [
                [[absent, *(state_of[then] for then in row[1:])] for row in one.after if row]
                for one in group
            ]
        )
        choices = np.array([leads_to[:, face, counts[:, face]] for face in range(open_faces)])
        first = state_of[group[0]]
        bust = (1 - open_faces / 6) ** dice
        blocks.append(_Block(slice(first, first + len(group)), choices, odds, bust))
    stop_total = np.array([one.total * one.has_worm for one in example.values()])
    return _StateGraph(state_of, stop_total, blocks, max(block.choices[0].size for block in blocks))


def _best_of_faces(best: Array, choices: Array, scratch: Array) -> Array:
    """Return the value of the best face to keep, by state, roll and turn.

    The faces are taken one at a time, so that the work stays within the processor's cache.

    The result lies in `scratch`, as fresh memory for each face costs more than the arithmetic.
    """
    halves = scratch[:, : choices[0].size].reshape(2, *choices[0].shape, -1)
    outcomes: Array = halves[0]
    # The default mode, "raise", would copy through a buffer.
    best.take(choices[0], axis=0, out=outcomes, mode="clip")
    for face in choices[1:]:
        np.maximum(outcomes, best.take(face, axis=0, out=halves[1], mode="clip"), out=outcomes)
    return outcomes


class Solution:
    """A Solution holds the value of every hand, given the value of stopping at each total.

    Totals run to 40. A bust, and stopping without a worm, count as the total 0. If `stop` has a
    second axis, many turns are solved at once, and the values are arrays.
    """

    def __init__(self, stop: Array) -> None:
        graph = _state_graph()
        self._state_of = graph.state_of
        self.bust = stop[0]
        best = np.concatenate([stop[graph.stop_total], np.full_like(stop[:1], -np.inf)])
        rolling = np.full_like(best, self.bust)
        scratch = np.empty((2, graph.widest, *stop.shape[1:]), stop.dtype)
        for states, choices, odds, bust in graph.blocks:
            odds = odds.astype(stop.dtype, copy=False)
            if stop.ndim == 1:
                expected = best.take(choices).max(axis=0) @ odds
            else:
                expected = odds @ _best_of_faces(best, choices, scratch)
            rolling[states] = expected + bust * self.bust
            np.maximum(best[states], rolling[states], out=best[states])
        self._stop = stop
        self._rolling = rolling

    def rolling(self, kept: Hand) -> Any:
        """Return the expected value of rolling on from this hand."""
        return self._rolling[self._state_of[kept]]

    def landed(self, kept: Hand, roll: Roll) -> float:
        """Return the value of a single turn once these dice have fallen."""
        options = [row[count] for row, count in zip(kept.after, roll.counts) if row and count]
        values = [self._stop[then.total * then.has_worm] for then in options]
        values += [self.rolling(then) for then in options if then.left]
        return float(max(values, default=self.bust))

    def column(self, index: int) -> "Solution":
        """Return the solution of one of the turns that were solved together."""
        one = object.__new__(Solution)
        one._state_of = self._state_of
        one._stop, one._rolling = self._stop[:, index], self._rolling[:, index]
        one.bust = one._stop[0]
        return one
