"""This module reads the cells of a notebook as they were typed."""

import re
from pathlib import Path

import msgspec

from arena.errors import InputError
from arena.submissions.errors import LoadError
from arena.text import read_text

MOST_MEGABYTES = 100
MOST_MEGABYTES_OF_CODE = 4
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!(time|timeit|capture|prun|(write)?file\s.*\.py)\b)")


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def typed_cells(path: Path) -> dict[int, str]:
    """Return the text of each code cell by its number. All cells count, from 1."""
    try:
        notebook = msgspec.json.decode(read_text(path, MOST_MEGABYTES), type=_Notebook)
    except (InputError, ValueError, RecursionError):
        raise LoadError(
            f"{path.name}: is not a Jupyter notebook of up to {MOST_MEGABYTES} MB. Save it again"
        ) from None
    cells = {
        number: re.sub("\r\n?", "\n", "".join(cell.source))
        for number, cell in enumerate(notebook.cells, 1)
        if cell.cell_type == "code"
    }
    if sum(map(len, cells.values())) > MOST_MEGABYTES_OF_CODE << 20:
        raise LoadError(
            f"{path.name}: has more than {MOST_MEGABYTES_OF_CODE} MB of code. "
            "Move its large tables into data files"
        )
    return cells


def code_cells(path: Path) -> dict[int, str]:
    """Return those of the `typed_cells` that hold Python."""
    return {n: text for n, text in typed_cells(path).items() if not _OTHER_LANGUAGE.match(text)}
