"""This module knows how browsers, file managers and Canvas change the name of a file's copy."""

import functools
import re
import unicodedata

_END = r"(?=\.[^ ]*$|$)"
_CLEAR_MARK = re.compile(
    rf"(?: ?\(\d{{1,3}}\)|(?: -)? (?:copy|kopie|copie|copia)(?: \d+)?){_END}", re.I
)
_NUMBER = re.compile(rf"[- ]\d{{1,3}}{_END}")
_EXTRA_ENDING = re.compile(r"(?<=\.py)\.txt$|(\.\w+)(?=\1$)", re.I)
_MOST_EARLIER_NAMES = 16


def folded(name: str) -> str:
    """Return a form that is equal for the names which macOS and Windows do not tell apart."""
    return unicodedata.normalize("NFC", name).casefold()


@functools.lru_cache(maxsize=1 << 14)
def earlier_names(name: str, clear_only: bool = False) -> tuple[str, ...]:
    """Return the names that a file may have had before it was copied, with the nearest first.

    The number in `q-1.pkl` or `q 2.pkl` may be its author's, so `clear_only` leaves it in place.
    """
    marks = [_CLEAR_MARK, _EXTRA_ENDING] if clear_only else [_CLEAR_MARK, _EXTRA_ENDING, _NUMBER]
    names = [name]
    for later in names:
        for match in (match for mark in marks for match in mark.finditer(later)):
            earlier = later[: match.start()] + later[match.end() :]
            if match.start() and earlier not in names and len(names) <= _MOST_EARLIER_NAMES:
                names.append(earlier)
    return tuple(names[1:])


def recency(name: str) -> tuple[list[int], int, str]:
    """Return a key that is highest for the latest of several copies of one file."""
    return [int(number) for number in re.findall("[0-9]+", name)], len(name), name
