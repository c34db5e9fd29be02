"""A starter is a bot that already plays, for its author to improve."""

import inspect
import json
import keyword
import re
import sys
from pathlib import Path

from arena.authoring.data_types import GameTypes
from arena.authoring.languages import LANGUAGES
from arena.authoring.templating import fill, templates_in
from arena.games import Game
from arena.plugins.game_files import file_of
from arena.plugins.installed import all_games, is_from_openspiel


def _public_module(kind: type) -> str:
    """Return the module with the shortest name that offers the class, or "" if none does."""
    parts = kind.__module__.split(".")
    paths = (".".join(parts[:length]) for length in range(1, len(parts) + 1))
    offering = (p for p in paths if getattr(sys.modules.get(p), kind.__name__, None) is kind)
    return next(offering, "")


def bot_values(name: str, game: Game) -> dict[str, object]:
    """Return what the templates of a Python bot need."""
    title = "".join(word[:1].upper() + word[1:] for word in re.split(r"[-_]", name))
    title = "".join(letter for letter in title if f"_{letter}".isidentifier())
    usable = title.isidentifier() and not keyword.iskeyword(title) and title != game.View.__name__
    # A bot cannot import a game's file, and need not wait for OpenSpiel's registrations.
    is_private = bool(file_of(game.name)) or is_from_openspiel(game)
    return {
        "name": name,
        "title": title if usable else f"Bot{title}",
        "game": game,
        "view_module": "" if is_private else _public_module(game.View),
    }


def python_starter(name: str, game: Game) -> str:
    return fill("bot.py", **bot_values(name, game))


def notebook_starter(name: str, game: Game) -> str:
    """Return a Jupyter notebook with the Python starter, and a cell that plays a game with it."""
    values = bot_values(name, game)
    cells = [
        ("markdown", fill("notebook/introduction.md", **values)),
        ("code", python_starter(name, game)),
        ("code", fill("notebook/trial.py", **values)),
    ]
    notebook = {
        "cells": [
            {"cell_type": kind, "id": f"cell-{number}", "metadata": {}, "source": text.strip()}
            | ({"execution_count": None, "outputs": []} if kind == "code" else {})
            for number, (kind, text) in enumerate(cells)
        ],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1)


def _starter_play(game: Game, suffix: str) -> str:
    """Return the body of the function to edit, or "" if the game has none in this language."""
    file = Path(inspect.getfile(type(game))).with_name("starter") / f"move{suffix.lower()}"
    return file.read_text(encoding="utf-8").strip() if file.is_file() else ""


def starter_files(name: str, game: Game, language_name: str) -> dict[str, str]:
    """Return by name the text of each file in a starter's folder. The file to edit is the first."""
    language = LANGUAGES[language_name]
    if not language.command:
        return {language.file_to_edit: python_starter(name, game)}
    values = {
        "types": list(GameTypes(game).compound.values()),
        "one_game": f"{next(iter(game.baselines), 'random')}-{game.players[0]}-0",
        "play": _starter_play(game, Path(language.file_to_edit).suffix),
    }
    files = dict.fromkeys([language.file_to_edit, *templates_in(language_name)])
    return {
        **{file: fill(f"{language_name}/{file}", **values) for file in files},
        "bot.yaml": fill("bot.yaml", name=name, game=game, language=language),
    }


def every_starter() -> list[dict[str, str]]:
    """Return the files that `arena new` writes, for each game in each language."""
    return [starter_files("starter", game, name) for game in all_games() for name in LANGUAGES]
