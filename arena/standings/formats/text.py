"""This format writes aligned columns for the terminal."""

from rich.cells import cell_len

from arena.standings import bracket_text
from arena.standings.formats import Rows
from arena.standings.grids import Grid, grid_of, grids, overall_grid, remarks
from arena.standings.lines import Standings
from arena.text import printable


def grid_as_text(grid: Grid) -> str:
    rows = [list(map(printable, row)) for row in (grid.header, *grid.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows)]
    lines = [printable(grid.title)] if grid.title else []
    for row in rows:
        gaps = [" " * (width - cell_len(text)) for text, width in zip(row, widths)]
        cells = [t + gap if i < grid.left else gap + t for i, (t, gap) in enumerate(zip(row, gaps))]
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def rows(rows: Rows) -> str:
    return grid_as_text(grid_of(rows))


def standings(standings: Standings) -> str:
    blocks: list[str] = []
    for table in standings.tournaments:
        blocks += map(grid_as_text, grids(table))
        blocks += bracket_text.drawn(table), "\n".join(map(printable, remarks(table)))
    if standings.overall:
        blocks.append(grid_as_text(overall_grid(standings)))
    return "\n\n".join(filter(None, blocks))
