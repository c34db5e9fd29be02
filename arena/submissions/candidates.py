"""This module finds the classes that a file without a hook may mean as its bots."""

import contextlib
import dis
import inspect
import re
from collections.abc import Iterable, Sequence
from types import FunctionType, ModuleType
from typing import Any

from arena.errors import InputError, nearest
from arena.plugins.bot import ArrayBot, Bot, can_move, form_of
from arena.plugins.installed import find_game

_NAME_OF_A_BASE = re.compile(r"_|.*(Base|Abstract)(?![a-z])")


def _bots_among(values: Iterable[object]) -> list[type[Bot]]:
    # `isinstance` is avoided, because it would run the code of proxy objects.
    classes = (value for value in values if issubclass(type(value), type))
    bots = dict.fromkeys(c for c in classes if issubclass(c, Bot))  # type: ignore[arg-type]
    return [bot for bot in bots if bot not in (Bot, ArrayBot)]  # type: ignore[misc]


def _is_left_open(method: object) -> bool:
    """Return whether a method is there only for a subclass to replace."""
    if getattr(method, "__isabstractmethod__", False):
        return True
    if not inspect.isfunction(method):
        return False
    steps = [step for step in dis.get_instructions(method) if step.opname not in ("RESUME", "NOP")]
    does_nothing = all(step.argval is None for step in steps)
    return does_nothing or method.__code__.co_names == ("NotImplementedError",)


def _is_abstract(bot: type[Bot], subclasses: Sequence[type[Bot]]) -> bool:
    """Return whether a class is only a base for others, and cannot be meant to play itself."""
    if inspect.isabstract(bot):
        return True
    if not subclasses:
        return False
    replaced = {name for subclass in subclasses for name in vars(subclass)}
    methods = [inspect.getattr_static(bot, name, None) for name in replaced]
    asked = inspect.getattr_static(bot, form_of(bot).method, None)
    methods.append(getattr(asked, "__func__", asked))
    is_incomplete = not (getattr(bot, "game", "") and can_move(bot))
    is_incomplete = is_incomplete or any(map(_is_left_open, methods))
    return is_incomplete or bool(_NAME_OF_A_BASE.match(bot.__name__))


def misspelt_hook(entry: ModuleType) -> str:
    """Return the name of a function that was meant to be the hook, or else ""."""
    for name, value in vars(entry).items():
        is_function = inspect.isfunction(value) and name != "arena_games"
        if is_function and (hasattr(value, "arena_impl") or nearest(name, ["arena_bots"])):
            return name
    return ""


def named_in(function: object, entry: ModuleType) -> list[type[Bot]]:
    """Return the bot classes that a function of the entry file mentions."""
    names = function.__code__.co_names if inspect.isfunction(function) else ()
    return _bots_among(map(vars(entry).get, names))


def _is_defined_in(entry: ModuleType, value: object) -> bool:
    is_definition = issubclass(type(value), type | FunctionType)
    return is_definition and value.__module__ == entry.__name__


def _is_written_as_a_bot(value: object) -> bool:
    """Return whether a class has a method that Arena would call, with a telling parameter."""
    for name, parameter in (("move", "view"), ("move_many", "views"), ("act", "noise")):
        method = getattr(value, name, None)
        if inspect.isfunction(function := getattr(method, "__func__", method)):
            code = function.__code__
            if parameter in code.co_varnames[: code.co_argcount]:
                return True
    return False


def _without_base(entry: ModuleType, bots: Sequence[type[Bot]]) -> list[Any]:
    """Return the classes that are written as bots, but that forget to inherit from Bot."""
    return [
        value
        for value in vars(entry).values()
        if _is_defined_in(entry, value) and not any(value in bot.__mro__ for bot in bots)
        if _is_written_as_a_bot(value)
        if not bots or isinstance(getattr(value, "game", None), str)
    ]


def candidates(entry: ModuleType, siblings: Iterable[ModuleType]) -> list[type[Bot]]:
    """Return the bot classes that the entry file defines, without the abstract ones.

    Those that it imports from the submission's other modules, the `siblings`, are taken for
    opponents and bases, unless it defines none itself.
    """
    named = _bots_among(vars(entry).values())
    of_siblings = [
        bot
        for module in siblings
        for bot in _bots_among(vars(module).values())
        if bot.__module__ == module.__name__
    ]
    defined = [bot for bot in named if _is_defined_in(entry, bot)]
    bots = [*defined, *_without_base(entry, defined)]
    if not (bots or _is_defined_in(entry, vars(entry).get("move"))):
        bots = [bot for bot in named if bot in of_siblings] or of_siblings
    concrete = [
        bot
        for bot in bots
        if not _is_abstract(bot, [other for other in bots if bot in other.__mro__[1:]])
    ]
    return concrete or bots


def _game_of(bot: type[Bot]) -> str:
    game = getattr(bot, "game", "")
    with contextlib.suppress(InputError):
        return find_game(game).name if isinstance(game, str) and game else ""
    return ""


def rivals_among(bots: Sequence[type[Bot]]) -> list[type[Bot]]:
    """Return the bots that share their game with another. One without a game could play any."""
    games = [_game_of(bot) for bot in bots]
    if len(bots) > 1 and "" in games:
        return list(bots)
    return [bot for bot, game in zip(bots, games) if games.count(game) > 1]


def last_for_each_game(bots: Sequence[type[Bot]]) -> list[type[Bot]]:
    """Return the bots to propose for a hook. People tend to put their best work last."""
    by_game = {_game_of(bot): bot for bot in bots}
    return [bots[-1]] if "" in by_game else list(by_game.values())
