"""Options that several commands share."""

from collections.abc import Iterable
from pathlib import Path

import click

from arena.standings import formats
from arena.text import printable

PATH = click.Path(path_type=Path)

run_folder = click.argument("run", type=PATH)
game = click.option("--game", required=True, metavar="GAME", help="`arena bots` shows the games.")
config = click.option("--config", type=PATH, help="Use this contest's rules, limits and bots.")
sandbox = click.option(
    "--sandbox",
    type=click.Choice(["auto", "required", "off"], case_sensitive=False),
    help="With off, bots run unconfined. Default: the config's, or auto.",
)
rule = click.option("--rule", "rules", multiple=True, metavar="KEY=VALUE", help="Change a rule.")
seed = click.option("--seed", type=click.IntRange(0), help="Default: a new one each time.")
workers = click.option(
    "--workers", type=click.IntRange(1, 1024), help="Default: the cores this process may use."
)
min_games = click.option(
    "--min-games",
    type=click.IntRange(0),
    help="With fewer, a rating is provisional. Default: 5 to 10, by how many the others have.",
)
form = click.option(
    "--format", "form", type=click.Choice(formats.NAMES, case_sensitive=False), default="text"
)
text_or_json = click.option(
    "--format", "form", type=click.Choice(["text", "json"], case_sensitive=False), default="text"
)


def say(lines: Iterable[str]) -> None:
    """On stderr, which is for all that is not a result."""
    for line in lines:
        click.echo(printable(line), err=True)
