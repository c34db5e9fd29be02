"""This bot plays by a learnt policy, whose weights `train.py` writes."""

from pathlib import Path
from typing import ClassVar

import numpy as np

import arena
from arena.games import Encoding
from arena.games.heckmeck import Rules, View, encode

from .network import Array, activations


class Policy(arena.Bot):
    """Play the legal move that a small network likes best."""

    game = "heckmeck"
    layers: ClassVar[list[Array]]
    encoding: ClassVar[Encoding]

    @classmethod
    def prepare(cls, rules: Rules, players: int) -> None:
        with np.load(Path(__file__).with_name("weights.npz")) as weights:
            cls.layers = list(weights.values())
        cls.encoding = encode(players, rules)

    def move(self, view: View) -> str:
        (liking,) = activations(self.layers, np.array([self.encoding.observe(view)]))[-1]
        return max(view.moves, key=lambda move: liking[self.encoding.actions.index(move)])


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Policy]
