"""This module makes small networks, and trains them with Adam."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from arena.games.arrays import Array


class Adam:
    """An Adam holds a network's `layers` and trains them. Each layer's last row is its bias."""

    def __init__(self, sizes: Sequence[int], rng: np.random.Generator) -> None:
        self.layers: list[Array] = [
            (rng.standard_normal((inputs + 1, outputs)) / np.sqrt(inputs)).astype(np.float32)
            for inputs, outputs in pairwise(sizes)
        ]
        self._mean = [np.zeros_like(layer) for layer in self.layers]
        self._square = [np.full_like(layer, 1e-4) for layer in self.layers]

    def descend(self, inputs: Sequence[Array], error: Array, rate: float) -> None:
        """Take one step, given each layer's inputs and the gradient of the loss at the output."""
        for i in reversed(range(len(self.layers))):
            gradient = np.vstack([inputs[i].T @ error, error.sum(axis=0)])
            if i:
                error = (error @ self.layers[i][:-1].T) * (inputs[i] > 0)
            self.layers[i] -= self._change(i, gradient, rate)

    def _change(self, i: int, gradient: Array, rate: float) -> Array:
        gradient += 1e-12  # This keeps idle units' averages out of slow subnormal numbers.
        self._mean[i] += 0.1 * (gradient - self._mean[i])
        self._square[i] += 0.002 * (gradient * gradient - self._square[i])
        change: Array = rate * self._mean[i] / (np.sqrt(self._square[i]) + 1e-8)
        return change


class Soap(Adam):
    """SOAP is Adam along the principal axes of each layer's gradients (Vyas and others, 2024)."""

    def __init__(self, sizes: Sequence[int], rng: np.random.Generator) -> None:
        super().__init__(sizes, rng)
        self._spreads = [
            [np.zeros((n, n), np.float32) for n in layer.shape] for layer in self.layers
        ]
        self._axes = [[np.eye(n, dtype=np.float32) for n in layer.shape] for layer in self.layers]
        self._steps = [0] * len(self.layers)

    def _change(self, i: int, gradient: Array, rate: float) -> Array:
        steps = self._steps[i] = self._steps[i] + 1
        gradient += 1e-10
        for spread, side in zip(self._spreads[i], (gradient, gradient.T)):
            spread += 0.01 * (side @ side.T - spread)
        if steps % 40 == 1:
            self._axes[i] = [np.linalg.eigh(spread)[1] for spread in self._spreads[i]]
        left, right = self._axes[i]
        self._mean[i] += 0.07 * (gradient - self._mean[i])
        self._square[i] += max(0.02, 1 / steps) * (
            (left.T @ gradient @ right) ** 2 - self._square[i]
        )
        turned = left.T @ self._mean[i] @ right / (np.sqrt(self._square[i]) + 1e-7)
        change: Array = rate * left @ turned.clip(-1, 1) @ right.T
        return change
