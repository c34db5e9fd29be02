"""The organiser's list of entrants: a plain one, Canvas's gradebook or Moodle's worksheet."""

import re
from pathlib import Path
from typing import NamedTuple

from arena import spreadsheet
from arena.errors import InputError
from arena.spreadsheet import Row, Sheet
from arena.text import read_text, shorten

MOST_ENTRANTS, MOST_MEGABYTES, LONGEST_CELL = 10_000, 50, 200

_NAME = ("name", "student", "full name", "vollständiger name", "nom complet", "nombre completo")
_GIVEN, _FAMILY = ("first name", "given name"), ("last name", "surname", "family name")
_ID = ("id", "identifier", "identifiant", "identificador", "student id", "id number")
_OTHER_IDS = ("sis user id", "sis login id", "id number", "username")
_PARTICIPANT = re.compile(r"(?:Participant|Participante|Teilnehmer/in) ?(\d+)", re.IGNORECASE)
_CANVAS_ROWS = ("", "points possible", "student, test", "test student")
"""In a gradebook, the names of rows that are nobody's."""


class Person(NamedTuple):
    name: str
    id: str | None
    alias: str | None
    other_ids: tuple[str, ...] = ()
    """Such as a login, after which a file may be named."""
    late: bool = False


class _Columns:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        whole = sheet.column(*_NAME)
        parts = [sheet.column(*_GIVEN), sheet.column(*_FAMILY)] if whole is None else [whole]
        self.name = [] if None in parts else parts
        self._is_canvas = "student" in sheet.headings and "sis login id" in sheet.headings
        self._is_canvas |= sheet.headings[:2] == ["student", "id"] and "section" in sheet.headings

    def people(self) -> list[tuple[int, Person]]:
        """Each with their line."""
        sheet = self._sheet
        id_at, alias_at, status_at = (
            sheet.column(*_ID),
            sheet.column("alias"),
            sheet.column("status"),
        )
        other_at = [sheet.column(name) for name in _OTHER_IDS]
        found: list[tuple[int, Person]] = []
        for row in sheet.rows():
            name = " ".join(self._cell(row, at) for at in self.name).strip()
            id, alias = self._cell(row, id_at), self._cell(row, alias_at)
            is_nobody = name.casefold() in (_CANVAS_ROWS if self._is_canvas else _CANVAS_ROWS[1:2])
            if is_nobody or not (name or id or alias):
                continue
            if not name:
                raise sheet.error(row.line, "the name is missing.")
            if not re.search(r"[^\W_]", name):
                raise sheet.error(row.line, f'"{name}" is not a name. Remove this line.')
            if len(found) == MOST_ENTRANTS:
                raise sheet.error(row.line, f"a roster may have {MOST_ENTRANTS:,} entrants.")
            number = _PARTICIPANT.fullmatch(id) or re.fullmatch(r"(\d+)[.,]0+", id)
            others = tuple(filter(None, (self._cell(row, at) for at in other_at)))
            status = "" if status_at is None else row.cells[status_at]
            late = bool(re.search(r"\blate\b", status, re.IGNORECASE))
            person = Person(name, number[1] if number else id or None, alias or None, others, late)
            found.append((row.line, person))
        return found

    def _cell(self, row: Row, column: int | None) -> str:
        text = "" if column is None else row.cells[column]
        if "\n" in text.strip():
            raise self._sheet.error(row.line, "a cell goes on in the next line. Is a quote open?")
        if len(text) > LONGEST_CELL:
            cause = f'"{shorten(text, 40)}" is longer than {LONGEST_CELL} characters.'
            raise self._sheet.error(row.line, cause)
        return " ".join(text.split())


def read_roster(path: Path) -> list[Person]:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: a roster is a CSV file. Save this one as CSV.")
    for sheet in spreadsheet.readings(read_text(path, MOST_MEGABYTES), path):
        if (columns := _Columns(sheet)).name:
            break
    else:
        raise InputError(
            f'{path}:1: a header with the column "name" is needed; "id" and "alias" are optional. '
            "Canvas's gradebook and Moodle's grading worksheet work too."
        )
    people = columns.people()
    if not people:
        raise sheet.error(sheet.top, "has a header but no entrants.")
    first: dict[tuple[str, str], int] = {}
    for line, person in people:
        own = {"id": person.id, "alias": person.alias, "name": None if person.id else person.name}
        for what, value in own.items():
            if value and first.setdefault((what, value.casefold()), line) != line:
                hint = " Give each an id." if what == "name" else ""
                earlier = first[what, value.casefold()]
                raise sheet.error(line, f'the {what} "{value}" is on line {earlier} too.{hint}')
    return [person for _, person in people]
