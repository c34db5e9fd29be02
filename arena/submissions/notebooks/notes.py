"""This module tells an author how their notebook is run. It runs none of the notebook's code."""

import ast
import contextlib
from collections import defaultdict
from pathlib import Path

from arena.submissions.errors import LoadError
from arena.submissions.notebooks.program import Program, Statement
from arena.submissions.notebooks.selecting import Selection, select
from arena.text import shorten

_MOST_CELLS_LISTED = 60


def _selection(path: Path | None) -> Selection:
    """Return the selection of a notebook. It is empty for another file, or an unreadable one."""
    try:
        if path and path.suffix.lower() == ".ipynb":
            return select(Program(path))
    except LoadError:
        pass
    return Selection([], [], [])


def _described(statements: list[Statement]) -> str:
    if error := statements[0].error:
        line = shorten((error.text or "").strip(), 60)
        return f"all of it, because line {error.lineno} has a syntax error: {line}"
    first = next((s for s in statements if not isinstance(s.node, ast.Import)), statements[0])
    text = ast.unparse(first.node) if isinstance(first.node, ast.Import) else first.text
    more = f" (and {len(statements) - 1} more)" if len(statements) > 1 else ""
    return shorten(text.strip(), 70) + more


def notes_on_skipped(path: Path | None) -> list[str]:
    """Return a note that lists by cell what is not run, if this is a notebook and there is any."""
    by_cell = defaultdict(list)
    for statement in _selection(path).skipped:
        by_cell[statement.cell].append(statement)
    lines = [f"  cell {cell}: {_described(skipped)}" for cell, skipped in by_cell.items()]
    if len(lines) > _MOST_CELLS_LISTED:
        lines[_MOST_CELLS_LISTED:] = [f"  and code in {len(lines) - _MOST_CELLS_LISTED} more cells"]
    heading = "Arena skips this code, because it found nothing there that the bot needs:"
    return ["\n".join([heading, *lines])] if lines else []


def needed_guard(path: Path, code: str) -> int | None:
    """Return the line of a script's `__main__` guard, if that changes what the script's bot reads.

    In a notebook the guard would run. A script is imported, so its guard does not.
    """
    with contextlib.suppress(LoadError):
        for statement in select(Program(path, {1: code})).needed if "__main__" in code else ():
            if isinstance(statement.node, ast.If) and "__main__" in statement.text:
                return statement.node.lineno
    return None


def advice_on_time(path: Path | None) -> str:
    """Return what to add to the message that a file was slow to start, if it is a notebook."""
    cells = [str(cell) for cell in dict.fromkeys(s.cell for s in _selection(path).looping)]
    if not cells:
        return ""
    place = f"cell {cells[0]}" if len(cells) == 1 else f"cells {', '.join(cells[:10])}"
    return (
        f". The bot depends on the loops that run in {place}. Train at home and save the weights "
        "to a file. Load that file in place of the training, and hand it in with the notebook"
    )
