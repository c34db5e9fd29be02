"""This bot plays by a learnt policy, whose weights `train.py` writes."""

from pathlib import Path
from typing import ClassVar

import numpy as np

import arena
from arena.games.heckmeck import Rules

from .network import Array, best_actions


class Policy(arena.ArrayBot):
    """Play the legal move that a small network likes best."""

    game = "heckmeck"
    layers: ClassVar[list[Array]]

    @classmethod
    def prepare(cls, rules: Rules, players: int) -> None:
        with np.load(Path(__file__).with_name("weights.npz")) as weights:
            cls.layers = list(weights.values())

    def act(self, observations: Array, masks: Array, noise: Array) -> Array:
        return best_actions(self.layers, observations, masks)


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Policy]
