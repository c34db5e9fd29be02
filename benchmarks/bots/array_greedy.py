import numpy as np

import arena
from arena.games.arrays import Array

POINTS = np.array([1, 2, 3, 4, 5, 5], np.int16)[:, None]
ROLL, STOP, STEAL = range(3)


class ArrayGreedy(arena.ArrayBot):
    """Make the moves of `greedy`, for all games at once."""

    name = "array-greedy"
    game = "heckmeck"

    def act(self, observations: Array, masks: Array, noise: Array) -> Array:
        # With the games along the last axis, NumPy's loops are long and so quick.
        legal = np.ascontiguousarray(masks.T).reshape(6, 3, -1)
        rolled = (observations[:, 6:12].T * 8).astype(np.int16, order="C")
        total = (observations[:, 12] * 40).round()
        lowest_tile = 21 + observations[:, 13:29].argmax(axis=1)

        gains = rolled * POINTS * legal[:, STOP]
        best = (gains * 8 + np.arange(6, dtype=np.int16)[:, None]).max(axis=0)
        wants_worm = legal[5, STOP] & (rolled.sum(axis=0) < 6)
        face, gain = np.where(wants_worm, 5, best & 7), np.where(wants_worm, gains[5], best >> 3)
        has_worm = (face == 5) | (observations[:, 5] > 0)
        may_roll = legal[face, ROLL, np.arange(len(face))]
        stops = ~may_roll | has_worm & (total + gain >= lowest_tile)
        actions: Array = 3 * face + stops
        steals = np.flatnonzero(legal[:, STEAL].any(axis=0))
        actions[steals] = 3 * legal[:, STEAL, steals].argmax(axis=0) + STEAL
        return actions
