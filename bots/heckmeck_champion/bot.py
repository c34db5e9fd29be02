from pathlib import Path
from typing import ClassVar

import numpy as np

import arena
from arena.games.heckmeck import Move, Rules, View, after, chance_to_reach, endings, solve_turn

from .network import Array, win_chances


class Champion(arena.Bot):
    """Play each turn exactly for the best chance to win the game, as learnt in self-play."""

    name = "champion"
    game = "heckmeck"
    networks: ClassVar[dict[int, list[Array]]] = {}
    solved = -1

    @classmethod
    def prepare(cls, rules: Rules, players: int) -> None:
        with np.load(Path(__file__).with_name("weights.npz")) as weights:
            cls.networks[players] = [weights[f"{players}_{i}"].astype(float) for i in range(3)]
        chance_to_reach(21)  # builds the solver's tables, once for all games

    def move(self, view: View) -> Move:
        if self.solved != view.turn:
            self.solved = view.turn
            ways = endings(view)
            positions = [after(view, way, self.rules) for way in ways]
            network = self.networks[len(view.stacks)]
            chances = win_chances(network, positions, [self.rules] * len(ways))[:, -1]
            # Rounded, so that the last bits of a machine's arithmetic decide nothing.
            self.turn = solve_turn(view, dict(zip(ways, chances.round(8).tolist())).__getitem__)
        return self.turn.best(view)


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Champion]
