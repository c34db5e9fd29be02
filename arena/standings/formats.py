"""Text, JSON, CSV and Markdown. In each, what strangers wrote stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from rich.cells import cell_len

from arena.standings.grids import Grid, grids, remarks
from arena.standings.lines import Standings
from arena.text import printable

_MARKUP = re.compile(r"[\\`*_\[\]|~#$!]|^[-+]|(?<=\d)[.)](?= )|:(?=//)")


def as_json(data: object) -> str:
    text = msgspec.json.format(msgspec.json.encode(data), indent=2).decode()
    return re.sub("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda c: f"\\u{ord(c[0]):04x}", text)


def as_csv(rows: Iterable[Mapping[str, Any]]) -> str:
    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = printable(value)
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for number, row in enumerate(rows):
        if not number:
            writer.writerow(row)
        writer.writerow(map(cell, row.values()))
    return out.getvalue().rstrip("\n")


def markdown_text(text: str) -> str:
    plain = printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _MARKUP.sub(lambda mark: "\\" + mark[0], plain)


def grid_as_markdown(grid: Grid) -> str:
    rule = ["---" if i < grid.left else "---:" for i in range(len(grid.header))]
    rows = [grid.header, rule, *(map(markdown_text, row) for row in grid.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def grid_as_text(grid: Grid) -> str:
    rows = [list(map(printable, row)) for row in (grid.header, *grid.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows)]
    lines = [printable(grid.title)] if grid.title else []
    for row in rows:
        gaps = [" " * (width - cell_len(text)) for text, width in zip(row, widths)]
        cells = [t + gap if i < grid.left else gap + t for i, (t, gap) in enumerate(zip(row, gaps))]
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def flat_rows(standings: Standings) -> list[dict[str, Any]]:
    """A row for each bot of each tournament, without nesting."""
    changed = any(line.change for table in standings.tournaments for line in table.standings)
    rows = []
    for table in standings.tournaments:
        for line in table.standings:
            row = {"tournament": table.name, **msgspec.to_builtins(line)}
            change = row.pop("change") or {}
            row["ms_per_move"] = table.ms_per_move.get(line.bot)
            if changed:
                row |= {f"change_{part}": change.get(part) for part in ("elo", "low", "high")}
            rows.append(row)
    return rows


def render(standings: Standings, form: str) -> str:
    if form == "json":
        return as_json(standings)
    if form == "csv":
        return as_csv(flat_rows(standings))
    blocks = []
    for table in standings.tournaments:
        if form == "markdown":
            for number, grid in enumerate(grids(table)):
                title = f"{'###' if number else '##'} {markdown_text(grid.title)}"
                blocks += [title, grid_as_markdown(grid)]
            blocks.append("\n".join(f"- {markdown_text(remark)}" for remark in remarks(table)))
        else:
            blocks += map(grid_as_text, grids(table))
            blocks.append("\n".join(map(printable, remarks(table))))
    return "\n\n".join(filter(None, blocks))
