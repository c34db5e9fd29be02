"""The organiser's list of entrants: a plain one, Canvas's gradebook or Moodle's worksheet."""

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from arena import spreadsheet
from arena.entries.identity import name_key
from arena.errors import InputError
from arena.spreadsheet import CsvRow, Sheet
from arena.store.records import Entrant
from arena.text import read_text, shorten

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
"""In a gradebook, rows with these names are nobody's."""


class Person(NamedTuple):
    name: str
    id: str | None
    """On Moodle's worksheet it is the participant's number, which holds for one assignment."""
    alias: str | None
    """It is empty for an empty cell, and None where the roster has no such column."""
    other_ids: tuple[str, ...] = ()
    """A file may be named after one of these, such as a login."""
    late: bool = False
    system: str = ""
    """This is the course system that wrote the roster: "canvas", "moodle" or none."""
    id_number: str = ""
    """Moodle's worksheet may have this and the address, which hold for all assignments."""
    email: str = ""
    group: str = ""
    """On Moodle's worksheet, this is the group that handed in together."""

    def as_entrant(self) -> Entrant:
        """Return the person as an entrant, with the marks by which a run knows them again."""
        ids = {
            "id": self.id if self.system != "moodle" else None,
            "canvas": self.id if self.system == "canvas" else None,
            "other ids": "\n".join(self.other_ids),
            "id number": self.id_number,
            "email": self.email,
        }
        marks = {mark: id.casefold() for mark, id in ids.items() if id}
        marks["person"] = name_key(self.name)
        return Entrant(self.name, self.id, self.alias or None, self.late, True, marks)


def _without_decimals(id: str) -> str:
    """A spreadsheet may write 5005 as 5005.0. It also writes 5000 as 5,000, which stays."""
    found = re.fullmatch(r"(\d+)[.,](0+)", id)
    return found[1] if found and (len(found[2]) != 3 or len(found[1]) > 3) else id


class _Columns:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        whole = sheet.column(*_NAME)
        parts = [sheet.column(*_GIVEN), sheet.column(*_FAMILY)] if whole is None else [whole]
        self.name = [] if None in parts else parts
        self._is_canvas = "student" in sheet.headings and "sis login id" in sheet.headings
        self._is_canvas |= sheet.headings[:2] == ["student", "id"] and "section" in sheet.headings

    def people(self) -> list[tuple[int, Person]]:
        """Return the people, each with the number of their line."""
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
            if _ROUNDED_NUMBER.fullmatch(id):
                raise sheet.error(
                    row.line,
                    f'a spreadsheet has rounded the id "{id}". Format the column as text, and '
                    "fill it in again.",
                )
            others = tuple(filter(None, (_without_decimals(self._cell(row, i)) for i in other_at)))
            status = "" if status_at is None else row.cells[status_at]
            late = bool(re.search(r"\blate\b", status, re.IGNORECASE))
            person = Person(name, id or None, None if alias_at is None else alias, others, late)
            found.append((row.line, self._with_system(person, row)))
        return found

    def _with_system(self, person: Person, row: CsvRow) -> Person:
        """Return the person with a plain id, and with what the course system adds."""
        if number := _PARTICIPANT_NUMBER.fullmatch(person.id or ""):
            id_number, email, group = (self._cell(row, at) for at in self._moodle_columns)
            return person._replace(
                id=number[1],
                system="moodle",
                id_number=_without_decimals(id_number),
                email=email,
                group=group,
            )
        return person._replace(
            id=person.id and _without_decimals(person.id), system="canvas" * self._is_canvas
        )

    @cached_property
    def _moodle_columns(self) -> list[int | None]:
        return [self._sheet.column(*names) for names in (_ID_NUMBER, _EMAIL, _GROUP)]

    def _cell(self, row: CsvRow, column: int | None) -> str:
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
    return [person for _, person in people]
