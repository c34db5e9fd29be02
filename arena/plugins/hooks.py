"""This module defines the hooks through which bots and games reach Arena."""

from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

import pluggy

from arena.games import Game
from arena.plugins.bot import Bot

hookspec = pluggy.HookspecMarker("arena")
hookimpl = pluggy.HookimplMarker("arena")


class Hooks:
    @hookspec
    def arena_bots(self) -> Iterable[type[Bot]]:
        """Return the plugin's bots: subclasses of `arena.Bot`, not instances.

        Write the function in a submission's file (in a folder, `bot.py`), or in the module that
        a package's `arena` entry point names, and mark it with `@arena.hookimpl`. A
        submission that defines only one bot for each game can do without it.
        """
        raise NotImplementedError

    @hookspec
    def arena_games(self) -> Iterable[type[Game]]:
        """Return the plugin's games: subclasses of `arena.games.Game`.

        Only installed packages are asked, because a game runs unsandboxed and sees the deals.
        """
        raise NotImplementedError


def bots_plugin(bots: Callable[[], object] | list[type[Bot]]) -> object:
    """Return a plugin whose `arena_bots` gives these bots, or calls this unmarked function."""
    plugin = ModuleType("bots")
    vars(plugin)["arena_bots"] = hookimpl(lambda: bots() if callable(bots) else bots)
    return plugin


def call(plugin: object, hook: str) -> list[Any] | None:
    """Return the plugin's answers to a hook, or None if it does not implement the hook."""
    manager = pluggy.PluginManager("arena")
    manager.add_hookspecs(Hooks)
    manager.register(plugin)
    caller = getattr(manager.hook, hook)
    return list(caller()) if caller.get_hookimpls() else None
