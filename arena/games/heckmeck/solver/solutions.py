"""This module solves many turns at once, with far less work for each than one alone takes.

A layer's open faces are split in two halves. The best face of a half depends only on that half's
counts, of which there are few. A roll is a pair of such counts, and its value takes one comparison.
"""

import weakref
from collections import deque
from functools import cache
from itertools import product
from math import factorial
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.heckmeck.dice import DICE, FACES
from arena.games.heckmeck.solver.graph import Layer, state_graph
from arena.games.heckmeck.solver.solution import Solution, rolling_values

AT_ONCE = 64
"""More turns at once than this gain nothing, as they outgrow the processor's cache."""
_FEWEST = 3
"""Fewer turns than this are solved faster one at a time."""
_CACHE_LINE = 64
_spare_blocks: deque[Array] = deque(maxlen=2)
_FACTORIALS = np.array([factorial(count) for count in range(DICE + 1)])


class _Pairs(NamedTuple):
    """These are the rolls that pair some counts of the first half with some of the second."""

    first: slice
    second: slice
    odds: Array


class _SplitLayer(NamedTuple):
    states: slice
    halves: tuple[Array, Array]
    """Indexed by face, counts and state, a half gives the state after keeping that face."""
    pairs: list[_Pairs]
    bust: float


@cache
def _counts(faces: int, dice: int) -> Array:
    """Return a row for each way in which some faces can show on at most so many dice.

    The rows with the fewest dice come first.
    """
    every = product(range(dice + 1), repeat=faces)
    return np.array(sorted((counts for counts in every if sum(counts) <= dice), key=sum), int)


def _half(leads_to: Array, counts: Array, illegal: Array) -> Array:
    return np.array([face[count] for face, count in zip(leads_to, counts.T)] or [illegal])


def _split(layer: Layer) -> _SplitLayer:
    faces, dice = len(layer.leads_to), layer.dice
    middle = faces // 2
    first, second = _counts(middle, dice), _counts(faces - middle, dice)
    in_first, in_second = first.sum(axis=1), second.sum(axis=1)
    orders = [_FACTORIALS[half].prod(axis=1) for half in (first, second)]
    pairs = []
    for shown in range(in_first[-1] + 1):
        some = slice(*np.searchsorted(in_first, [shown, shown + 1]).tolist())
        # The roll in which neither half shows is a bust.
        others = slice(int(not shown), int(np.searchsorted(in_second, dice - shown, "right")))
        closed = dice - shown - in_second[others]
        ways = factorial(dice) // _FACTORIALS[closed] * (6 - faces) ** closed
        ways = ways // np.outer(orders[0][some], orders[1][others])
        pairs.append(_Pairs(some, others, ways.ravel() / 6**dice))
    illegal = layer.leads_to[0, :1]
    halves = (
        _half(layer.leads_to[:middle], first, illegal),
        _half(layer.leads_to[middle:], second, illegal),
    )
    return _SplitLayer(layer.states, halves, pairs, layer.bust)


@cache
def _split_layers() -> list[_SplitLayer]:
    return list(map(_split, state_graph().layers))


@cache
def _most_rows() -> tuple[int, int]:
    """Return how many values of one turn the largest half has, and the largest set of pairs."""
    layers = _split_layers()
    return (
        max(half[0].size for layer in layers for half in layer.halves),
        max(len(odds) * layer.halves[0].shape[2] for layer in layers for *_, odds in layer.pairs),
    )


def _memory(owner: object, rows: list[int], turns: int) -> list[Array]:
    """Lend `owner` empty arrays of so many rows, cut from one block that starts on a cache line.

    Fresh memory, and numbers that straddle two lines, cost more than the arithmetic.
    """
    size = sum(rows) * turns
    try:
        block = _spare_blocks.pop()
    except IndexError:
        block = np.empty(0)
    if len(block) < size + _CACHE_LINE:
        block = np.empty(size + _CACHE_LINE)
    weakref.finalize(owner, _spare_blocks.append, block)
    start = -block.ctypes.data % _CACHE_LINE // block.itemsize
    return np.split(block[start : start + size].reshape(-1, turns), np.cumsum(rows[:-1]))


def _best_face(best: Array, half: Array, out: Array, scratch: Array) -> Array:
    """Return the value of a half's best face, with a row for each of its counts."""
    out, scratch = out[: half[0].size], scratch[: half[0].size]
    # The default mode, "raise", would copy through a buffer.
    best.take(half[0].ravel(), axis=0, out=out, mode="clip")
    for face in half[1:]:
        np.maximum(out, best.take(face.ravel(), axis=0, out=scratch, mode="clip"), out=out)
    return out.reshape(half.shape[1], -1)


class Solutions:
    """Solutions hold the value of every hand in many turns.

    `stop` has the value of stopping, by total and turn. A bust, and stopping without a worm, count
    as the total 0.
    """

    def __init__(self, stop: Array) -> None:
        turns, totals = stop.shape[1], state_graph().stop_total
        half, pairs = _most_rows()
        rows = [len(totals) + 1, len(totals) + 1, half, half, max(half, pairs)]
        self._best, self._rolling, *scratch = _memory(self, rows, turns)
        self._bust = stop[0]
        stop.take(totals, axis=0, out=self._best[:-1], mode="clip")
        self._best[-1] = -np.inf
        if turns < _FEWEST:
            self._rolling.T[:] = [rolling_values(one) for one in stop.T]
            for states, *_ in state_graph().layers:
                np.maximum(self._best[states], self._rolling[states], out=self._best[states])
        else:
            self._rolling[:] = self._bust
            for layer in _split_layers():
                self._solve(layer, *scratch)

    def _solve(self, layer: _SplitLayer, first: Array, second: Array, scratch: Array) -> None:
        first = _best_face(self._best, layer.halves[0], first, scratch)
        second = _best_face(self._best, layer.halves[1], second, scratch)
        rolling, best = self._rolling[layer.states], self._best[layer.states]
        rolling *= layer.bust
        expected = rolling.reshape(-1)
        for some, others, odds in layer.pairs:
            outcomes = scratch[: len(odds) * len(rolling)].reshape(len(odds), -1)
            by_half = outcomes.reshape(some.stop - some.start, -1, len(expected))
            np.maximum(first[some, None], second[others], out=by_half)
            expected += odds @ outcomes
        np.maximum(best, rolling, out=best)

    def rolling(self, states: Array, turns: Array) -> Array:
        """Return the expected value of rolling on from each state, in each of its row of turns."""
        values: Array = self._rolling[states[:, None], turns]
        return values

    def landed(self, states: Array, counts: Array, turns: Array) -> Array:
        """Return those values once each state's dice show its row of `counts` of the six faces."""
        options = state_graph().after[states, np.arange(len(FACES))[:, None], counts.T]
        values = self._best[options[:, :, None], turns].max(axis=0)
        landed: Array = np.where(values == -np.inf, self._bust[turns], values)
        return landed

    def of_turn(self, turn: int) -> Solution:
        """Return one turn's solution, as a copy that does not keep the others in memory."""
        return Solution(self._bust.item(turn), self._rolling[:, turn].copy())
