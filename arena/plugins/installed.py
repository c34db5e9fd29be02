"""This module finds the games, and the packages that register with the `arena` entry point."""

import importlib.util
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from arena.errors import InputError, suggestion
from arena.games import Game
from arena.games.bundled import GAMES
from arena.games.interning import interned
from arena.plugins import hooks


class EntryPoint(NamedTuple):
    name: str
    target: str
    """This names the module that has the hooks."""
    path: Path | None


@cache
def entry_points() -> tuple[EntryPoint, ...]:
    """Return the `arena` entry points of the installed packages, without importing any of them."""
    from importlib import metadata

    found = {}
    for point in sorted(metadata.entry_points(group="arena"), key=lambda point: point.name):
        found[point.value] = EntryPoint(point.name, point.value, package_path(point.value))
    return tuple(found.values())


def package_path(entry_point: str) -> Path | None:
    """Return the folder or file of an entry point's top-level package."""
    spec = importlib.util.find_spec(re.split(r"[.:\s]", entry_point)[0])
    place = spec and next(iter(spec.submodule_search_locations or ()), spec.origin)
    return Path(place).resolve() if place else None


@interned
def _bundled_games() -> tuple[Game, ...]:
    return tuple(game() for game in GAMES)


def is_bundled(game: Game) -> bool:
    return game in _bundled_games()


@cache
def _installed_games() -> tuple[list[Game], list[str]]:
    games: list[Game] = []
    problems = []
    for point in entry_points():
        try:
            for answer in hooks.call(resolve_name(point.target), "arena_games") or ():
                games += (game if isinstance(game, Game) else game() for game in answer)
        except (Exception, SystemExit) as error:
            problems.append(f' The package behind "{point.name}" failed to load: {error!r}.')
    return games, problems


def all_games() -> Iterator[Game]:
    """Yield every game. The bundled ones come first, so that finding one imports no package."""
    yield from _bundled_games()
    yield from _installed_games()[0]


def find_game(name: str) -> Game:
    for game in all_games():
        if name.strip().casefold() in (known.casefold() for known in (game.name, *game.aliases)):
            return game
    names = [known for game in all_games() for known in (game.name, *game.aliases)]
    raise InputError(
        f'no game is named "{name}".{suggestion(name, names)}{"".join(_installed_games()[1])}'
    )
