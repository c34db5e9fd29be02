"""This format writes CSV, with no cell that a spreadsheet would take for a formula."""

import csv
import io
from typing import Any

from arena.standings.formats import Rows
from arena.standings.lines import Standings, flat_rows
from arena.text import printable


def safe_cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def rows(rows: Rows) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerows(map(safe_cell, header) for header in rows[:1])
    writer.writerows(map(safe_cell, row.values()) for row in rows)
    return out.getvalue().rstrip("\n")


def standings(standings: Standings) -> str:
    return rows(flat_rows(standings))
