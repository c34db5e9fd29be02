"""This module holds what an array bot is asked about, with a row for each game."""

from typing import NamedTuple, Self

import numpy as np

from arena.games import Encoding
from arena.games.arrays import Array

_STRIDE, _FIRST_FACTOR, _SECOND_FACTOR = map(
    np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)


def noise_of(seeds: Array, steps: Array) -> Array:
    """Return a uniform number from 0 up to 1 for each bot seed and step, which are `uint64`.

    A step counts the earlier moves of that bot in its game. The number is SplitMix64's at that
    place, and must never change, because a seed means the same games in every release.
    """
    mixed = seeds + (steps + 1) * _STRIDE
    mixed = (mixed ^ mixed >> 30) * _FIRST_FACTOR
    mixed = (mixed ^ mixed >> 27) * _SECOND_FACTOR
    noise: Array = ((mixed ^ mixed >> 31) >> 11).astype(np.int64) * 2.0**-53
    return noise


class Rows(NamedTuple):
    """Rows are the arguments of `ArrayBot.act`."""

    observations: Array
    masks: Array
    noise: Array

    def pack(self) -> bytes:
        parts = self.noise, self.observations, self.masks
        return b"".join(np.ascontiguousarray(part).data for part in parts)

    @classmethod
    def unpack(cls, data: bytes, encoding: Encoding) -> Self:
        """Return the rows that `pack` encoded, as arrays that a bot may change."""
        size, actions, memory = encoding.size, len(encoding.actions), bytearray(data)
        rows = len(data) // (8 + 4 * size + actions)
        return cls(
            np.ndarray((rows, size), np.float32, memory, 8 * rows),
            np.ndarray((rows, actions), bool, memory, (8 + 4 * size) * rows),
            np.ndarray(rows, np.float64, memory),
        )
