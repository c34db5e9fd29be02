"""This module lists the games that come with Arena."""

from arena.games.grabby.game import Grabby
from arena.games.heckmeck.game import Heckmeck
from arena.games.interface import Game

GAMES: tuple[type[Game], ...] = (Heckmeck, Grabby)
