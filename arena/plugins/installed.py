"""This module finds the games, and the packages that register with the `arena` entry point."""

import contextlib
import importlib.util
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from arena.errors import InputError, nearest, suggestion
from arena.games import Game
from arena.games.bundled import GAMES
from arena.games.interning import interned
from arena.games.openspiel import PREFIX
from arena.plugins import game_files, hooks, openspiel_games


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


def games_in_use() -> Iterator[Game]:
    """Yield the games from files and from OpenSpiel that this process has learnt of."""
    for file in game_files.known():
        with contextlib.suppress(InputError):
            yield file.game
    yield from openspiel_games.in_use()


def all_games() -> Iterator[Game]:
    """Yield every game, but of OpenSpiel's only those in use.

    The bundled ones come first, so that finding one imports no package.
    """
    yield from _bundled_games()
    yield from games_in_use()
    yield from _installed_games()[0]


def _named(name: str, games: Iterable[Game]) -> Game | None:
    return next((g for g in games if name in map(str.casefold, (g.name, *g.aliases))), None)


def find_game(name: str) -> Game:
    """Return the game of this name, or raise InputError. The name may come from a stranger."""
    plain = name.strip().casefold()
    if game := _named(plain, _bundled_games()):
        return game
    if plain.startswith(PREFIX):
        return openspiel_games.find(plain)
    if file := game_files.file_of(plain):
        return file.game
    if problem := game_files.why_missing(name):
        raise InputError(problem)
    if game := _named(plain, all_games()):
        return game
    names = [known for game in all_games() for known in (game.name, *game.aliases)]
    hint = suggestion(name, names) + "".join(_installed_games()[1])
    if game_files.is_path(name):
        hint += " A bot gives its game's name, and not the file."
    elif openspiel_games.has(plain):
        hint = (
            f' Did you mean "{PREFIX}{plain}"? A game in a file needs `--game FILE.py` or a config.'
        )
    elif not nearest(name, names):
        hint += (
            " A game in a file needs `--game FILE.py` or a config, and `arena games` lists more."
        )
    raise InputError(f'no game is named "{name}".{hint}')


def open_game(name_or_path: str | os.PathLike[str]) -> Game:
    """Return the game that the user means. Unlike `find_game`, this runs a file that is named."""
    text = os.fspath(name_or_path)
    if game_files.is_path(text):
        return game_files.load(Path(text.strip()).expanduser()).game
    return find_game(text)


def is_from_openspiel(game: Game) -> bool:
    return game.name.startswith(PREFIX)
