"""This package offers Grabby to bot authors: the types that a bot sees, and the toolbox."""

from typing import TYPE_CHECKING

from arena.games.grabby.encoding import encode
from arena.games.grabby.moves import Move
from arena.games.grabby.rules import Round, Rules, View
from arena.games.grabby.toolbox import playouts, simulate, sum_odds
from arena.games.grabby.views import make_view
from arena.games.lazy import import_on_first_use

if TYPE_CHECKING:
    from arena.games.grabby.engine.chances import (
        equilibrium,
        equilibrium_many,
        likelihoods,
        likelihoods_many,
        move_chances,
    )

import_on_first_use(
    __name__,
    {
        ".engine.chances": [
            "equilibrium",
            "equilibrium_many",
            "likelihoods",
            "likelihoods_many",
            "move_chances",
        ]
    },
)

__all__ = [
    "Move",
    "Round",
    "Rules",
    "View",
    "encode",
    "equilibrium",
    "equilibrium_many",
    "likelihoods",
    "likelihoods_many",
    "make_view",
    "move_chances",
    "playouts",
    "simulate",
    "sum_odds",
]
