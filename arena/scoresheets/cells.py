"""This module reads a single cell as a rank, a score or the absence of a result."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from enum import Enum
from functools import lru_cache
from math import inf, isfinite

_RANK = re.compile(
    r"(?:[=#t]-? ?|p)?(\d{1,6}(?:[.,]\d{0,6})?) ?(?:st|nd|rd|th|[=º°]|\.=)?", re.ASCII
)
_TIME = re.compile(r"(?:(\d+):)?(\d+):([0-5]\d(?:[.,]\d+)?)", re.ASCII)
_POINT = re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?(?:e[-+]?\d+)?", re.ASCII)
_DATE = re.compile(r"\d{1,4}[./-]\d{1,2}[./-]\d{0,4}\b.*|(?:19|20)\d{6}")
_SWAP_MARKS = str.maketrans(".,", ",.")
_PLAIN = str.maketrans(
    {"\u2212": "-", "\u2013": "-", "½": ".5", "%": None} | dict.fromkeys(" '\xa0\u202f")
)


class Absent(Enum):
    """Absent is the reason why a cell holds no number."""

    BLANK = "blank"
    UNFINISHED = "unfinished"
    """The player started and did not finish, and so ranks last."""
    NOT_STARTED = "not started"


_WORDS = {
    Absent.BLANK: ("", "-", "--", "\u2013", "\u2014", "?", "*", "na", "n/a", "#n/a", "nan", "null"),
    Absent.UNFINISHED: ("dnf", "nc", "dq", "dsq", "ret", "retired", "nf", "disqualified", "dnc"),
    Absent.NOT_STARTED: ("dns", "dnp", "dnq", "wd", "absent"),
}
_ABSENT = {word: kind for kind, words in _WORDS.items() for word in words}
_UNPLAYED = ("none", "\\n", "tbd", "tba", "postponed", "cancelled", "canceled", "abandoned", "p-p")
_ABSENT |= dict.fromkeys((*_UNPLAYED, "no result", "unplayed", "not played"), Absent.BLANK)

YES = {"yes", "y", "true", "1", "1.0", "1,0", "x", "ja", "wahr", "oui", "sí", "si", "✓", "✔"}
NO = {"no", "n", "false", "f", "0", "0.0", "0,0", "nein", "falsch", "non"}

Value = float | Absent | None
"""A Value is what a cell says. It is None if the cell cannot be understood."""
LAST = inf


def absent(cell: str) -> Absent | None:
    return _ABSENT.get(cell.casefold())


@lru_cache(maxsize=1024)
def rank(cell: str) -> Value:
    """Read a place, in a form such as 2, 2nd, =2 or P2."""
    match = _RANK.fullmatch(cell.casefold())
    return float(match[1].replace(",", ".")) if match else absent(cell)


def with_point(cell: str) -> Value:
    """Read a number with a decimal point, such as 1,234.5, or a time such as 1:23.4 in seconds."""
    if time := _TIME.fullmatch(cell):
        return int(time[1] or 0) * 3600 + int(time[2]) * 60 + float(time[3].replace(",", "."))
    text = cell.translate(_PLAIN).lower()
    try:
        number = float(text.replace(",", "")) if _POINT.fullmatch(text) else inf
    except ValueError:
        number = inf
    return number if isfinite(number) else absent(cell)


def with_comma(cell: str) -> Value:
    """Read a number with a decimal comma, such as 1.234,5."""
    return with_point(cell.translate(_SWAP_MARKS))


def is_number(cell: str) -> bool:
    """Return whether the cell is a score or a place, and neither a date nor a name such as P1."""
    is_numeric = any(isinstance(way(cell), float) for way in (with_point, with_comma, rank))
    return is_numeric and not cell[0].isalpha() and not _DATE.fullmatch(cell)


def notations(cells: Iterable[str], separator: str) -> Sequence[Callable[[str], Value]]:
    """Return the notations, decimal point or decimal comma, in which these cells can be read.

    If both fit, both are returned, except in a file that is separated by commas.
    """
    marked = {cell for cell in cells if "," in cell or "." in cell}
    ways = [way for way in (with_point, with_comma) if None not in map(way, marked)]
    if not ways and all(with_point(c) is not None or with_comma(c) is not None for c in marked):
        return [lambda cell: with_point(cell.replace(",", "."))]  # Both marks stand for decimals.
    return ways if marked and separator != "," and ways else ways[:1] or [with_point]


def looks_like_places(games: Iterable[Collection[float]]) -> float:
    """Return the share of these games whose numbers could be places, counted from 0 or from 1."""
    fits = []
    for game in games:
        if numbers := [number for number in game if number != LAST]:
            fits.append(min(numbers) in (0, 1) and max(numbers) <= len(game))
    return sum(fits) / max(1, len(fits))
