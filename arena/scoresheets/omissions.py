"""This module tells the user which rows and columns of a table were not rated."""

import csv
from collections.abc import Iterator, Mapping, Sequence

from arena.scoresheets import cells, columns
from arena.scoresheets.columns import Hints, titles, words
from arena.scoresheets.scoresheet import Scoresheet
from arena.spreadsheet import CsvRow, Sheet

_VOIDING = {"coop", "co op", "cooperative", "is coop", "incomplete", "unfinished", "abandoned"}
_VOIDING |= {"nowinstats", "no win stats", "ignored", "ignore", "exclude", "excluded", "void"}
_VOIDING |= {"cancelled", "canceled"}
_OF_A_RESULT = columns.WINNER | columns.RANK | columns.SCORE | {"draw", "tie", "loser", "status"}
_OF_A_RESULT |= {"quantity", "qty", "count", "weight", "wins", "losses", "opponent"}
_OF_A_RESULT |= {"second", "third", "runner up", "nd", "rd", "partner"}
_CHANGING_A_RESULT = {"penalty", "penalties", "pens", "shootout", "bonus", "handicap", "tiebreak"}
_CHANGING_A_RESULT |= {"tiebreaker", "forfeit", "walkover", "dnf", "dq", "disqualified", "overtime"}
_OF_A_SIDE = {"home", "away", "white", "black", "left", "right", "player", "p", "a", "b"}
_MOST_NAMED = 12


def voided_rows(sheet: Sheet, rows: Sequence[CsvRow]) -> dict[int, int]:
    """Return, by line, the column that marks a row as cooperative, unfinished or to be ignored."""
    return {
        row.line: at
        for at in columns.meaning(sheet, _VOIDING)
        if all(row.cells[at].casefold() in cells.YES | cells.NO | {""} for row in rows)
        for row in rows
        if row.cells[at].casefold() in cells.YES
    }


def _listed(sheet: Sheet, unused: Sequence[int]) -> str:
    more = f" and {len(unused) - _MOST_NAMED} more" if len(unused) > _MOST_NAMED else ""
    return titles(sheet, unused[:_MOST_NAMED], ", ") + more


def _may_change_results(sheet: Sheet, at: int, rows: Sequence[CsvRow], results: Scoresheet) -> bool:
    """Return whether an unused column speaks of results, or holds further players."""
    parts, values = words(sheet.header[at]), {row.cells[at] for row in rows}
    core = [word for word in parts if word not in _OF_A_SIDE and not word.isdecimal()]
    is_a_seats_team = core == ["team"] and core != parts
    if (
        is_a_seats_team
        or columns.means(core, _OF_A_RESULT)
        or _CHANGING_A_RESULT.intersection(parts)
    ):
        return len(values) > 1 or len(rows) == 1
    filled = [row for row in rows if row.cells[at]]
    further = sum(
        row.cells[at] in results.names and row.cells.count(row.cells[at]) == 1 for row in filled
    )
    return 2 * further > len(filled) and not all(map(cells.is_number, values - {""}))


def _rows_above_the_header(sheet: Sheet) -> Iterator[int]:
    for line, text in enumerate(sheet.text.split("\n", sheet.top)[: sheet.top - 1], 1):
        row = next(csv.reader([text[:10_000]], delimiter=sheet.separator), [])
        if sum(map(bool, row)) > 2 and any(map(cells.is_number, row)):
            yield line


def report(
    sheet: Sheet,
    hints: Hints,
    rows: Sequence[CsvRow],
    voided: Mapping[int, int],
    results: Scoresheet,
) -> None:
    """Name every unused column in the reading, and note what might have changed a result."""
    for line, at in sorted(voided.items()):
        results.tally("row", f"skipped, as {titles(sheet, [at])} says", line)
    for line in _rows_above_the_header(sheet):
        results.tally("row", "left out, above the header", line)
    read = results.columns | {*voided.values(), *columns.named(sheet, hints.columns)}
    unused = [
        at
        for at in range(len(sheet.header))
        if at not in read and any(row.cells[at] for row in rows)
    ]
    if unused:
        results.reading += f". Not used: {_listed(sheet, unused)}"
    if doubtful := [at for at in unused if _may_change_results(sheet, at, rows, results)]:
        results.note(f"The ratings take no account of {_listed(sheet, doubtful)}.")
