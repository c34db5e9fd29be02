"""This module reads a roster: a plain list, Canvas's gradebook or Moodle's worksheet."""

import re
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from arena import spreadsheet
from arena.errors import InputError
from arena.spreadsheet import CsvRow, Sheet
from arena.store.people import Person
from arena.text import shorten

MOST_ENTRANTS, MOST_MEGABYTES, LONGEST_CELL = 10_000, 50, 200

_NAME = ("name", "student", "full name", "vollständiger name", "nom complet", "nombre completo")
_GIVEN, _FAMILY = ("first name", "given name"), ("last name", "surname", "family name")
_ID = ("id", "identifier", "identifiant", "identificador", "student id", "id number")
_OTHER_IDS = ("sis user id", "sis login id", "id number", "username")
_ID_NUMBER = ("id number", "id nummer", "numéro d'identification", "número de id")
_EMAIL = ("email address", "e mail adresse", "adresse de courriel", "dirección de correo")
_GROUP = ("group", "gruppe", "groupe", "grupo")
PARTICIPANT = r"(?:Participante?|Teilnehmer(?:/?in)?)"
"""This pattern matches the word that Moodle puts before a participant's number."""
_PARTICIPANT_NUMBER = re.compile(rf"{PARTICIPANT} ?(\d+)", re.IGNORECASE)
_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_CANVAS_ROWS = ("", "points possible", "student, test", "test student")
"""The rows of Canvas's gradebook that have these names are not students."""


def _without_decimals(id: str) -> str:
    """Return 5005 for an id that a spreadsheet wrote as 5005.0. Leave 5,000 as it is."""
    number = re.fullmatch(r"(\d+)[.,](0+)", id)
    return number[1] if number and (len(number[2]) != 3 or len(number[1]) > 3) else id


def _name_columns(sheet: Sheet) -> list[int | None]:
    """Return the columns that together hold a name. None stands for one that is missing."""
    whole = sheet.column(*_NAME)
    return [sheet.column(*_GIVEN), sheet.column(*_FAMILY)] if whole is None else [whole]


def _cell(sheet: Sheet, row: CsvRow, column: int | None) -> str:
    text = "" if column is None else row.cells[column]
    if "\n" in text.strip():
        raise sheet.error(row.line, "a cell goes on in the next line. Is a quote open?")
    if spreadsheet.is_formula_error(text):
        raise sheet.error(row.line, f"a formula gives {text}. Type the value in its place.")
    if len(text) > LONGEST_CELL:
        cause = f'"{shorten(text, 40)}" is longer than {LONGEST_CELL} characters. Shorten it.'
        raise sheet.error(row.line, cause)
    return " ".join(text.split())


def _people(sheet: Sheet) -> dict[int, Person]:
    """Return the people on a sheet, by the numbers of their lines."""
    column = cache(sheet.column)
    is_canvas = "student" in sheet.headings and "sis login id" in sheet.headings
    is_canvas |= sheet.headings[:2] == ["student", "id"] and "section" in sheet.headings
    name_columns, status_at = _name_columns(sheet), column("status")
    people: dict[int, Person] = {}
    for row in sheet.rows():
        cell = partial(_cell, sheet, row)
        name = " ".join(map(cell, name_columns)).strip()
        id, alias = cell(column(*_ID)), cell(column("alias"))
        is_nobody = name.casefold() in (_CANVAS_ROWS if is_canvas else _CANVAS_ROWS[1:2])
        if is_nobody or not (name or id or alias):
            continue
        if not name:
            raise sheet.error(row.line, "the name is missing. Fill it in, or remove the line.")
        if not re.search(r"[^\W_]", name):
            raise sheet.error(row.line, f'"{name}" is not a name. Remove this line.')
        if len(people) == MOST_ENTRANTS:
            raise sheet.error(row.line, f"a roster may have at most {MOST_ENTRANTS:,} entrants.")
        if _ROUNDED_NUMBER.fullmatch(id):
            raise sheet.error(
                row.line,
                f'a spreadsheet has rounded the id "{id}". Format the column as text, and '
                "fill it in again.",
            )
        other_ids = (_without_decimals(cell(column(heading))) for heading in _OTHER_IDS)
        status = "" if status_at is None else row.cells[status_at]
        person = Person(
            name,
            _without_decimals(id) or None,
            None if column("alias") is None else alias,
            tuple(filter(None, other_ids)),
            late=bool(re.search(r"\blate\b", status, re.IGNORECASE)),
            system="canvas" if is_canvas else "",
        )
        if number := _PARTICIPANT_NUMBER.fullmatch(id):
            person = replace(
                person,
                id=number[1],
                system="moodle",
                id_number=_without_decimals(cell(column(*_ID_NUMBER))),
                email=cell(column(*_EMAIL)),
                group=cell(column(*_GROUP)),
            )
        people[row.line] = person
    return people


def read_roster(path: Path) -> list[Person]:
    sheet = spreadsheet.find(path, MOST_MEGABYTES, lambda sheet: None not in _name_columns(sheet))
    if sheet is None:
        raise InputError(
            f'{path}:1: a header with the column "name" is needed; "id" and "alias" are optional. '
            "Canvas's gradebook and Moodle's grading worksheet work too."
        )
    people = _people(sheet)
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
