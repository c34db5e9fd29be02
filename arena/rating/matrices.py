"""This module solves and inverts the large, symmetric, positive definite matrices of a fit."""

from collections.abc import Callable

import numpy as np

from arena.rating.deals import Array

_SMALL = 128


def conjugate_gradients(times: Callable[[Array], Array], diagonal: Array, goal: Array) -> Array:
    """Return the vector x for which `times(x)` is about `goal`."""
    x, rest = np.zeros_like(goal), goal.copy()
    direction = rest / diagonal
    size = start = rest @ direction
    for _ in range(10 * len(goal)):
        if size <= 1e-8 * start:
            break
        pushed = times(direction)
        length = size / (direction @ pushed)
        x += length * direction
        rest -= length * pushed
        before, size = size, rest @ (rest / diagonal)
        direction = rest / diagonal + size / before * direction
    return x


def _add_symmetric(total: Array, left: Array, right: Array) -> None:
    """Add `left @ right` to `total`. The product is symmetric, so only half of it is computed."""
    half = len(total) // 2
    if half < _SMALL:
        total += left @ right
        return
    _add_symmetric(total[:half, :half], left[:half], right[:, :half])
    _add_symmetric(total[half:, half:], left[half:], right[:, half:])
    total[:half, half:] += left[:half] @ right[:, half:]
    total[half:, :half] = total[:half, half:].T


def invert(matrix: Array) -> Array:
    """Invert a matrix in place, by halves, and return it.

    `np.linalg.inv` takes three times the work, and computes only in 64 bits.
    """
    half = len(matrix) // 2
    if half < _SMALL:
        matrix[:] = np.linalg.inv(matrix)
        return matrix
    top, side, bottom = matrix[:half, :half], matrix[:half, half:], matrix[half:, half:]
    carried = -(invert(top) @ side)
    _add_symmetric(bottom, side.T, carried)
    side[:] = carried @ invert(bottom)
    _add_symmetric(top, side, carried.T)
    matrix[half:, :half] = side.T
    return matrix
