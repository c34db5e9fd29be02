"""This small network turns an observation into a liking for each action, and a value."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.games.heckmeck import Rules, encode

Array = NDArray[Any]
ENCODING = encode(2, Rules())
POINTS = np.array([1, 2, 3, 4, 5, 5])
ACTIONS = len(ENCODING.actions)


def part(observations: Array, name: str) -> Array:
    return observations[:, ENCODING.parts[name]]


def features(observations: Array) -> Array:
    """Return the network's inputs for observations of two-player Heckmeck.

    Exact counts of dice matter in this game, so each count gets a separate input.
    """
    kept, roll = (np.rint(8 * part(observations, name)).astype(int) for name in ("kept", "roll"))
    grill, mine, other = (part(observations, name) for name in ("grill", "stack_0", "stack_1"))
    totals = (kept @ POINTS)[:, None] + roll * POINTS
    is_open = (roll > 0) & (kept == 0)
    has_worm = (kept[:, 5:] > 0) | (np.arange(6) == 5)
    lowest = 21 + grill.argmax(axis=1, keepdims=True)
    parts = [
        kept > 0,
        kept.sum(axis=1, keepdims=True) == np.arange(8),
        *(is_open & (np.minimum(roll, 4) == count) for count in range(1, 5)),
        is_open * (totals - 20) / 8,
        is_open & has_worm & (totals >= lowest),
        (totals[:, :1] - roll[:, :1] - lowest) / 8,
        (lowest - 21) / 4,
        grill,
        *((stack == 1).reshape(-1, 4, 4).any(axis=2) for stack in (mine, other)),
    ]
    return np.hstack(parts, dtype=np.float32)


def activations(layers: list[Array], observations: Array) -> list[Array]:
    """Return the input of each layer, followed by the output. A layer's last row is its bias."""
    seen = [features(observations)]
    for layer in layers:
        out = seen[-1] @ layer[:-1] + layer[-1]
        seen.append(out if layer is layers[-1] else np.maximum(out, 0))
    return seen


def likings(output: Array, masks: Array) -> Array:
    return np.where(masks, output[:, :ACTIONS], -1e9)


def best_actions(layers: list[Array], observations: Array, masks: Array) -> Array:
    """Return the legal action that the network likes best, for each row."""
    return np.asarray(likings(activations(layers, observations)[-1], masks).argmax(axis=1))
