"""This format writes Markdown tables."""

import re
import textwrap

from arena.standings import bracket_text
from arena.standings.formats import Rows
from arena.standings.grids import Grid, grid_of, grids, overall_grid, remarks
from arena.standings.lines import Standings
from arena.text import printable

_MARKUP = re.compile(r"[\\`*_\[\]|~#$!]|^[-+]|(?<=\d)[.)](?= )|:(?=//)")


def markdown_text(text: str) -> str:
    plain = printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _MARKUP.sub(lambda mark: "\\" + mark[0], plain)


def grid_as_markdown(grid: Grid) -> str:
    rule = ["---" if i < grid.left else "---:" for i in range(len(grid.header))]
    rows = [grid.header, rule, *(map(markdown_text, row) for row in grid.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def rows(rows: Rows) -> str:
    return grid_as_markdown(grid_of(rows))


def standings(standings: Standings) -> str:
    blocks = []
    for table in standings.tournaments:
        for number, grid in enumerate(grids(table)):
            title = f"{'###' if number else '##'} {markdown_text(grid.title)}"
            blocks += [title, grid_as_markdown(grid)]
        blocks.append(textwrap.indent(bracket_text.drawn(table), "    "))  # This makes it code.
        blocks.append("\n".join(f"- {markdown_text(remark)}" for remark in remarks(table)))
    if standings.overall:
        grid = overall_grid(standings)
        blocks += f"## {grid.title}", grid_as_markdown(grid)
    return "\n\n".join(filter(None, blocks))
