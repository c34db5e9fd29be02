"""This module sums each person's points, and writes them to the file that the user named."""

import csv
import io
from collections import defaultdict
from pathlib import Path

from arena.classroom import points
from arena.classroom.gradebook import canvas, moodle, plain
from arena.classroom.gradebook.table import ImportTable, Marking, points_as_text
from arena.classroom.grades import graded_entrants
from arena.errors import InputError
from arena.report.pages import write_page
from arena.standings.formats.csv import safe_cell
from arena.standings.ranking import listed
from arena.standings.tally import Tallies
from arena.store.records import Run
from arena.text import count

_TABLES = {"canvas": canvas.import_table, "moodle": moodle.import_table}


def _check_place(path: Path, run: Run) -> None:
    """Raise InputError if writing to this path would destroy something other than a gradebook."""
    if path.is_dir() or path.suffix.lower() not in (".csv", ".txt", ""):
        raise InputError(f"{path}: a gradebook is a CSV file. Name one, such as points.csv.")
    # A run does not know its config's folder, so any file with the roster's name may be the roster.
    roster = Path(run.config.get("entrants") or "").expanduser()
    if path.exists() and (
        roster.name.casefold() in (path.name.casefold(), path.resolve().name.casefold())
        or (roster.exists() and roster.samefile(path))
    ):
        raise InputError(f"{path}: this would overwrite the roster. Choose another name.")


def _marking(tallies: Tallies, column: str | None) -> Marking:
    """Return everybody's points over all tournaments. Raise InputError if they are not settled."""
    run = tallies.run.run
    entrants = {number: run.entrants[number] for number in graded_entrants(tallies.run)}
    most_points = points.most_points(run)
    if most_points is None:
        raise InputError(
            "--gradebook: this run gives no points. Add a line such as `grading: {plays: 2, "
            "beats: {random: 3}}` to the config, and run it again."
        )
    if not any(entrant.members for entrant in entrants.values()):
        raise InputError(
            "--gradebook: this run has no roster. Name one with `entrants:` in the config, and "
            "run it again. `--format csv` gives the points of each submission."
        )
    sums: defaultdict[int, float] = defaultdict(float)
    unfinished: dict[int, str] = {}
    for (number, _), award in points.awards(tallies).items():
        if award.points is not None:
            sums[number] += award.points
        elif number in entrants:
            unfinished[number] = entrants[number].name
    if unfinished:
        remedy = "Play the ladder's final" if run.has_open_field else "Run the config again"
        raise InputError(
            f"--gradebook: the games that decide the points are unfinished for "
            f"{listed(list(unfinished.values()))}. {remedy} first."
        )
    by_person = [
        (person, sums[number]) for number, entrant in entrants.items() for person in entrant.members
    ]
    return Marking(by_person, most_points, run.name, column and column.strip())


def as_csv(table: ImportTable) -> bytes:
    """Return a table as a file. A lone dash is no formula, and is Moodle's word for "never"."""
    text = io.StringIO()
    cells = ([cell if cell == "-" else safe_cell(cell) for cell in row] for row in table.rows)
    csv.writer(text, lineterminator="\n").writerows(cells)
    return text.getvalue().encode(table.encoding)


def _without_a_bot(tallies: Tallies) -> list[str]:
    """Return a note that names who gets nothing because no bot of theirs could play."""
    run = tallies.run.run
    playing = {
        tournament.entries[result.bot].entrant
        for tournament in run.tournaments
        if tournament.grading
        for result in tournament.grading.results
    }
    names = [run.entrants[at].name for at in graded_entrants(tallies.run) if at not in playing]
    words = "These get 0 points, as their work is missing, does not load or is not settled"
    return [f"{words}. Check that before you import the file: {listed(names)}"] if names else []


def write_gradebook(tallies: Tallies, path: Path, column: str | None) -> list[str]:
    """Write the file that the roster's system imports, and return what the user should know."""
    _check_place(path, tallies.run.run)
    marking = _marking(tallies, column)
    system = max(person.system for person, _ in marking.points)  # A row added by hand has none.
    table = _TABLES.get(system, plain.import_table)(marking)
    write_page(path, as_csv(table), private=True)
    students, most = count(len(marking.points), "student"), points_as_text(marking.most_points)
    summary = f"Gradebook: {students} in {path}, with points out of {most}."
    return [summary, *_without_a_bot(tallies), *table.notes]
