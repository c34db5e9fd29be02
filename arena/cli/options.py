"""This module defines the options that several commands share."""

from collections.abc import Iterable
from pathlib import Path

import click

from arena.standings import formats
from arena.text import printable

PATH = click.Path(path_type=Path)

run_folder = click.argument("run", type=PATH)
game = click.option(
    "--game", required=True, metavar="GAME", help="Name the game. `arena bots` lists them."
)
config = click.option("--config", type=PATH, help="Use this contest's rules, limits and bots.")
sandbox = click.option(
    "--sandbox",
    type=click.Choice(["auto", "required", "off"], case_sensitive=False),
    help="With off, bots run unconfined. Default: what the config says, or else auto.",
)
rule = click.option("--rule", "rules", multiple=True, metavar="KEY=VALUE", help="Change a rule.")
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
min_games = click.option(
    "--min-games",
    type=click.IntRange(0),
    help="A rating from fewer games is provisional. "
    "Default: 5 to 10, depending on how many games the others have played.",
)
form = click.option(
    "--format", "form", type=click.Choice(formats.NAMES, case_sensitive=False), default="text"
)
text_or_json = click.option(
    "--format", "form", type=click.Choice(["text", "json"], case_sensitive=False), default="text"
)


def say(lines: Iterable[str]) -> None:
    """Print lines on stderr, where everything goes that is not a result."""
    for line in lines:
        click.echo(printable(line), err=True)
