"""These commands tell a teacher about a run's entrants: history and grades."""

from pathlib import Path

import click

from arena.cli import options
from arena.standings import formats
from arena.standings.formats.json import as_json
from arena.text import printable


@click.command()
@options.run_folder
@click.argument("entrant", required=False)
@click.option("--save", type=options.PATH, metavar="DIR", help="Write the versions' files here.")
@options.game_files
@options.form
def history(run: Path, entrant: str | None, save: Path | None, form: str) -> None:
    """Show each entrant's versions, rated on one scale.

    ENTRANT is a name, id or alias.

    \b
    Example:
      arena history results/cup ada --save versions
    """
    from arena.entries.lookup import find_entrant
    from arena.standings import history
    from arena.standings.formats.text import grid_as_text
    from arena.store.reader import reading

    with reading(run) as stored:
        number = None if entrant is None else find_entrant(stored, entrant)
        versions = history.of_run(stored, number)
        if form == "text":
            click.echo(grid_as_text(history.as_grid(versions)))
            for remark in history.remarks(versions):
                click.echo(printable(remark))
        else:
            click.echo(formats.named(form).rows([version.as_row() for version in versions]))
        if save:
            options.say(history.save(stored, number, save))


@click.command()
@options.run_folder
@click.option("--beat", multiple=True, metavar="BOT", help="Say who is stronger than this bot.")
@click.option("--feedback", type=options.PATH, metavar="DIR", help="Write each entrant's page.")
@click.option(
    "--gradebook", type=options.PATH, metavar="OUT", help="Write the points as a file to import."
)
@click.option("--column", metavar="NAME", help="Name the gradebook's assignment.")
@options.flag("--ladder", help="Grade a ladder's own games, and not its final.")
@options.min_games
@options.game_files
@options.form
def grades(
    run: Path,
    beat: tuple[str, ...],
    feedback: Path | None,
    gradebook: Path | None,
    column: str | None,
    ladder: bool,
    min_games: int | None,
    form: str,
) -> None:
    """Print a row for each entrant and tournament.

    A ladder is graded on its latest finished final, if it has one. Notes say which run was used,
    and which submissions look like copies. They follow the rows, or go to stderr if the format is
    not text.

    \b
    Example:
      arena grades results/cup --beat random --beat greedy --format csv > grades.csv
      arena grades results/cup --gradebook points.csv --column Bot --feedback feedback
    """
    from arena.authoring.starters import every_starter
    from arena.classroom import copies, grades, pacts
    from arena.classroom.feedback import write_feedback
    from arena.classroom.gradebook.file import write_gradebook
    from arena.ladder.graded_run import failed_checks, graded_run
    from arena.standings.formats.text import grid_as_text
    from arena.standings.tally import Tallies
    from arena.store.reader import reading

    if column is not None and not gradebook:
        raise click.UsageError("--column names the assignment of --gradebook OUT, so give both.")
    graded = graded_run(run, ladder)
    with reading(graded.folder) as stored:
        tallies = Tallies(stored, min_games=min_games)
        failed = failed_checks(graded.folder, stored.run.entrants)
        by_entrant = grades.of_run(tallies, beat, failed)
        written = write_gradebook(tallies, gradebook, column) if gradebook else []
        rows = grades.by_name(by_entrant)
        notes = [*graded.notes, *grades.caveats(tallies)]
        notes += copies.likely_copies(stored, every_starter())
        notes += (f"Possible pact. {note}" for note in pacts.possible_pacts(stored))
        if form == "text":
            table = grid_as_text(grades.as_grid(rows, beat))
            click.echo("\n".join([table, *map(printable, notes)]))
        elif form == "json":
            source = {"source": graded.source} if graded.source else {}
            click.echo(as_json([row.as_dict() | source for row in rows]))
        else:
            mark = "\ufeff" if form == "csv" else ""  # This tells Excel that it is UTF-8.
            click.echo(mark + formats.named(form).rows(grades.flat_rows(rows, beat)))
        options.say(notes if form != "text" else ())
        options.say(written)
        if feedback:
            options.say(write_feedback(tallies, by_entrant, failed, feedback))
