"""These commands read results: standings, export, report and rate."""

import contextlib
import sys
from pathlib import Path

import click

from arena.cli import options


@click.command()
@options.run_folder
@click.option("--against", type=options.PATH, metavar="RUN0", help="Show changes since this run.")
@options.min_games
@options.form
def standings(run: Path, against: Path | None, min_games: int | None, form: str) -> None:
    """Print a run's ratings. It may still be playing.

    \b
    Example:
      arena standings results/cup --against results/last-week
    """
    from arena.standings import formats, tally
    from arena.store.reader import reading

    with reading(run) as now, reading(against) if against else contextlib.nullcontext() as then:
        click.echo(formats.named(form).standings(tally.Tallies(now, then, min_games).standings()))


@click.command()
@options.run_folder
@click.option("--tournament", metavar="NAME", help="Print only this tournament's games.")
@click.option("--no-steps", is_flag=True, help="Leave out the moves and rolls.")
@click.option(
    "--all",
    "every",
    is_flag=True,
    help="Include outdated games, and give each game a permanent id.",
)
def export(run: Path, tournament: str | None, no_steps: bool, every: bool) -> None:
    """Print the games that count, as JSON Lines.

    \b
    Example:
      arena export results/cup --no-steps > games.jsonl
    """
    import msgspec

    from arena.store.reader import reading

    with reading(run, at_leisure=True) as stored:
        for tournament_games in (
            stored.every_setting(tournament) if every else stored.only(tournament)
        ):
            for game in tournament_games.games():
                fields = game.exported(not no_steps)
                if every:
                    fields["permanent_id"] = game.permanent_id
                    fields["fingerprints"] = [entry.fingerprint for entry in game.entries]
                sys.stdout.buffer.write(msgspec.json.encode(fields) + b"\n")
    sys.stdout.flush()


@click.command()
@options.run_folder
@click.option("--with-seed", is_flag=True, help="Show the seed, which gives the dice away.")
@click.option("--private", is_flag=True, help="Show real names, ids, tracebacks and output.")
@options.min_games
def report(run: Path, with_seed: bool, private: bool, min_games: int | None) -> None:
    """Write RUN/report.html, one file that works offline.

    Without options, the report holds nothing secret, so you can publish it.

    \b
    Example:
      arena report results/cup
    """
    from arena.report import html
    from arena.standings import tally
    from arena.store.reader import reading

    with reading(run) as stored:
        click.echo(
            html.write_report(tally.Tallies(stored, min_games=min_games), with_seed, private)
        )


@click.command(context_settings={"token_normalize_func": str.lower})
@click.argument("file", metavar="FILE...", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--game-column",
    multiple=True,
    metavar="NAME",
    help="This column says which game a row belongs to. Repeat the option if it takes several.",
)
@click.option(
    "--player-column",
    multiple=True,
    metavar="NAME",
    help="This column holds players. Repeat the option for each seat.",
)
@click.option("--rank-column", metavar="NAME", help="This column holds places or winners.")
@click.option(
    "--score-column",
    multiple=True,
    metavar="NAME",
    help="This column holds scores. Repeat the option for each seat.",
)
@click.option("--lowest-wins", is_flag=True, help="The lowest score wins a game.")
@click.option(
    "--anchor",
    "anchors",
    multiple=True,
    metavar="NAME=ELO",
    help="Fix this player's rating, and rate the others from it.",
)
@options.min_games
@options.form
def rate(
    file: tuple[Path, ...],
    game_column: tuple[str, ...],
    player_column: tuple[str, ...],
    rank_column: str | None,
    score_column: tuple[str, ...],
    lowest_wins: bool,
    anchors: tuple[str, ...],
    min_games: int | None,
    form: str,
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
    from arena.standings import formats
    from arena.standings import sheet_standings as rating

    hints = Hints(game_column, player_column, rank_column, score_column, lowest_wins)
    fixed_ratings = rating.read_anchors(anchors)
    sheets = reading.read_all(file, hints, lambda line: options.say([line]))
    rated = rating.standings(sheets, fixed_ratings, min_games)
    click.echo(formats.named(form).standings(rated))
    options.say(note for table in rated.tournaments for note in table.notes if form == "csv")


COMMANDS = (standings, export, report, rate)
