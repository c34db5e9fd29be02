"""Write a board-game bot and learn how good it is."""

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING

from arena.errors import ArenaError, InputError
from arena.plugins.bot import ArrayBot, Bot
from arena.plugins.hooks import hookimpl
from arena.version import __version__

if TYPE_CHECKING:
    from arena.api import (
        analyse,
        ask,
        compare,
        load_decisions,
        load_games,
        load_standings,
        play_game,
        run_config,
        tune,
    )

__all__ = [
    "ArenaError",
    "ArrayBot",
    "Bot",
    "InputError",
    "__version__",
    "analyse",
    "ask",
    "compare",
    "hookimpl",
    "load_decisions",
    "load_games",
    "load_standings",
    "play_game",
    "run_config",
    "tune",
]

if "ARENA_TOOLBOX" in os.environ:  # This process is a bot's program, or was started by a bot.
    import_module("arena.submissions.toolbox_guard").enforce_inherited()

if hasattr(sys.modules.get("gymnasium"), "register"):  # Gymnasium looks for no plug-ins itself.
    import_module("arena.environments.registration")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Every bot imports this module, and should not pay for the tournament machinery.
        if name in __all__:
            return getattr(import_module("arena.api"), name)
        raise AttributeError(f"module 'arena' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
