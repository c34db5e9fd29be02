"""This module reads the tables of a near equilibrium for three players under the default rules.

Players are numbered in round order. The tables leave out the decisions that are hardly ever reached
unless two players deviate. Every round is mirrored so that its first bet is a low one.
`training/trio.py` solves for them.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array

MOST_BUTTONS = 4
NO_BET = 10
LOW_HOLES = 5
_MIRRORED = np.array([*range(NO_BET)[::-1], NO_BET])
_DIGITS = np.array([MOST_BUTTONS] * 3 + [6] + [NO_BET + 1] * 5 + [4])
_PLACES = _DIGITS.prod() // _DIGITS.cumprod()


class TrioTables(NamedTuple):
    values: Array
    """This and `dials` are indexed by each player's buttons less 1, and then by player."""
    dials: Array
    keys: Array
    """Each stored decision has a key, and the keys are in ascending order."""
    weights: Array
    """These are the weights of the moves, by decision and move."""


@cache
def tables() -> TrioTables:
    with np.load(Path(__file__).with_name("trio.npz")) as file:
        keys = file["gaps"].cumsum(dtype=np.int32)
        return TrioTables(file["values"], file["dials"], keys, file["weights"])


def covers(variants: Array, buttons: Array) -> Array:
    """Return, for each round, whether the tables have its rules and its buttons."""
    found: Array = (variants == 0) & (buttons.max(axis=1) <= MOST_BUTTONS)
    return found


def keys(buttons: Array, bets: Array, step: int) -> Array:
    """Return the key of the decision at this step, by round and dial."""
    nodes = (buttons - 1) @ _PLACES[:3] + step * _PLACES[3] + bets[:, :5] @ _PLACES[4:9]
    found: Array = (nodes[:, None] + np.arange(4)).astype(np.int32)
    return found


def by_position(table: Array, buttons: Array) -> Array:
    found: Array = table[*(np.minimum(buttons, MOST_BUTTONS).T - 1)]
    return found


def weights(buttons: Array, bets: Array, step: int) -> Array:
    """Return the weights by round, dial and move. All are 0 for a decision that is left out."""
    table = tables()
    is_high = (bets[:, :1] >= LOW_HOLES) & (step > 0)
    wanted = keys(buttons, np.where(is_high, _MIRRORED[bets], bets), step)
    rows = table.keys.searchsorted(wanted) % len(table.keys)
    found = table.weights[rows] * (table.keys[rows] == wanted)[..., None]
    turned: Array = np.where(is_high[..., None], found[:, ::-1, _MIRRORED], found)
    return turned
