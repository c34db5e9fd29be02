"""This package offers Heckmeck to bot authors: the types that a bot sees, and the toolbox."""

from typing import TYPE_CHECKING

from arena.games.heckmeck.dice import WORM, points, roll_odds
from arena.games.heckmeck.encoding import encode
from arena.games.heckmeck.moves import Move
from arena.games.heckmeck.rules import Rules, View, worms
from arena.games.heckmeck.toolbox import (
    Ending,
    Position,
    after,
    bust_chance,
    endings,
    playouts,
    simulate,
)
from arena.games.heckmeck.views import make_view
from arena.games.lazy import import_on_first_use

if TYPE_CHECKING:
    from arena.games.heckmeck.engine.chances import (
        move_chances,
        solve_many_to_win,
        solve_to_win,
        win_chances,
    )
    from arena.games.heckmeck.solver.turn import Turn, chance_to_reach, solve_turn

import_on_first_use(
    __name__,
    {
        ".engine.chances": ["move_chances", "solve_many_to_win", "solve_to_win", "win_chances"],
        ".solver.turn": ["Turn", "chance_to_reach", "solve_turn"],
    },
)

__all__ = [
    "WORM",
    "Ending",
    "Move",
    "Position",
    "Rules",
    "Turn",
    "View",
    "after",
    "bust_chance",
    "chance_to_reach",
    "encode",
    "endings",
    "make_view",
    "move_chances",
    "playouts",
    "points",
    "roll_odds",
    "simulate",
    "solve_many_to_win",
    "solve_to_win",
    "solve_turn",
    "win_chances",
    "worms",
]
