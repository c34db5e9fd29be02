"""Heckmeck for bot authors: the types that a bot sees, and the toolbox."""

from arena.games.heckmeck.dice import WORM, points, roll_odds
from arena.games.heckmeck.encoding import encode
from arena.games.heckmeck.engine.chances import move_chances, solve_to_win, win_chances
from arena.games.heckmeck.moves import Move
from arena.games.heckmeck.rules import Rules, View, worms
from arena.games.heckmeck.toolbox import (
    Ending,
    Position,
    Turn,
    after,
    bust_chance,
    chance_to_reach,
    endings,
    playouts,
    simulate,
    solve_turn,
)
from arena.games.heckmeck.views import make_view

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
    "solve_to_win",
    "solve_turn",
    "win_chances",
    "worms",
]
