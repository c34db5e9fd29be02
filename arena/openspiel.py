"""This module joins Arena and OpenSpiel. It needs the extra `openspiel`.

Importing it registers the games "arena_heckmeck" and "arena_grabby" with OpenSpiel.
"""

from typing import Any

from arena.plugins.openspiel_games import EXTRA

try:
    from arena.environments.for_openspiel import register_bundled_games
    from arena.games.openspiel.state import View, real_state
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"arena.openspiel needs {EXTRA}", name=error.name) from None

__all__ = ["View", "state"]


def state(view: View) -> Any:
    """Return the `pyspiel` state of a view, as a copy that you may play on.

    Raise ValueError if the game has secrets, since its state would give them away.
    """
    return real_state(view)


register_bundled_games()
