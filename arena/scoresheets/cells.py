"""What a cell says about a result."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from enum import Enum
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
    BLANK = "blank"
    UNFINISHED = "unfinished"
    """Ranks last."""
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
"""None for a cell that makes no sense."""
LAST = inf


def absent(cell: str) -> Absent | None:
    return _ABSENT.get(cell.casefold())


def rank(cell: str) -> Value:
    found = _RANK.fullmatch(cell.casefold())
    return float(found[1].replace(",", ".")) if found else absent(cell)


def with_point(cell: str) -> Value:
    """As in 1,234.5, or a time such as 1:23.4."""
    if time := _TIME.fullmatch(cell):
        return int(time[1] or 0) * 3600 + int(time[2]) * 60 + float(time[3].replace(",", "."))
    text = cell.translate(_PLAIN).lower()
    try:
        number = float(text.replace(",", "")) if _POINT.fullmatch(text) else inf
    except ValueError:
        number = inf
    return number if isfinite(number) else absent(cell)


def with_comma(cell: str) -> Value:
    """As in 1.234,5."""
    return with_point(cell.translate(_SWAP_MARKS))


def is_number(cell: str) -> bool:
    """Return whether the cell is a score or a place, and neither a date nor a name such as P1."""
    is_numeric = any(isinstance(way(cell), float) for way in (with_point, with_comma, rank))
    return is_numeric and not cell[0].isalpha() and not _DATE.fullmatch(cell)


def notations(cells: Iterable[str], separator: str) -> Sequence[Callable[[str], Value]]:
    """The ways to read these numbers that are left. Two mean that both make sense, and differ."""
    marked = {cell for cell in cells if "," in cell or "." in cell}
    ways = [way for way in (with_point, with_comma) if None not in map(way, marked)]
    if not ways and all(with_point(c) is not None or with_comma(c) is not None for c in marked):
        return [lambda cell: with_point(cell.replace(",", "."))]  # both marks stand for decimals
    return ways if marked and separator != "," and ways else ways[:1] or [with_point]


def looks_like_places(games: Iterable[Collection[float]]) -> float:
    """The share of these games whose numbers could be places, from 0 or 1."""
    fits = []
    for game in games:
        if own := [number for number in game if number != LAST]:
            fits.append(min(own) in (0, 1) and max(own) <= len(game))
    return sum(fits) / max(1, len(fits))
