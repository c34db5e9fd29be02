"""Cells that say who won: a name, a seat, a draw, or a mark in a player's own cell."""

import re
from collections.abc import Mapping, Sequence

from arena.scoresheets import cells, columns
from arena.scoresheets.columns import Hints, words
from arena.spreadsheet import Row, Sheet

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
    """Return what a player's own cell, such as "yes" or "L", says. None means it is no mark."""
    return _MARKS.get(cell.casefold(), LOST if cells.absent(cell) else None)


def marks_by_name(
    cell: str, names: Sequence[str], seats: Mapping[str, str] | None = None
) -> list[float] | None:
    """Return a mark for each player, from a cell that names the winners or a draw.

    `seats` has the player for each word that stands for a seat. None means that the cell names
    somebody who did not play.
    """
    if cell in names:
        return [WON if name == cell else LOST for name in names]
    known = {name.casefold(): name for name in names}

    def player(text: str) -> str | None:
        return known.get(text.strip().casefold()) or (seats or {}).get(" ".join(words(text)))

    winners = {player(cell)} if player(cell) else set(map(player, _BETWEEN_NAMES.split(cell)))
    if None not in winners:
        return [WON if name in winners else LOST for name in names]
    if (" ".join(words(cell)) or cell) in DRAWS:
        return [DREW] * len(names)
    return [LOST] * len(names) if cells.absent(cell) else None


def names_the_winner(heading: str) -> bool:
    """Return whether a heading can mean nothing else, unlike "result"."""
    return columns.means(words(heading), columns.WINNER - columns.RESULT)


def candidates(sheet: Sheet, hints: Hints, rows: Sequence[Row], names: set[str]) -> list[int]:
    """Return the columns that say who won. A "result" is one only if most of its cells do so."""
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
