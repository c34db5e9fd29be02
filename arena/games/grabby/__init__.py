"""Grabby for bot authors: the types that a bot sees, and the toolbox."""

from arena.games.grabby.encoding import encode
from arena.games.grabby.moves import Move
from arena.games.grabby.rules import Round, Rules, View
from arena.games.grabby.toolbox import playouts, simulate, sum_odds

__all__ = ["Move", "Round", "Rules", "View", "encode", "playouts", "simulate", "sum_odds"]
