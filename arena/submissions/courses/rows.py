"""This module reads the columns that rosters have in common, whoever wrote them."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from arena.spreadsheet import CsvRow, Sheet, is_formula_error
from arena.store.people import Person
from arena.text import shorten

LONGEST_CELL = 200
_NAME = ("name", "student", "full name", "vollständiger name", "nom complet", "nombre completo")
_GIVEN = ("first name", "given name", "firstname")
_FAMILY = ("last name", "surname", "family name", "lastname")
ID_HEADINGS = ("id", "identifier", "identifiant", "identificador", "student id", "id number")
_OTHER_IDS = ("sis user id", "sis login id", "id number", "username", "github username")
_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_NO_TEAM = re.compile(r"\W*|n/a|none|no team|tbd|solo|alone|individual", re.IGNORECASE)
_LATE = re.compile(r"(?<!not )\blate\b", re.IGNORECASE)


def without_decimals(id: str) -> str:
    """Return 5005 for an id that a spreadsheet wrote as 5005.0. Leave 5,000 as it is."""
    number = re.fullmatch(r"(\d+)[.,](0+)", id)
    return number[1] if number and (len(number[2]) != 3 or len(number[1]) > 3) else id


def name_columns(column: Callable[..., int | None]) -> list[int | None]:
    """Return the columns that together hold a name. None stands for one that is missing."""
    whole = column(*_NAME)
    return [column(*_GIVEN), column(*_FAMILY)] if whole is None else [whole]


class RosterRow(NamedTuple):
    """A RosterRow is a row of a roster. Its methods raise InputError for a faulty cell."""

    sheet: Sheet
    row: CsvRow
    column: Callable[..., int | None]
    """This does what `Sheet.column` does, and remembers its answers."""

    def at(self, column: int | None) -> str:
        text = "" if column is None else self.row.cells[column]
        if "\n" in text.strip():
            cause = "a cell goes on in the next line. Is a quote open?"
            raise self.sheet.error(self.row.line, cause)
        if is_formula_error(text):
            cause = f"a formula gives {text}. Type the value in its place."
            raise self.sheet.error(self.row.line, cause)
        if len(text) > LONGEST_CELL:
            cause = f'"{shorten(text, 40)}" is longer than {LONGEST_CELL} characters. Shorten it.'
            raise self.sheet.error(self.row.line, cause)
        return " ".join(text.split())

    def cell(self, *headings: str) -> str:
        """Return the text under the first of these headings that the roster has."""
        return self.at(self.column(*headings))

    def free_text(self, *headings: str) -> str:
        """Return a cell that may be of any length."""
        column = self.column(*headings)
        return "" if column is None else self.row.cells[column]

    def kept(self, columns: Iterable[int]) -> tuple[tuple[str, str], ...]:
        """Return the headings and cells of these columns, for `Person.row`."""
        return tuple((self.sheet.header[at], self.row.cells[at]) for at in columns)

    def person(self, ids: Sequence[str] = ID_HEADINGS, logins: Sequence[str] = ()) -> Person:
        """Return the row as a plain roster's. `logins` are the headings of further ids."""
        id = self.cell(*ids)
        if _ROUNDED_NUMBER.fullmatch(id):
            raise self.sheet.error(
                self.row.line,
                f'a spreadsheet has rounded the id "{id}". Format the column as text, and '
                "fill it in again.",
            )
        other_ids = [without_decimals(self.cell(heading)) for heading in (*_OTHER_IDS, *logins)]
        if anonymous := self.cell("anonymous id"):
            other_ids.append(f"anon_{anonymous.removeprefix('anon_')}")
        team = without_decimals(self.cell("team", "team name"))
        return Person(
            " ".join(map(self.at, name_columns(self.column))).strip(),
            without_decimals(id) or None,
            None if self.column("alias") is None else self.cell("alias"),
            tuple(filter(None, other_ids)),
            late=True if _LATE.search(self.free_text("status")) else None,
            team="" if _NO_TEAM.fullmatch(team) else team,
        )
