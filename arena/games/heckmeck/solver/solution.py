"""This module finds the exact value of every hand of one turn, given the values of stopping.

States are solved in layers, from those with most faces kept to the empty hand.
"""

from collections import Counter
from functools import cache

import numpy as np

from arena.games.arrays import Array
from arena.games.heckmeck.dice import Hand, rolls
from arena.games.heckmeck.solver.graph import Layer, state_graph


def _choices_and_odds(layer: Layer) -> tuple[Array, Array]:
    """Return the next state by open face, state and roll, and each roll's chance. No roll busts."""
    open_faces = len(layer.leads_to)
    ways: Counter[tuple[int, ...]] = Counter()
    for roll in rolls(layer.dice):
        ways[roll.counts[1 : open_faces + 1]] += roll.ways
    del ways[(0,) * open_faces]
    counts = np.array(list(ways)).T
    choices = np.array([face[count].T for face, count in zip(layer.leads_to, counts)], order="C")
    return choices, np.array(list(ways.values())) / 6**layer.dice


@cache
def _steps() -> list[tuple[slice, Array, Array, float]]:
    return [(one.states, *_choices_and_odds(one), one.bust) for one in state_graph().layers]


def rolling_values(stop: Array) -> Array:
    """Return each state's value of rolling on, given the value of stopping at each total.

    A bust, and stopping without a worm, count as the total 0.
    """
    best = np.append(stop[state_graph().stop_total], -np.inf)
    rolling = np.full_like(best, stop[0])
    for states, choices, odds, bust in _steps():
        rolling[states] = best.take(choices).max(axis=0) @ odds + bust * stop[0]
        np.maximum(best[states], rolling[states], out=best[states])
    return rolling


class Solution:
    """A Solution holds the value of a bust, and of rolling on from every hand of one turn."""

    def __init__(self, bust: float, rolling: Array) -> None:
        self.bust = bust
        self._state_of = state_graph().state_of
        self._rolling = rolling

    def rolling(self, kept: Hand) -> float:
        """Return the expected value of rolling on from this hand."""
        value: float = self._rolling.item(self._state_of[kept])
        return value
