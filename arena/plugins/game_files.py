"""This module keeps the games that come as single files, which are the organiser's own code.

A process knows a file by its game's name. It learns of one from a config or a command line, from
another process, or from a run whose hash the file still has. No name ever leads to a path by
itself, so a submission cannot have a file loaded.
"""

import hashlib
import inspect
import linecache
import re
import sys
import traceback
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

from arena.errors import InputError
from arena.games import Game
from arena.games.bundled import is_name_of_bundled_game
from arena.games.interning import interned
from arena.games.trial_games import FlawError, try_out
from arena.text import read_text

MOST_MEGABYTES = 4


@dataclass(frozen=True)
class GameFile:
    """A GameFile is a game's source. Sending it to another process makes it known there."""

    name: str
    path: str
    source: str = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return _digest(self.source)

    @property
    def module(self) -> ModuleType:
        return _run(self.path, self.source)

    @property
    def game(self) -> Game:
        return _game_in(self.path, self.source)

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self.name, self.path, self.source)


_given: dict[str, GameFile] = {}
"""The user has named these files, so they hold whatever a run remembers."""
_recalled: dict[str, GameFile | str] = {}
"""The run that was read last has these files. A text says why one could not be loaded."""


def _digest(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()


def _received(name: str, path: str, source: str) -> GameFile:
    file = GameFile(name, path, source)
    if _given.get(name) != file:
        _given[name] = file
    return file


def is_path(text: str) -> bool:
    return text.strip().lower().endswith(".py")


def blame(error: BaseException, paths: set[str] | None = None) -> str | None:
    """Return an error as a message, if it arose in a game's file."""
    paths = paths or {file.path for file in known()}
    if isinstance(error, SyntaxError) and error.filename in paths:
        return f"{error.filename}:{error.lineno}: {error.msg}"
    frames = [at for at in traceback.extract_tb(error.__traceback__) if at.filename in paths]
    if not frames:
        return None
    place, cause = frames[-1], f"{type(error).__name__}: {error}"
    return f"{place.filename}:{place.lineno}: the game has failed with {cause}\n    {place.line}"


@interned
def _run(path: str, source: str) -> ModuleType:
    module = ModuleType(f"arena_game_{_digest(source)[:12]}")
    module.__file__, sys.modules[module.__name__] = path, module
    # Tracebacks and docstrings must come from this text, whatever has become of the file.
    linecache.cache[path] = len(source), None, source.splitlines(keepends=True), path
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(blame(error, {path}) or f"{path}: {error}") from None
    return module


def _flaw(kind: type[Game]) -> str | None:
    """Return what keeps a class from being a game, as the end of a sentence."""
    name, players, view = (getattr(kind, key, None) for key in ("name", "players", "View"))
    if inspect.isabstract(kind):
        return "needs the method `start`, which returns a new game's state"
    if not (isinstance(name, str) and re.fullmatch(r"[^\W_][\w -]{0,59}", name)):
        return 'needs a name of letters, digits, - and _, as in name = "connect_four"'
    if is_name_of_bundled_game(name):
        return f'is named "{name}", like one of Arena\'s own games. Choose another name'
    if not (isinstance(players, range) and players and 2 <= players[0] <= players[-1] <= 64):
        return "needs a range of players from 2 to 64. For two, write players = range(2, 3)"
    if not {"seat", "moves"} <= set(getattr(view, "__struct_fields__", ())):
        return "needs `View`: a frozen msgspec.Struct, whose fields include `seat` and `moves`"
    is_struct = isinstance(kind.Rules, type) and issubclass(kind.Rules, msgspec.Struct)
    if not is_struct or any(option.required for option in msgspec.structs.fields(kind.Rules)):
        return "needs as `Rules` a frozen msgspec.Struct in which every field has a default"
    return None


@interned
def _game_in(path: str, source: str) -> Game:
    module = _run(path, source)
    classes = dict.fromkeys(value for value in vars(module).values() if isinstance(value, type))
    own = [one for one in classes if issubclass(one, Game) and one.__module__ == module.__name__]
    games = [one for one in own if not any(one in other.__mro__[1:] for other in own)]
    if len(games) != 1:
        found = " and ".join(one.__name__ for one in games) or "none"
        raise InputError(f"{path}: must define one subclass of arena.games.Game, but has {found}.")
    if flaw := _flaw(games[0]):
        raise InputError(f"{path}: the class {games[0].__name__} {flaw}.")
    return games[0]()


@interned
def _tried(path: str, source: str) -> Game:
    game = _game_in(path, source)
    try:
        try_out(game)
    except FlawError as flaw:
        raise InputError(f"{path}: the game {flaw}.") from None
    except Exception as error:
        words = f"{path}: the game has failed with {type(error).__name__}: {error}"
        raise InputError(blame(error, {path}) or words) from None
    return game


def load(path: Path) -> GameFile:
    """Run a file that the user has named, and make its game known, or raise InputError."""
    source, place = read_text(path, megabytes=MOST_MEGABYTES), str(path.resolve())
    return _received(_tried(place, source).name, place, source)


def recall(name: str, path: str, digest: str) -> None:
    """Make a run's game known, if its file is unchanged. The file runs only once it is needed."""
    if (file := _recalled.get(name)) and isinstance(file, GameFile) and file.digest == digest:
        return
    try:
        source = read_text(Path(path), megabytes=MOST_MEGABYTES) if Path(path).is_file() else None
    except (InputError, OSError):
        source = None
    if source is not None and _digest(source) == digest:
        _recalled[name] = GameFile(name, path, source)
    else:
        _recalled[name] = (
            f"The run's game {name} came from {path}, which "
            f"{'is not there' if source is None else 'has changed since'}. To see the moves, "
            "name a file that you trust with --game FILE."
        )


def known() -> tuple[GameFile, ...]:
    return tuple(file for file in (_recalled | _given).values() if isinstance(file, GameFile))


def file_of(name: str) -> GameFile | None:
    return next((file for file in known() if file.name.casefold() == name.casefold()), None)


def why_missing(name: str) -> str | None:
    """Return why a run's game could not be loaded, if that is so."""
    problem = (_recalled | _given).get(name)
    return problem if isinstance(problem, str) else None
