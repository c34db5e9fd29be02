"""This module lists the games that come with Arena."""

from arena.games.aids import Toolbox, ToolboxLevel
from arena.games.grabby.game import Grabby
from arena.games.heckmeck.game import Heckmeck
from arena.games.interface import Game

GAMES: tuple[type[Game], ...] = (Heckmeck, Grabby)


def is_name_of_bundled_game(name: str) -> bool:
    return any(name.casefold() in (game.name, *game.aliases) for game in GAMES)


def toolbox_at(level: ToolboxLevel, *games: Game) -> Toolbox:
    """Return the toolbox of this level, for the bundled games and for these `games`."""
    aids = [aid for game in GAMES for aid in game.aids]
    aids += [aid for game in games for aid in game.aids]
    return Toolbox(level, tuple(dict.fromkeys(aids)))
