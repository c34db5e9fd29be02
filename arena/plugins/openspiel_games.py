"""This module finds OpenSpiel's games by name. It imports OpenSpiel only when one is wanted."""

import contextlib
from collections.abc import Iterator
from importlib.util import find_spec

from arena.errors import InputError, did_you_mean
from arena.games import Game
from arena.games.openspiel import PREFIX

EXTRA = 'the extra openspiel. In a clone of Arena, run: pip install ".[openspiel]"'
_made: dict[str, Game] = {}


def is_installed() -> bool:
    return find_spec("pyspiel") is not None


def in_use() -> list[Game]:
    """Return the games that this process has asked for."""
    return list(_made.values())


def find(name: str) -> Game:
    """Return the game whose name begins with PREFIX. Raise InputError if it cannot be played."""
    if name in _made:
        return _made[name]
    if not is_installed():
        raise InputError(f"{name} needs {EXTRA}")
    from arena.games.openspiel import catalogue

    short_name, bracket, _ = name.removeprefix(PREFIX).partition("(")
    if bracket:
        raise InputError(f'write "{PREFIX}{short_name}", and give its parameters as `rules`.')
    if short_name not in catalogue.kinds():
        hint = did_you_mean(name, (PREFIX + known for known in catalogue.kinds()))
        raise InputError(f'no game is named "{name}".{hint} `arena games` lists them all.')
    try:
        return _made.setdefault(name, catalogue.make_game(short_name))
    except catalogue.UnplayableError as error:
        raise InputError(f"Arena cannot play {name}, because it {error}.") from None


def has(short_name: str) -> bool:
    if not is_installed():
        return False
    from arena.games.openspiel import catalogue

    return short_name in catalogue.kinds()


def playable() -> Iterator[Game]:
    """Yield every game that can be played, or none if OpenSpiel is not installed."""
    if is_installed():
        from arena.games.openspiel import catalogue

        for name in catalogue.kinds():
            with contextlib.suppress(InputError):
                yield find(PREFIX + name)


def version() -> str:
    from arena.games.openspiel import catalogue

    return catalogue.version()
