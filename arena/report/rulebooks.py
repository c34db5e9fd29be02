"""This module explains a game's rules, under the options that a tournament has."""

import contextlib
import inspect
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import msgspec
from markupsafe import Markup

from arena.errors import ArenaError, InputError
from arena.games import Game
from arena.plugins.installed import find_game
from arena.report.boards import board_of
from arena.report.pages import templates
from arena.store.records import Tournament

_TEMPLATE = "rules.html"


class Option(NamedTuple):
    name: str
    value: str
    default: str


class Rulebook(NamedTuple):
    """A Rulebook holds a game's rules for one number of players and one set of options."""

    game: Game
    players: int
    rules: Any
    tournaments: dict[int, str]
    """These tournaments are played so. Their names are listed by their numbers, from 1."""

    @classmethod
    def by_default(cls, game: Game) -> "Rulebook":
        return cls(game, game.players[0], game.Rules(), {})

    @property
    def first(self) -> int | None:
        """This is the number of the first tournament that is played so."""
        return min(self.tournaments, default=None)

    def explanation(self) -> Markup:
        """Return the HTML of the board's `rules.html`, or else of the game's docstring."""
        folder = board_of(self.game).folder
        if not (folder / _TEMPLATE).is_file():
            paragraphs = inspect.cleandoc(type(self.game).__doc__ or "").split("\n\n")
            return Markup().join(Markup("<p>%s</p>") % text for text in paragraphs if text)
        try:
            template = _templates_in(folder).get_template(_TEMPLATE)
            return Markup(template.render(rules=self.rules, players=self.players))
        except jinja2.TemplateError as error:
            raise ArenaError(f"{folder / _TEMPLATE}: cannot be shown: {error}") from None

    def options(self) -> list[Option]:
        """Return the options as a config spells them."""
        values, defaults = map(msgspec.to_builtins, (self.rules, self.game.Rules()))
        return [Option(name, _spelled(values[name]), _spelled(defaults[name])) for name in values]


def _spelled(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value, enc_hook=str).decode()


@cache
def _templates_in(folder: Path) -> jinja2.Environment:
    return templates().overlay(loader=jinja2.FileSystemLoader(folder))


def rulebooks(tournaments: Sequence[Tournament]) -> list[Rulebook]:
    """Return the different rules of these tournaments, except those that are not installed."""
    books: list[Rulebook] = []
    for number, tournament in enumerate(tournaments, 1):
        with contextlib.suppress(InputError, msgspec.ValidationError):
            game = find_game(tournament.game)
            book = Rulebook(
                game, tournament.players, msgspec.convert(tournament.rules, game.Rules), {}
            )
            if alike := [other for other in books if other[:3] == book[:3]]:
                book = alike[0]
            else:
                books.append(book)
            book.tournaments[number] = tournament.name
    return books
