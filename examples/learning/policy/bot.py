"""A linear policy as an ordinary bot. `train.py` writes its weights."""

from pathlib import Path
from typing import Any, ClassVar

import numpy as np

import arena
from arena.games import Encoding
from arena.games.heckmeck import Rules, View, encode


class Policy(arena.Bot):
    """Play the legal move that a learnt linear policy likes best."""

    game = "heckmeck"
    weights: ClassVar[Any]
    encoding: ClassVar[Encoding]

    @classmethod
    def prepare(cls, rules: Rules, players: int) -> None:
        cls.weights = np.load(Path(__file__).with_name("weights.npy"))
        cls.encoding = encode(players, rules)

    def move(self, view: View) -> str:
        # The first 13 numbers are the dice and their total, at any number of players.
        liking = self.weights @ [*self.encoding.observe(view)[:13], 1]
        return max(view.moves, key=lambda move: liking[self.encoding.actions.index(move)])


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Policy]
