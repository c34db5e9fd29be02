"""This module tells a player's scores from numbers about the game, such as its length."""

import re
from collections.abc import Sequence
from math import isclose
from statistics import median

from arena.scoresheets import cells, columns
from arena.scoresheets.columns import titles, words
from arena.spreadsheet import CsvRow, Sheet

SUMS = {"total", "totals", "sum", "summe", "gesamt", "average", "avg", "mean", "wins", "rating"}
_PLAIN = columns.GAME | columns.WINNER | SUMS | {"", "id", "no", "nr", "n", "number", "index"}
_PLAIN |= {"notes", "note", "comment", "comments", "duration", "minutes", "players", "month"}
_PLAIN |= {"location", "place", "where", "rounds", "turns", "length", "row", "start", "end"}
_PLAIN |= {"price", "prize", "pot", "dealer", "dur", "yr", "rnd", "tbl", "rd", "wk", "sec"}
"""These headings are never a player's name."""
_TELLING = """
    age anzahl attendance bgg bonus complexity coop cooperative cost count date dauer diff
    difference difficulty duration edition elapsed fee game games generations handicap hands hours
    hrs id incomplete index jahr length margin millis mins minute minuten minutes month moves num
    number penalty players plays playtime qty quantity rating round rounds runtime season seconds
    secs seed session spread stake stakes table teams temp temperature time timestamp total turn
    turns unnamed week weight winner year years zeit
"""
_TELLING_WORDS = frozenset(_TELLING.split())
"""A heading that holds any of these words is about the game."""
_RUN_TOGETHER = re.compile(
    r"^(?:bgg|year|rating)|duration|minutes|length|(?:players|(?:game|play|object)(?:id|time|date))$"
)
"""This pattern finds such words in a heading that has no breaks, such as DURATIONMIN."""
_PART_OF_A_GAME = re.compile(r"(?:r|rd|g|q|wk|set|hole|leg|end|heat|race|match|spiel|runde) \d+")
_YEARS = range(1900, 2101)
_AS_A_PROGRAM_WRITES = re.compile(r"[a-z]{2,}(?:[A-Z][a-z]+)+")


def is_about_the_game(heading: str) -> bool:
    parts = words(heading)
    return (
        columns.means(parts, _PLAIN)
        or not _TELLING_WORDS.isdisjoint(parts)
        or any(map(_RUN_TOGETHER.search, parts))
        or bool(_PART_OF_A_GAME.fullmatch(" ".join(parts)))
    )


def _numbers(rows: Sequence[CsvRow], at: int) -> list[float]:
    values = (cells.with_point(row.cells[at]) for row in rows)
    return [value for value in values if isinstance(value, float)]


def guessed_columns(sheet: Sheet, rows: Sequence[CsvRow]) -> list[int]:
    """Return the columns of numbers that are left out only because of one word in their heading.

    A player's name could hold that word, so the user is told of them.
    """
    return [
        at
        for at, heading in enumerate(sheet.header)
        if is_about_the_game(heading)
        and not columns.means(words(heading), _PLAIN)
        and any(cells.is_number(row.cells[at]) for row in rows[:1000])
    ]


def ends_in_a_sum(rows: Sequence[CsvRow], players: Sequence[int]) -> bool:
    """Return whether the last row has no label, and holds the sum of each player's column."""
    if len(rows) < 3 or any(cell for at, cell in enumerate(rows[-1].cells) if at not in players):
        return False
    has_labels = any(cell for at, cell in enumerate(rows[-2].cells) if at not in players)
    return (has_labels or len(rows) > 3) and all(
        isclose(sum(_numbers(rows[:-1], at)), sum(_numbers(rows[-1:], at))) for at in players
    )


def _doubt(heading: str, numbers: Sequence[float], others: Sequence[float]) -> str | None:
    """Return what the numbers look like, if they are unlike the other players' scores."""
    typical = max(1, median(map(abs, others)))
    if all(number in _YEARS for number in numbers) and not 1000 < typical < 4000:
        return "years"
    if heading.casefold().rstrip(".") == "min" and min(numbers) > max(others):
        return "minutes"
    if len(numbers) > 5 and all(n == numbers[0] + step for step, n in enumerate(numbers)):
        return "a running number"
    if len(numbers) > 2 and set(numbers) <= {0, 1} and typical > 10:
        return "yes and no"
    # The more games and rivals there are, the less a wide gap in all of them can be skill.
    gap = 4 if len(others) > max(7, 1.5 * len(numbers)) else 20
    is_far_above = min(numbers) > gap * max(1, *others)
    is_far_below = 0 < 3 * gap * min(numbers) <= 3 * gap * max(numbers) < min(others)
    return "another kind of number" if len(numbers) > 2 and (is_far_above or is_far_below) else None


def refuse_doubtful_players(sheet: Sheet, rows: Sequence[CsvRow], players: Sequence[int]) -> None:
    """Raise InputError if a column would be rated as a player, but does not look like one."""
    rows, names = rows[:200], {sheet.header[at] for at in players}
    if (
        0 not in players
        and len(labels := {row.cells[0] for row in rows}) == len(rows)
        and labels == names
    ):
        raise sheet.error(
            sheet.top,
            "this is a cross table, with the same names along the top and down the side. "
            "Write a row for each game, as in White,Black,Result.",
        )
    numbers = {at: scores for at in players[:50] if (scores := _numbers(rows, at))}
    is_an_export = any(
        _AS_A_PROGRAM_WRITES.fullmatch(heading) and is_about_the_game(heading)
        for heading in sheet.header
    )
    for at in numbers:
        others = [number for other in numbers if other != at for number in numbers[other]]
        doubt = _doubt(sheet.header[at], numbers[at], others) if others else None
        if is_an_export and _AS_A_PROGRAM_WRITES.fullmatch(sheet.header[at]):
            doubt = "a field of an app's export"
        if doubt:
            raise sheet.error(
                sheet.top,
                f"{titles(sheet, [at])} looks like {doubt}, and not like a player's scores. "
                "Give --player-column once for each column that is a player's.",
            )
