"""The two sides of a game in one row: their columns, and the words that say which has won."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.scoresheets import cells, columns, winners
from arena.scoresheets.columns import titles, words
from arena.spreadsheet import Row, Sheet, heading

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
        for other, its_rest in rests(second):
            for one, rest in rests(first):
                if one != other and (rest == its_rest or not its_rest) and (rest or headings[one]):
                    yield Sides((one, other), (first, second))


def words_for_winner(
    sheet: Sheet, rows: Sequence[Row], players: Sides, column: int
) -> dict[str, int]:
    """Return the first player's lead for each word that the column may hold."""
    said = {row.cells[column] for row in rows}
    known = dict.fromkeys(winners.DRAWS, 0) | _OF_FIRST
    for at, mark, lead in zip(players.columns, players.marks, (1, -1)):
        spellings = [" ".join(words(sheet.header[at])), mark, mark[:1]]
        known |= {
            f"{w}{end}": lead for w in spellings if w for end in ("", " win", " wins", " team")
        }
    if players.marks[0] == "left" and not {"r", "R"} & said:
        known["l"] = -1
    if said & _MINUS_ONE:
        return known | {"1": 1, "1 0": 1, "0": 0, "0 0": 0} | dict.fromkeys(_MINUS_ONE, -1)
    if "2" in said:  # as on a betting slip
        return known | {"1": 1, "2": -1, "0": 0}
    is_index = heading(sheet.header[column]) == "winner" and not said & {"0.5", "0,5", "½"}
    if is_index and "0" in said and "1" in said:
        cause = "may count from 0, or be the first player's points. Write the winner's name."
        raise sheet.error(sheet.top, f"0 and 1 in {titles(sheet, [column])} {cause}")
    return known | {
        "1": 1,
        "1 0": 1,
        "0": -1,
        "0 0": -1,
        "0 5": 0,
        "½": 0,
        "1 2": 0,
        "yes": 1,
        "no": -1,
        "true": 1,
        "false": -1,
    }


def lead_in(
    cell: str, names: tuple[str, str], known: dict[str, int], lowest_wins: bool
) -> float | None:
    """Return the first player's lead by a name, a score line or a known word. Else None."""
    for fold in (str, str.casefold):
        if fold(cell) in map(fold, names):
            return 1 if fold(cell) == fold(names[0]) else -1
    if line := _SCORELINE.fullmatch(cell):
        one, other = (
            cells.with_point(n.replace("1/2", ".5").replace(",", ".")) for n in line.groups()
        )
        if isinstance(one, float) and isinstance(other, float):
            return other - one if lowest_wins else one - other
    return known.get(cell if cell in _MINUS_ONE else " ".join(words(cell)) or cell)
