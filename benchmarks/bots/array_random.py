from itertools import pairwise

import numpy as np

import arena
from arena.games.arrays import Array


class ArrayRandom(arena.ArrayBot):
    """Choose evenly among the legal moves, as `random` does."""

    name = "array-random"
    game = "grabby"

    def act(self, observations: Array, masks: Array, noise: Array) -> Array:
        # With the games along the last axis, NumPy's loops are long and so quick.
        legal_so_far = masks.T.astype(np.int8, order="C")
        for earlier, later in pairwise(legal_so_far):
            later += earlier
        nth = (noise * legal_so_far[-1]).astype(np.int8)
        actions: Array = (legal_so_far <= nth).sum(axis=0, dtype=np.int8)
        return actions
