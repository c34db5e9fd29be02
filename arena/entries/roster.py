"""This module reads a roster, which is a plain list or a course system's export."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from arena import spreadsheet
from arena.errors import InputError
from arena.spreadsheet import Sheet
from arena.store.people import Person
from arena.submissions.courses import SYSTEMS
from arena.submissions.courses.rows import RosterRow, name_columns

MOST_ENTRANTS, MOST_MEGABYTES = 10_000, 50

_Reader = Callable[[RosterRow], Person | None]


def _reader_for(sheet: Sheet) -> _Reader | None:
    """Return the function that reads the sheet's rows, or None if the sheet is no roster."""
    for system in SYSTEMS:
        if reader := system.reader_for(sheet):
            return reader
    if None in name_columns(sheet.column):
        return None
    addresses = [name for name in ("email", "e mail", "email address") if name in sheet.headings]
    return partial(RosterRow.person, logins=addresses)


def _people(sheet: Sheet, read: _Reader) -> dict[int, Person]:
    """Return the people on a sheet, by the numbers of their lines."""
    column = cache(sheet.column)
    people: dict[int, Person] = {}
    spellings: dict[str, str] = {}
    for row in sheet.rows():
        person = read(RosterRow(sheet, row, column))
        if not person or person.name.casefold() == "points possible":
            continue
        if not (person.name or person.id or person.alias):
            continue
        if not person.name:
            raise sheet.error(row.line, "the name is missing. Fill it in, or remove the line.")
        if not re.search(r"[^\W_]", person.name):
            raise sheet.error(row.line, f'"{person.name}" is not a name. Remove this line.')
        if len(people) == MOST_ENTRANTS:
            raise sheet.error(row.line, f"a roster may have at most {MOST_ENTRANTS:,} entrants.")
        if person.team != person.group:  # A name that people typed may vary in its letter case.
            person = replace(person, team=spellings.setdefault(person.team.casefold(), person.team))
        people[row.line] = person
    return people


def read_roster(path: Path) -> list[Person]:
    sheet = spreadsheet.find(path, MOST_MEGABYTES, lambda sheet: _reader_for(sheet) is not None)
    if sheet is None or (read := _reader_for(sheet)) is None:
        raise InputError(
            f'{path}:1: a header with the column "name" is needed; "id" and "alias" are optional. '
            "The exports of Canvas, Moodle, Gradescope, GitHub Classroom and Blackboard work too."
        )
    people = _people(sheet, read)
    if not people:
        raise sheet.error(sheet.top, "has a header but no entrants.")
    first: dict[tuple[str, str], int] = {}
    for line, person in people.items():
        unique = {
            "id": person.id,
            "alias": person.alias,
            "name": None if person.id else person.name,
        }
        for what, value in unique.items():
            if value and first.setdefault((what, value.casefold()), line) != line:
                hint = " Give each an id." if what == "name" else ""
                earlier = first[what, value.casefold()]
                raise sheet.error(line, f'the {what} "{value}" is on line {earlier} too.{hint}')
    return list(people.values())
