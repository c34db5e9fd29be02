"""This module says which of OpenSpiel's games Arena can play, and makes a Game of each."""

from functools import cache
from importlib import metadata
from typing import Any

import msgspec
import pyspiel

from arena.games.openspiel import PREFIX
from arena.games.openspiel.game import PLAYERS_PARAMETERS, SpielGame, SpielGameInTheOpen
from arena.games.openspiel.state import has_secrets

_Kind = pyspiel.GameType
MOST_OPENINGS, MOVES_FOR_AN_OPENING = 4, 8
"""A game gets one random move for every so many that it can have, and at least one."""


class UnplayableError(ValueError):
    """Arena cannot play one of OpenSpiel's games. The message completes "it ..."."""


def version() -> str:
    return f"open-spiel {metadata.version('open-spiel')}"


@cache
def kinds() -> dict[str, Any]:
    """Return the types of the games that OpenSpiel has in every process, by their names."""
    registered = sorted(pyspiel.registered_games(), key=lambda kind: kind.short_name)
    added_by_an_import = "python_", "arena_", "chat_game"
    return {k.short_name: k for k in registered if not k.short_name.startswith(added_by_an_import)}


def _checked(name: str) -> Any:
    """Return the game with its usual parameters. Raise UnplayableError if it is no contest."""
    if not kinds()[name].default_loadable:
        raise UnplayableError("needs another game or a file to load")
    game = pyspiel.load_game(name)
    kind = game.get_type()
    if kind.dynamics == _Kind.Dynamics.MEAN_FIELD:
        raise UnplayableError("is a mean-field game, which has no single opponents")
    if game.num_players() < 2:
        raise UnplayableError("is for one player")
    if kind.utility == _Kind.Utility.IDENTICAL:
        raise UnplayableError("is cooperative, so all players get the same score")
    if kind.chance_mode == _Kind.ChanceMode.SAMPLED_STOCHASTIC:
        raise UnplayableError("does not list its chance outcomes, so no deal could be repeated")
    return game


def _rules(defaults: dict[str, Any]) -> type[msgspec.Struct]:
    """Return a struct of the parameters. The number of players is None unless a config gives it."""
    fields: list[Any] = []
    for key, default in defaults.items():
        kind, default = (
            (int | None, None) if key in PLAYERS_PARAMETERS else (type(default), default)
        )
        name = key if key.isidentifier() else f"rule_{key}"
        fields.append((name, kind, msgspec.field(default=default, name=key)))
    return msgspec.defstruct("Rules", fields, frozen=True, module=__name__)


def make_game(name: str) -> SpielGame:
    """Return the game of one of the `kinds`. Raise UnplayableError if Arena cannot play it."""
    game, kind = _checked(name), kinds()[name]
    defaults = kind.parameter_specification
    players = range(game.num_players(), game.num_players() + 1)
    if not defaults.keys().isdisjoint(PLAYERS_PARAMETERS):
        players = range(max(2, kind.min_num_players), kind.max_num_players + 1)
    is_open = not has_secrets(game.get_type())
    repeats = is_open and game.get_type().chance_mode == _Kind.ChanceMode.DETERMINISTIC
    openings = min(MOST_OPENINGS, max(1, game.max_game_length() // MOVES_FOR_AN_OPENING))
    attributes = {
        "__doc__": f"OpenSpiel calls this game {kind.long_name}, and its manual has the rules.",
        "__module__": __name__,
        "name": PREFIX + name,
        "players": players,
        "openings": openings if repeats else 0,
        "defaults": defaults,
        "Rules": _rules(defaults),
    }
    made: SpielGame = type(name, (SpielGameInTheOpen if is_open else SpielGame,), attributes)()
    return made
