"""This module tabulates what the networks' inputs need for a round among three or more."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from arena.games.arrays import Array

MOST_BUTTONS = 5
FAR = 99
"""A bet that was not made counts as this far from every sum."""
ANY_MOVE = 5
"""This bound on a bet's distance stands for an event that happens after any move, even a pass."""


class RoundTables(NamedTuple):
    spectrum: Array
    """This is the Fourier transform of a dial's chances. `sums` inverts a product of those."""
    sums: Array
    shifts: Array
    """This turns the chances of the others' sum into those of the whole sum, for each dial."""
    gaps: Array
    """This holds the distance from each move to each sum."""
    within: Array
    """This has a row for each sum and bound, which says which moves are nearer than the bound."""
    first_rows: Array
    """The rows of each sum begin here in `within`."""
    holes: Array
    """This has a row for each move, with a 1 at the hole that it bets on."""
    offsets: Array
    """This says how far above the middle each move bets."""
    turns: Array
    """This encodes the step and the mover's buttons, and is indexed by both."""


@cache
def round_tables(players: int, precision: np.dtype[Any]) -> RoundTables:
    holes = np.arange(size := 3 * players + 1)
    waves = np.exp(-2j * np.pi * np.outer(holes, holes) / size)
    waves = waves.astype(np.result_type(precision, np.complex64))
    gaps = np.vstack([abs(holes - holes[:, None]), np.full(size, FAR)]).astype(np.int8)
    within = gaps.T[:, None] < np.array([*range(ANY_MOVE), FAR + 1])[:, None]
    steps, buttons = np.eye(2 * players + 1), np.eye(MOST_BUTTONS + 1)[:, 1:]
    return RoundTables(
        waves[:4],
        waves.conj()[:, : size - 3] / size,
        np.hstack([np.eye(size - 3, size, dial, precision) for dial in range(4)]),
        gaps,
        within.reshape(-1, size + 1).astype(precision),
        holes * (ANY_MOVE + 1),
        np.eye(size + 1, size, dtype=precision),
        np.array([*(holes - 1.5 * players) / players, 0], precision),
        np.array([[[*step, *left] for left in buttons] for step in steps], precision),
    )


@cache
def _bounds() -> Array:
    nearest, second = np.minimum(np.indices((FAR + 1, FAR + 1), np.int8), 3)
    bounds = np.stack([np.ones_like(nearest), nearest, nearest + 1, second, second + 1], axis=-1)
    found: Array = bounds * (nearest > 0)[..., None]  # No event counts where another player hits.
    return found


def event_bounds(nearest: Array, second: Array) -> Array:
    """Return, by round, event and sum, the distance that a bet must stay below for the event.

    The arguments are the distances of the two nearest other players, by round and sum. The five
    events are to hit the sum, to be nearer than the nearest other, to be at least as near, and the
    same two for the second nearest.
    """
    found: Array = _bounds()[nearest, second].transpose(0, 2, 1)
    return found
