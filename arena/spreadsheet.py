"""This module reads tables from CSV files and workbooks, with or without a title above them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from arena.errors import InputError
from arena.text import read_text, shorten
from arena.workbooks import reading as workbooks

SEPARATORS = ",;\t|"
_HEADER_WITHIN, _LONGEST_HEADER = 200, 100_000
_FORMULA_ERROR = re.compile(
    r"#(?:N/A|NV|NAME\?|(?:DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC|ERROR|BEZUG|WERT|UNCALCULATED)!)"
    r"|Err:5\d\d"
)

_Found = TypeVar("_Found")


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


def is_formula_error(cell: str) -> bool:
    """Return whether a cell shows that its formula has no value, as #REF! does."""
    return bool(_FORMULA_ERROR.fullmatch(cell))


class Page(NamedTuple):
    """A Page is the text of a file, or of one worksheet of a workbook as CSV."""

    path: Path
    text: str
    worksheet: str | None = None

    def readings(self) -> Iterator[Sheet]:
        """Yield a Sheet for each of the first lines as the header and for each separator.

        For each line, the separator that gives the most cells comes first.
        """
        for top, line in enumerate(self.text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], 1):
            sheets = []
            for separator in SEPARATORS if self.worksheet is None else ",":
                row = csv.reader(
                    [line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True
                )
                header = list(map(clean, next(row, [])))
                sheets.append(Sheet(self.path, self.text, top, separator, header))
            yield from sorted((s for s in sheets if any(s.header)), key=lambda s: -len(s.header))


def pages(path: Path, megabytes: int) -> list[Page]:
    """Return the one page of a text file, or a page for each visible worksheet of a workbook."""
    if path.suffix.lower() == ".numbers":
        raise InputError(f"{path}: a Numbers file cannot be read. Export it as .xlsx or CSV.")
    if not workbooks.is_workbook(path):
        return [Page(path, read_text(path, megabytes))]
    if path.stat().st_size > megabytes << 20:
        raise InputError(f"{path}: is larger than {megabytes} MB, which is the limit.")
    filled = [
        Page(path, text, name) for name, text in workbooks.worksheets(path).items() if text.strip()
    ]
    if not filled:
        raise InputError(f"{path}: every visible worksheet is empty.")
    return filled


def only_fitting(every_page: list[Page], search: Callable[[Page], _Found | None]) -> _Found | None:
    """Return what `search` finds on one page, or None. Raise InputError if several pages fit."""
    fitting = {page: found for page in every_page if (found := search(page)) is not None}
    if len(fitting) > 1:
        names = shorten(", ".join(f'"{page.worksheet}"' for page in fitting), 600)
        raise InputError(
            f"{every_page[0].path}: several worksheets could be meant: {names}. "
            "Hide all but one, or save that one as a file of its own."
        )
    return next(iter(fitting.values()), None)


def find(path: Path, megabytes: int, fits: Callable[[Sheet], bool]) -> Sheet | None:
    """Return the table of a text file or workbook whose header fits, or None."""
    return only_fitting(pages(path, megabytes), lambda p: next(filter(fits, p.readings()), None))
