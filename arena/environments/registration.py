"""Importing this module tells Gymnasium the IDs of the bundled games. It loads no environment."""

import gymnasium

from arena.games.bundled import GAMES


def id_of(game: str) -> str:
    return f"arena/{game.title()}-v0"


for _game in GAMES:
    gymnasium.register(
        id_of(_game.name),
        entry_point="arena.gymnasium:env",
        vector_entry_point="arena.gymnasium:_registered_vector_env",
        kwargs={"game": _game.name},
    )
