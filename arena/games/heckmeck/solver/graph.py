"""This module numbers the states of a turn, and says how keeping dice leads from one to another.

Hands with the same faces, total and dice left are one state.
"""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.heckmeck.dice import DICE, FACES, Hand, hand, points

TOTALS = 41
"""A hand's total is from 0 to 40."""


class Layer(NamedTuple):
    """A Layer holds the states that have equally many open faces and dice left."""

    states: slice
    dice: int
    leads_to: Array
    """Indexed by open face, count and state, this gives the state after keeping those dice."""

    @property
    def bust(self) -> float:
        """This is the chance that a roll shows no open face."""
        return (1 - len(self.leads_to) / 6) ** self.dice


class StateGraph(NamedTuple):
    """A StateGraph has one more state than the hands have, which stands for an illegal choice."""

    state_of: dict[Hand, int]
    stop_total: Array
    """Each state has the total that counts if the player stops, which is 0 without a worm."""
    after: Array
    """Indexed by state, face from 0 and count, this gives the state after keeping those dice."""
    layers: list[Layer]
    """A layer leads only to states that cannot roll on, and to those of earlier layers."""


def _after(left: Array, is_open: Array, total: Array) -> Array:
    """Return `StateGraph.after`, given each state's dice left, open faces and total."""
    illegal, bits = len(left), 1 << np.arange(len(FACES))
    faces = is_open @ bits
    number = np.full((DICE + 1, 1 << len(FACES), TOTALS), illegal)
    number[left, faces, total] = np.arange(illegal)
    counts = np.arange(DICE + 1)
    state, face, count = np.nonzero(
        is_open[:, :, None] & (counts > 0) & (counts <= left[:, None, None])
    )
    gain = np.array([points([one]) for one in FACES])[face] * count
    after = np.full((illegal, len(FACES), DICE + 1), illegal)
    after[state, face, count] = number[
        left[state] - count, faces[state] - bits[face], total[state] + gain
    ]
    return after


def _layers(examples: list[Hand], is_open: Array, after: Array) -> Iterator[Layer]:
    end = 0
    for (depth, dice), group in groupby(examples, lambda one: (one.depth, one.left)):
        states = slice(end, end := end + len(list(group)))
        if dice and depth < len(FACES):
            rows = after[states][is_open[states]].reshape(-1, len(FACES) - depth, DICE + 1)
            yield Layer(states, dice, rows[:, :, : dice + 1].transpose(1, 2, 0))


@cache
def state_graph() -> StateGraph:
    hands = frontier = {hand(())}
    while frontier:
        frontier = {then for one in frontier for row in one.after for then in row[1:]}
        hands = hands | frontier
    key = {one: (-one.depth, one.left, one.open, one.total) for one in hands}
    example = dict(sorted({key[one]: one for one in hands}.items()))
    number = {state: i for i, state in enumerate(example)}
    _, left, open_bits, total = np.array(list(example)).T
    is_open = open_bits[:, None] >> np.array(FACES) & 1 == 1
    after = _after(left, is_open, total)
    return StateGraph(
        {one: number[key[one]] for one in hands},
        total * ~is_open[:, -1],
        after,
        list(_layers(list(example.values()), is_open, after)),
    )
