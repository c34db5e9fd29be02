"""This module reads the cells that say who won, by a name, a seat or a mark such as "W"."""

import re
from collections.abc import Mapping, Sequence

from arena.scoresheets import cells, columns
from arena.scoresheets.columns import Hints, words
from arena.spreadsheet import CsvRow, Sheet

WON, DREW, LOST = 1.0, 0.5, 0.0
DRAWS = {"tie", "tied", "draw", "drawn", "d", "t", "x", "=", "remis", "unentschieden", "both"}
DRAWS |= {"both bad", "bothbad", "tie bothbad", "equal"}
_WINS = {"w", "win", "won", "winner", "victory", "sieg", "*"}
_LOSSES = {"l", "loss", "lose", "lost", "loser", "defeat", "niederlage"}
_MARKS = (
    dict.fromkeys(DRAWS | {"0.5", "0,5", "½", "1/2"}, DREW)
    | dict.fromkeys(cells.YES | _WINS, WON)
    | dict.fromkeys(cells.NO | _LOSSES, LOST)
)
_BETWEEN_NAMES = re.compile(r"[,;/&+|]| and | und | et | y ")


def mark(cell: str) -> float | None:
    """Return WON, DREW or LOST for a player's cell such as "yes" or "L", or None for other text."""
    return _MARKS.get(cell.casefold(), LOST if cells.absent(cell) else None)


def marks_by_name(
    cell: str, names: Sequence[str], seats: Mapping[str, str] | None = None
) -> list[float] | None:
    """Return a mark for each player, from a cell that names the winners or a draw.

    `seats` maps each word for a seat to its player. Return None if the cell names somebody who did
    not play.
    """
    if cell in names:
        return [WON if name == cell else LOST for name in names]
    by_folded_name = {name.casefold(): name for name in names}

    def player(text: str) -> str | None:
        by_name = by_folded_name.get(text.strip().casefold())
        return by_name or (seats or {}).get(" ".join(words(text)))

    winners = {player(cell)} if player(cell) else set(map(player, _BETWEEN_NAMES.split(cell)))
    if None not in winners:
        return [WON if name in winners else LOST for name in names]
    if (" ".join(words(cell)) or cell) in DRAWS:
        return [DREW] * len(names)
    return [LOST] * len(names) if cells.absent(cell) else None


def names_the_winner(heading: str) -> bool:
    """Return whether a heading can only mean the winner. "Result" can also mean a score."""
    return columns.means(words(heading), columns.WINNER - columns.RESULT)


def candidates(sheet: Sheet, hints: Hints, rows: Sequence[CsvRow], names: set[str]) -> list[int]:
    """Return the columns that say who won. A "result" counts only if most of its cells say so."""
    if hints.rank or hints.score:
        return columns.named(sheet, [hints.rank] if hints.rank else [])
    folded = {name.casefold() for name in names}

    def tells_winners(at: int) -> bool:
        filled = [row.cells[at] for row in rows if row.cells[at]]
        if names_the_winner(sheet.header[at]):
            return bool(filled)
        if any(cell.isdecimal() and mark(cell) is None and cell not in names for cell in filled):
            return False  # It holds places or points.
        understood = sum(mark(cell) is not None or cell.casefold() in folded for cell in filled)
        return 2 * understood > len(filled)

    return list(filter(tells_winners, columns.meaning(sheet, columns.WINNER)))
