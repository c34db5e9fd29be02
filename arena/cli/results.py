"""These commands read results: standings, export, report and rate."""

import contextlib
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from arena.cli import options
from arena.errors import InputError
from arena.standings import formats

if TYPE_CHECKING:
    from arena.standings.lines import Standings

_columns = partial(click.option, multiple=True, metavar="NAME")
_nash = options.flag("--nash", help="Add ratings that copies of a bot cannot move.")


def _print_standings(rated: "Standings", nash: bool, form: str) -> None:
    if nash:
        from arena.standings.nash import add_nash

        add_nash(rated)
    click.echo(formats.named(form).standings(rated))


@click.command()
@options.run_folder
@click.option("--against", type=options.PATH, metavar="RUN0", help="Show changes since this run.")
@_nash
@options.min_games
@options.game_files
@options.form
def standings(
    run: Path, against: Path | None, nash: bool, min_games: int | None, form: str
) -> None:
    """Print a run's ratings. It may still be playing.

    \b
    Example:
      arena standings results/cup --against results/last-week
    """
    from arena.standings import tally
    from arena.store.reader import reading

    with reading(run) as now, reading(against) if against else contextlib.nullcontext() as then:
        rated = tally.Tallies(now, then, min_games).standings()
        options.say(now.missing_games())
    _print_standings(rated, nash, form)


@click.command()
@options.run_folder
@click.option("--tournament", metavar="NAME", help="Print only this tournament's games.")
@options.flag("--no-steps", help="Leave out the moves and rolls.")
@options.flag("--all", "every", help="Include outdated games, and give each game a permanent id.")
@options.game_files
def export(run: Path, tournament: str | None, no_steps: bool, every: bool) -> None:
    """Print the games that count, as JSON Lines.

    \b
    Example:
      arena export results/cup --no-steps > games.jsonl
    """
    from arena.store.reader import reading

    with reading(run, at_leisure=True) as stored:
        for selected in stored.every_setting(tournament) if every else stored.only(tournament):
            for game in selected.games():
                fields = game.exported(not no_steps)
                if every:
                    fields["permanent_id"] = game.permanent_id
                    fields["fingerprints"] = [entry.fingerprint for entry in game.entries]
                sys.stdout.buffer.write(msgspec.json.encode(fields) + b"\n")
    sys.stdout.flush()


@click.command()
@options.run_folder
@options.flag("--with-seed", help="Show the seed, which gives the dice away.")
@options.private
@options.min_games
@options.game_files
def report(run: Path, with_seed: bool, private: bool, min_games: int | None) -> None:
    """Write RUN/report.html, one file that works offline.

    Without options, the report holds nothing secret, so you can publish it.

    \b
    Example:
      arena report results/cup
    """
    from arena.report import html
    from arena.standings.tally import Tallies
    from arena.store.reader import reading

    with reading(run) as stored:
        if missing := stored.missing_games():  # The report would lose its replays.
            raise InputError("\n".join(missing))
        click.echo(html.write_report(Tallies(stored, min_games=min_games), with_seed, private))


@click.command(context_settings={"token_normalize_func": str.lower})
@click.argument("file", metavar="FILE...", nargs=-1, required=True, type=options.PATH)
@_columns(
    "--game-column",
    "game",
    help="This column says which game a row belongs to. Repeat the option if it takes several.",
)
@_columns("--player-column", "player", help="This column holds players. Repeat it for each seat.")
@click.option("--rank-column", "rank", metavar="NAME", help="This column holds places or winners.")
@_columns("--score-column", "score", help="This column holds scores. Repeat it for each seat.")
@options.flag("--lowest-wins", help="The lowest score wins a game.")
@click.option(
    "--anchor",
    "anchors",
    multiple=True,
    metavar="NAME=ELO",
    help="Fix this player's rating, and rate the others from it.",
)
@_nash
@options.min_games
@options.form
def rate(
    file: tuple[Path, ...],
    anchors: tuple[str, ...],
    nash: bool,
    min_games: int | None,
    form: str,
    **hints: Any,
) -> None:
    """Rate results from CSV files, PGN or Arena's export.

    Arena works out the layout of each file, and says how it read it. If it cannot tell, it stops
    and names the option that settles the question.

    \b
    Example:
      arena rate club-night.csv --lowest-wins --anchor north=1600
    """
    from arena.scoresheets import reading
    from arena.scoresheets.columns import Hints
    from arena.standings import sheet_standings as rating

    fixed_ratings = rating.read_anchors(anchors)
    sheets = reading.read_all(file, Hints(**hints), lambda line: options.say([line]))
    rated = rating.standings(sheets, fixed_ratings, min_games)
    _print_standings(rated, nash, form)
    options.say(note for table in rated.tournaments for note in table.notes if form == "csv")
