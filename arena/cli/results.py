"""Commands that read results: standings, export, report and rate."""

import contextlib
import sys
from pathlib import Path

import click

from arena.cli import options


@click.command()
@options.run_folder
@click.option("--against", type=options.PATH, metavar="RUN0", help="Show changes since this run.")
@options.form
def standings(run: Path, against: Path | None, form: str) -> None:
    """Print a run's ratings. It may still be playing.

    \b
    Example:
      arena standings results/cup --against results/last-week
    """
    from arena.standings import formats, tally
    from arena.store.reader import reading

    with reading(run) as now, reading(against) if against else contextlib.nullcontext() as then:
        click.echo(formats.named(form).standings(tally.Tallies(now, then).standings()))


@click.command()
@options.run_folder
@click.option("--tournament", metavar="NAME", help="Only this tournament's games.")
@click.option("--no-steps", is_flag=True, help="Leave out the moves and rolls.")
@click.option("--all", "every", is_flag=True, help="Outdated games too, and permanent ids.")
def export(run: Path, tournament: str | None, no_steps: bool, every: bool) -> None:
    """Print the games that count, as JSON Lines.

    \b
    Example:
      arena export results/cup --no-steps > games.jsonl
    """
    import msgspec

    from arena.store.reader import reading

    with reading(run, at_leisure=True) as stored:
        for one in stored.every_setting(tournament) if every else stored.only(tournament):
            for game in one.games():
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
def report(run: Path, with_seed: bool, private: bool) -> None:
    """Write RUN/report.html, one file that works offline.

    Without options, it is fit to publish.
    \b
    Example:
      arena report results/cup
    """
    from arena.report import html
    from arena.standings import tally
    from arena.store.reader import reading

    with reading(run) as stored:
        click.echo(html.write_report(tally.Tallies(stored), with_seed, private))


@click.command()
@click.argument("file", type=options.PATH)
@options.form
def rate(file: Path, form: str) -> None:
    """Rate results from a CSV file.

    It needs the columns game, player and rank, with a row for each player of each game.

    \b
    Example:
      arena rate club-night.csv --format markdown
    """
    from arena.standings import formats
    from arena.standings.lines import of_scoresheet
    from arena.standings.scoresheet import read_scoresheet
    from arena.text import shorten

    rated = of_scoresheet(read_scoresheet(file), shorten(file.stem, 200))
    click.echo(formats.named(form).standings(rated))
    options.say(rated.tournaments[0].notes if form == "csv" else ())


COMMANDS = (standings, export, report, rate)
