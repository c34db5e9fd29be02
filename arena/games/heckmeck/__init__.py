"""Heckmeck for bot authors: the types that a bot sees, and the toolbox."""

from arena.games.heckmeck.dice import WORM, points, roll_odds
from arena.games.heckmeck.encoding import encode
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
    "playouts",
    "points",
    "roll_odds",
    "simulate",
    "solve_turn",
    "worms",
]
