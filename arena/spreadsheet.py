"""This module reads CSV files with any separator, and with or without a title above the header."""

import csv
import io
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError

SEPARATORS = ",;\t|"
_HEADER_WITHIN, _LONGEST_HEADER = 200, 100_000


class CsvRow(NamedTuple):
    """A CsvRow is one record below the header, with the line on which it starts."""

    line: int
    cells: list[str]
    """A row has as many cells as the header."""


class Sheet(NamedTuple):
    """A Sheet is one way to read a file, with line `top` as its header and this separator."""

    path: Path
    text: str
    top: int
    separator: str
    header: list[str]

    @property
    def headings(self) -> list[str]:
        return list(map(heading, self.header))

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}:{line}: {cause}")

    def column(self, *names: str) -> int | None:
        """Return the column under the first of these headings that exists, or None.

        Raise InputError if two columns have that heading.
        """
        headings = self.headings
        for name in names:
            if headings.count(name) > 1:
                raise self.error(self.top, f'two columns are named "{name}". Rename one.')
            if name in headings:
                return headings.index(name)
        return None

    def _check_quotes(self, row: str) -> None:
        """Raise csv.Error if a row spans several lines only because of a stray quote."""
        lines = io.StringIO(row.replace(f'" {self.separator}', f'"{self.separator}').rstrip())
        next(csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True))

    def rows(self) -> Iterator[CsvRow]:
        """Yield the rows, except empty ones and those that repeat the header."""
        body = io.StringIO(self.text)
        for _ in range(self.top):
            body.readline()
        reader = csv.reader(body, delimiter=self.separator, skipinitialspace=True)
        start = body.tell()
        width, line, headings = len(self.header), self.top + 1, self.headings
        try:
            for cells in reader:
                if self.top + reader.line_num > line:
                    self._check_quotes(self.text[start : body.tell()])
                start = body.tell()
                if width == 1:  # With only one column, a separator is part of the cell.
                    cells = [f"{self.separator} ".join(filter(str.strip, cells))]
                if len(cells) > width and "".join(cells[width:]).strip():
                    cause = f"Put a name that holds {self.separator!r} in quotes."
                    raise self.error(line, f"the row has more cells than the header. {cause}")
                cells = [*map(clean, cells[:width]), *[""] * (width - len(cells))]
                is_header = heading(cells[0]) == headings[0] and [*map(heading, cells)] == headings
                if any(cells) and not is_header:
                    yield CsvRow(line, cells)
                line = self.top + reader.line_num + 1
        except csv.Error as error:
            raise self.error(line, f"the row is not CSV: {error}. Is a quote left open?") from None


def clean(cell: str) -> str:
    if cell.isascii():
        return cell.strip()
    return unicodedata.normalize("NFC", cell).strip().strip("\ufeff\u200b")


def heading(cell: str) -> str:
    """Return a heading in lower case, with single spaces for its hyphens and underscores."""
    return " ".join(clean(cell).casefold().replace("_", " ").replace("-", " ").split())


def readings(text: str, path: Path) -> Iterator[Sheet]:
    """Yield a Sheet for each of the first lines as the header and for each separator.

    For each line, the separator that gives the most cells comes first.
    """
    for top, line in enumerate(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], 1):
        sheets = []
        for separator in SEPARATORS:
            row = csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True)
            sheets.append(Sheet(path, text, top, separator, list(map(clean, next(row, [])))))
        yield from sorted((s for s in sheets if any(s.header)), key=lambda s: -len(s.header))
