"""What a game is to Arena. Each bundled game has a folder here."""

from arena.games.interface import (
    CHANCE,
    OVER,
    Encoding,
    Game,
    IllegalMoveError,
    Luck,
    Piece,
    Row,
    Scene,
    State,
    Step,
    rank,
)
from arena.games.judge import Judge, Tell
from arena.games.simulation import Simulation

__all__ = [
    "CHANCE",
    "OVER",
    "Encoding",
    "Game",
    "IllegalMoveError",
    "Judge",
    "Luck",
    "Piece",
    "Row",
    "Scene",
    "Simulation",
    "State",
    "Step",
    "Tell",
    "rank",
]
