"""This module loads and runs the small neural networks of the games' engines."""

from pathlib import Path

import numpy as np

from arena.games.arrays import Array

Layers = list[Array]
"""A network is a list of matrices with rectifiers between them. The last row of each is a bias."""


def load_layers(path: Path, name: str, precision: type = float) -> Layers:
    """Read the three layers that an .npz file holds as NAME_0, NAME_1 and NAME_2."""
    with np.load(path) as file:
        return [file[f"{name}_{depth}"].astype(precision) for depth in range(3)]


def activations(layers: Layers, rows: Array) -> list[Array]:
    """Run a network on `rows`. Return the input of every layer, followed by the output."""
    found = [rows]
    for layer in layers:
        out = found[-1] @ layer[:-1]
        out += layer[-1]
        found.append(out if layer is layers[-1] else np.maximum(out, 0, out=out))
    return found
