"""This module finds a person's names and ids in text, however a course system has spelt them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from arena.entries.identity import name_words

_LETTER, _LETTER_OR_DIGIT = r"[^\W\d_]", r"[^\W_]"
_ID_IN_DOWNLOAD = r"(?:_(?:late_)?\d+(?=_))?"
"""A course system puts a number for the person after their name, and it goes with the name."""
_MOST_WORDS = 12


def word_orders(name: str) -> Iterator[list[str]]:
    """Yield a name's words in each order that rosters use, with and without their accents."""
    forms = [unicodedata.normalize(form, name) for form in ("NFC", "NFD")]
    forms.append(name.encode("ascii", "ignore").decode())
    lists = [name_words(name), *(re.findall(r"[\w\u0300-\u036f]+", form) for form in forms)]
    for words in lists:
        if len(words) >= min(2, len(lists[0])):
            for start in range(min(len(words), _MOST_WORDS)):
                yield words[start:] + words[:start]


def _name_pattern(name: str) -> list[str]:
    patterns = []
    for words in word_orders(name):
        before, after = (
            _LETTER_OR_DIGIT if edge.isdigit() else _LETTER for edge in (words[0][0], words[-1][-1])
        )
        spelt = r"[\W_]{0,3}".join(map(re.escape, words))
        patterns.append(f"(?<!{before}){spelt}(?!{after}){_ID_IN_DOWNLOAD}")
    return patterns


def _id_pattern(id: str) -> str:
    """Return a pattern that does not find the id within a longer word or number."""
    edge = r"\d" if id.isdecimal() else _LETTER_OR_DIGIT
    return rf"(?<!{edge})(?<!\d[.,:]){re.escape(id)}(?!{_LETTER_OR_DIGIT}|[.,:]\d)"


def _any_of(patterns: Iterable[str]) -> str:
    return "|".join(sorted(set(patterns), key=lambda text: (-len(text), text))) or "(?!)"


class Spellings:
    """Spellings finds names and ids as whole words, except within the names of `others`."""

    def __init__(self, names: Iterable[str], ids: Iterable[str], others: Iterable[str]) -> None:
        patterns = [pattern for name in names for pattern in _name_pattern(name)]
        wanted = _any_of([*patterns, *map(_id_pattern, filter(None, ids))])
        finder = re.compile(wanted, re.IGNORECASE)
        spared = _any_of(
            p for other in others if finder.search(other) for p in _name_pattern(other)
        )
        self._pattern = re.compile(f"(?:{spared})|({wanted})", re.IGNORECASE)

    def occur_in(self, text: str) -> bool:
        return any(match[1] for match in self._pattern.finditer(text))

    def replaced(self, text: str, substitute: str = "forgotten") -> str:
        return self._pattern.sub(lambda match: substitute if match[1] else match[0], text)


def with_texts_changed(value: Any, change: Callable[[str], str]) -> Any:
    """Return JSON data in which every text but the keys has been passed through `change`."""
    if isinstance(value, dict):
        return {key: with_texts_changed(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [with_texts_changed(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
