"""This module offers bot authors what works for any game."""

import random
from typing import Any

from arena.games.interface import Game
from arena.games.simulation import Simulation


def simulate(
    game: Game | type[Game] | str, view: Any, rules: Any, rng: random.Random
) -> Simulation:
    """Return the game at this view, for a bot to copy and play forward.

    `game` may be a name, such as a bot's `self.game`. What the view hides is drawn from `rng`.
    """
    if isinstance(game, str):
        from arena.plugins.installed import find_game

        game = find_game(game)
    game = game() if isinstance(game, type) else game
    return Simulation(game.state_from_view(view, rules, rng), rng)
