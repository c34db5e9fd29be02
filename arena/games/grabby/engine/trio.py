"""Grabby among three, under the default rules: the tables of a near equilibrium.

Players are numbered in round order. The tables leave out the decisions that are hardly ever reached
unless two players stray, and every round is mirrored so that its first bet is a low one.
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


class Tables(NamedTuple):
    values: Array
    """By each one's buttons less 1, and player. So are the `dials`."""
    dials: Array
    keys: Array
    """Of the decisions, in order."""
    weights: Array
    """[decision, move]"""


@cache
def tables() -> Tables:
    with np.load(Path(__file__).with_name("trio.npz")) as file:
        keys = file["gaps"].cumsum(dtype=np.int32)
        return Tables(file["values"], file["dials"], keys, file["weights"])


def covers(variants: Array, buttons: Array) -> Array:
    """By round."""
    found: Array = (variants == 0) & (buttons.max(axis=1) <= MOST_BUTTONS)
    return found


def keys(buttons: Array, bets: Array, step: int) -> Array:
    """[round, dial]"""
    nodes = (buttons - 1) @ _PLACES[:3] + step * _PLACES[3] + bets[:, :5] @ _PLACES[4:9]
    found: Array = (nodes[:, None] + np.arange(4)).astype(np.int32)
    return found


def by_position(table: Array, buttons: Array) -> Array:
    found: Array = table[*(np.minimum(buttons, MOST_BUTTONS).T - 1)]
    return found


def weights(buttons: Array, bets: Array, step: int) -> Array:
    """[round, dial, move]. All are 0 for a decision that is left out."""
    own = tables()
    is_high = (bets[:, :1] >= LOW_HOLES) & (step > 0)
    wanted = keys(buttons, np.where(is_high, _MIRRORED[bets], bets), step)
    rows = own.keys.searchsorted(wanted) % len(own.keys)
    found = own.weights[rows] * (own.keys[rows] == wanted)[..., None]
    turned: Array = np.where(is_high[..., None], found[:, ::-1, _MIRRORED], found)
    return turned
