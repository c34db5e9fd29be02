"""This package defines what a game is to Arena, and has a folder for each bundled game."""

from arena.games.aids import Aid
from arena.games.any_game import simulate
from arena.games.board import Board, BoardStep
from arena.games.interface import Encoding, Game, Judge, Piece, Row, Scene, Tell, Tree
from arena.games.simulation import Simulation
from arena.games.state import CHANCE, OVER, IllegalMoveError, Luck, State, Step, rank

__all__ = [
    "CHANCE",
    "OVER",
    "Aid",
    "Board",
    "BoardStep",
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
    "Tree",
    "rank",
    "simulate",
]
