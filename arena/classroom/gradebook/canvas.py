"""This module writes the table that Canvas's gradebook imports.

Canvas finds the student's columns by their order, up to Section, and takes every later column for
an assignment. The table leaves out the roster's other assignments, since their old cells would
overwrite every grade that was changed after the export.
"""

import re

from arena.classroom.gradebook.table import ImportTable, Marking, points_as_text
from arena.errors import InputError, did_you_mean
from arena.spreadsheet import heading
from arena.standings.ranking import listed
from arena.store.people import Person

_ASSIGNMENT = re.compile(r"(.*)\s\(\d+\)", re.DOTALL)
_RESERVED = re.compile(
    r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)"
    r"|^(Student|LastName|FirstName|ID|SIS (User|Login) ID|Integration ID|Root Account|Section)$"
)
"""Canvas does not take a column with such a heading for an assignment."""


def _student_cells(person: Person) -> dict[str, str]:
    """Return the cells that name a student, from a gradebook or from the export of a group set."""
    cells = {heading(title): cell for title, cell in person.row}
    names = {"Student": person.name}
    if "lastname" in cells and "firstname" in cells:
        names = {"LastName": cells["lastname"], "FirstName": cells["firstname"]}
    optional = (title for title in ("Integration ID", "Root Account") if heading(title) in cells)
    return {
        **names,
        "ID": person.id or "",
        "SIS User ID": cells.get("sis user id", cells.get("user id", "")),
        "SIS Login ID": cells.get("sis login id", cells.get("login id", "")),
        **{title: cells[heading(title)] for title in optional},
        "Section": cells.get("section", cells.get("sections", "")),
    }


def _assignment(name: str, person: Person) -> tuple[str, list[str]]:
    """Return the heading for the assignment of this name, and a note if the roster lacks it."""
    titles = {whole: found[1] for whole, _ in person.row if (found := _ASSIGNMENT.fullmatch(whole))}
    exact = [whole for whole, title in titles.items() if name in (whole, title)]
    named = exact or [
        whole for whole, title in titles.items() if heading(name) in map(heading, (whole, title))
    ]
    if len(named) > 1:
        raise InputError(
            f'The roster has several assignments named "{name}": {listed(named)}. '
            f'Choose one, as in --column "{named[0]}".'
        )
    chosen = named[0] if named else name
    if _RESERVED.search(chosen):
        raise InputError(
            f'Canvas imports no grades from a column named "{chosen}". '
            "Give the assignment another name, and pass that with --column."
        )
    if named:
        return chosen, []
    hint = did_you_mean(name, list(titles.values()))
    if titles and not hint:
        hint = f" With --column you can choose one of these instead: {listed(list(titles))}."
    return chosen, [
        f'The roster has no assignment named "{name}". Unless the course has one, Canvas will '
        f"offer to create it.{hint}"
    ]


def import_table(marking: Marking) -> ImportTable:
    first, _ = marking.points[0]
    assignment, notes = _assignment(marking.column or marking.run_name, first)
    header = list(_student_cells(first))
    possible = ["    Points Possible", *[""] * len(header[1:]), points_as_text(marking.most_points)]
    rows = [
        [*_student_cells(person).values(), points_as_text(points)]
        for person, points in marking.points
    ]
    advice = f'Import it in Canvas under Grades. It sets "{assignment}" and nothing else.'
    return ImportTable([[*header, assignment], possible, *rows], [advice, *notes])
