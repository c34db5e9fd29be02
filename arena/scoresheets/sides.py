"""This module finds the two sides of a game in one row, and reads which of them won."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from arena.scoresheets import cells, columns, winners
from arena.scoresheets.columns import titles, words
from arena.spreadsheet import CsvRow, Sheet, heading

_SIDES = [
    *(("home", other) for other in ("away", "visitor", "visiting", "road", "guest")),
    *(("left", "right"), ("white", "black"), ("blue", "red"), ("a", "b"), ("1", "2")),
    *(("one", "two"), ("first", "second"), ("heim", "gast"), ("h", "a")),
    *(("winner", "loser"), ("winning", "losing"), ("w", "l"), ("", "opponent"), ("", "opp")),
]
_OF_FIRST = {"w": 1, "win": 1, "won": 1, "l": -1, "loss": -1, "lose": -1, "lost": -1}
_MINUS_ONE = {"-1", "-1.0", "\u22121", "\u20131"}
_SCORELINE = re.compile(r"([\d.,/½]+) ?[-:\u2013\u2014] ?([\d.,/½]+)")


class Sides(NamedTuple):
    """Sides are two columns, with the words that tell them apart, such as "home" and "away"."""

    columns: tuple[int, int]
    marks: tuple[str, str]


def find_sides(sheet: Sheet, vocabulary: set[str], may_be_bare: bool) -> Iterator[Sides]:
    """Yield the pairs of columns whose headings differ only in a word such as home and away."""
    headings = list(map(words, sheet.header))

    def rests(mark: str) -> Iterator[tuple[int, list[str]]]:
        for at, parts in enumerate(headings):
            if mark in parts or not mark:
                rest = [word for word in parts if word not in (mark, "p")]
                if columns.means(rest, vocabulary) or (may_be_bare and rest in ([], ["id"])):
                    yield at, rest

    for first, second in _SIDES:
        for (at_second, its_rest), (at_first, rest) in product(rests(second), rests(first)):
            is_alike = rest == its_rest or not its_rest
            if at_first != at_second and is_alike and (rest or headings[at_first]):
                yield Sides((at_first, at_second), (first, second))


def words_for_winner(
    sheet: Sheet, rows: Sequence[CsvRow], players: Sides, column: int
) -> dict[str, int]:
    """Return the first player's lead for each word that the column may hold."""
    values = {row.cells[column] for row in rows}
    leads = dict.fromkeys(winners.DRAWS, 0) | _OF_FIRST
    for at, mark, lead in zip(players.columns, players.marks, (1, -1)):
        spellings = [" ".join(words(sheet.header[at])), mark, mark[:1]]
        leads |= {
            f"{w}{end}": lead for w in spellings if w for end in ("", " win", " wins", " team")
        }
    if players.marks[0] == "left" and not {"r", "R"} & values:
        leads["l"] = -1
    if values & _MINUS_ONE:
        return leads | {"1": 1, "1 0": 1, "0": 0, "0 0": 0} | dict.fromkeys(_MINUS_ONE, -1)
    if "2" in values:  # The column is written as on a betting slip.
        return leads | {"1": 1, "2": -1, "0": 0}
    is_index = heading(sheet.header[column]) == "winner" and not values & {"0.5", "0,5", "½"}
    if is_index and "0" in values and "1" in values:
        cause = "may count from 0, or be the first player's points. Write the winner's name."
        raise sheet.error(sheet.top, f"0 and 1 in {titles(sheet, [column])} {cause}")
    leads |= dict.fromkeys(("1", "1 0", "yes", "true"), 1)
    leads |= dict.fromkeys(("0", "0 0", "no", "false"), -1)
    return leads | dict.fromkeys(("0 5", "½", "1 2"), 0)


def lead_in(
    cell: str, names: tuple[str, str], lead_by_word: dict[str, int], lowest_wins: bool
) -> float | None:
    """Return the first player's lead from a name, a score such as 3-1 or a word, or else None."""
    for fold in (str, str.casefold):
        if fold(cell) in map(fold, names):
            return 1 if fold(cell) == fold(names[0]) else -1
    if line := _SCORELINE.fullmatch(cell):
        first, second = (
            cells.with_point(n.replace("1/2", ".5").replace(",", ".")) for n in line.groups()
        )
        if isinstance(first, float) and isinstance(second, float):
            return second - first if lowest_wins else first - second
    return lead_by_word.get(cell if cell in _MINUS_ONE else " ".join(words(cell)) or cell)
