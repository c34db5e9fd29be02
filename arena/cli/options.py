"""This module defines the options that several commands share."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.standings import formats
from arena.text import printable

if TYPE_CHECKING:
    from arena.config.yaml_tree import Node
    from arena.games import Game

PATH = click.Path(path_type=Path)


def _open_game(context: click.Context, option: click.Parameter, text: str | None) -> "Game | None":
    from arena.plugins.installed import open_game

    return open_game(text) if text else None


def _load_game_files(context: click.Context, option: click.Parameter, paths: list[Path]) -> None:
    for path in paths:
        from arena.plugins import game_files

        if not game_files.is_path(path.name):
            raise click.BadParameter("This takes a game's file, such as ./connect_four.py.")
        game_files.load(path)


def _read_pairs(context: click.Context, option: click.Parameter, pairs: Any) -> "Node | None":
    from arena.config.arguments import assignments

    return assignments(pairs) if pairs else None


# Each of these is a kind of option. A command calls it with a name or a help text.
pairs = partial(click.option, multiple=True, metavar="KEY=VALUE", callback=_read_pairs)
number = partial(click.option, type=click.IntRange(1))
flag = partial(click.option, is_flag=True)
out = partial(click.option, "--out", type=PATH, metavar="RUN")

run_folder = click.argument("run", type=PATH)
optional_game = partial(click.option, "--game", metavar="GAME", callback=_open_game)
game = optional_game(required=True, help="Name the game or its file. `arena games` lists them.")
game_files = click.option(
    "--game",
    type=PATH,
    multiple=True,
    metavar="FILE",
    expose_value=False,
    callback=_load_game_files,
    help="Take the game from this file, if it is not one that Arena has.",
)
openings = partial(
    click.option,
    "--openings",
    type=click.IntRange(0),
    metavar="N",
    help="Make the first N moves at random. Default: what the config or else the game says.",
)
sandbox = click.option(
    "--sandbox",
    type=click.Choice(["auto", "required", "off"], case_sensitive=False),
    help="With off, bots run unconfined. Default: what the config says, or else auto.",
)
rules = pairs("--rule", "rules", help="Change a rule.")
seed = click.option(
    "--seed",
    type=click.IntRange(0),
    help="The same seed gives the same games. Default: a new seed.",
)
workers = click.option(
    "--workers",
    type=click.IntRange(1, 1024),
    help="Play in this many processes. Default: one for each core.",
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
private = flag("--private", help="Show real names, ids, tracebacks and output.")
min_games = click.option(
    "--min-games",
    type=click.IntRange(0),
    help="A rating from fewer games is provisional. "
    "Default: 5 to 10, depending on how many games the others have played.",
)
_format = partial(click.option, "--format", "form", default="text")
form = _format(type=click.Choice(formats.NAMES, case_sensitive=False))
text_or_json = _format(type=click.Choice(["text", "json"], case_sensitive=False))


def config(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command --config, and --sandbox, which overrides the config's key of that name."""
    option = click.option("--config", type=PATH, help="Use this contest's rules, limits and bots.")
    return option(sandbox(command))


def say(lines: Iterable[str]) -> None:
    """Print lines on stderr, where everything goes that is not a result."""
    for line in lines:
        click.echo(printable(line), err=True)
