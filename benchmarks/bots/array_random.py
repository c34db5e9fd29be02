import numpy as np

import arena
from arena.games.arrays import Array


class ArrayRandom(arena.ArrayBot):
    """Choose evenly among the legal moves, as `random` does."""

    name = "array-random"
    game = "grabby"

    def act(self, observations: Array, masks: Array, noise: Array) -> Array:
        legal_so_far = masks.T.cumsum(axis=0, dtype=np.int8)
        actions: Array = (legal_so_far <= (noise * legal_so_far[-1]).astype(np.int8)).sum(axis=0)
        return actions
