"""Whose a submission is: by id, or else by name. A doubtful one is nobody's."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.entries.roster import Person
from arena.errors import did_you_mean
from arena.submissions.discovery import Submission

_PLAIN_LETTERS = str.maketrans(
    {
        "ø": "o",
        "ł": "l",
        "đ": "d",
        "ð": "d",
        "ħ": "h",
        "\u0131": "i",
        "æ": "ae",
        "œ": "oe",
        "þ": "th",
    }
)


def name_words(name: str) -> list[str]:
    """Without case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(c for c in letters if not unicodedata.combining(c)).translate(_PLAIN_LETTERS)
    return re.findall(r"[^\W_]+", plain)


def _spells(text: str, words: Sequence[str]) -> bool:
    """Whether the words, in some order and with nothing between them, make the text."""
    ways = {("", tuple(words))}
    for _ in words[:12]:
        ways = {
            (start + word, left[:at] + left[at + 1 :])
            for start, left in ways
            for at, word in enumerate(left)
            if text.startswith(word, len(start))
        }
    return (text, ()) in ways


def _is_same_name(one: list[str], other: list[str]) -> bool:
    """In any order, and also where one of them runs its words together, as Canvas does."""
    return (
        sorted(one) == sorted(other) or _spells("".join(one), other) or _spells("".join(other), one)
    )


def _id_key(id: str) -> str:
    """A spreadsheet drops leading zeros."""
    return id.casefold().lstrip("0")


class Owner(NamedTuple):
    person: int | None
    """On the roster."""
    note: str = ""


class Matcher:
    def __init__(self, people: Sequence[Person]) -> None:
        self._people = people
        self._by_id = {_id_key(one.id): at for at, one in enumerate(people) if one.id}
        self._by_other_id: defaultdict[str, set[int]] = defaultdict(set)
        self._by_letters: defaultdict[str, list[int]] = defaultdict(list)
        for at, person in enumerate(people):
            self._by_letters["".join(sorted("".join(name_words(person.name))))].append(at)
            for id in person.other_ids:
                self._by_other_id[_id_key(id)].add(at)

    def _with_id(self, submission: Submission) -> set[int]:
        if submission.owner:
            ids = [submission.owner.id]
        else:  # a short number in a name is more likely a version's or an exercise's
            ids = [submission.name, *re.findall(r"[^\W_]*\d{3}[^\W_]*", submission.name)]
        found = {self._by_id[key] for key in map(_id_key, ids) if key in self._by_id}
        if found or submission.owner:
            return found
        return {at for id in ids for at in self._by_other_id.get(_id_key(id), ())}

    def _with_name(self, name: str) -> set[int]:
        words = name_words(name)
        alike = self._by_letters.get("".join(sorted("".join(words))), [])
        return {at for at in alike if _is_same_name(words, name_words(self._people[at].name))}

    def people_for(self, submission: Submission) -> list[int]:
        """All whose it could be."""
        if submission.sender is not None:
            return [submission.sender]
        return sorted(self._with_id(submission) or self._with_name(submission.name))

    def owner_of(self, submission: Submission) -> Owner:
        if submission.sender is not None:
            return Owner(submission.sender)
        found, by_name = self.people_for(submission), self._with_name(submission.name)
        names = [f'"{self._people[at].name}"' for at in found]
        what = submission.origin.name + (f":{submission.name}" if submission.is_packed else "")
        if len(found) == 1 and by_name and found[0] not in by_name:
            return Owner(found[0], f"{what} has another's name, and goes by its id to {names[0]}.")
        if len(found) == 1:
            return Owner(found[0])
        if found:
            why = f"is ambiguous: it could be by {' or '.join(names[:5])}."
        else:
            hint = did_you_mean(submission.name, (person.name for person in self._people))
            why = f"matches nobody on the roster.{hint}"
        return Owner(None, f"{what} {why} It plays as its own entrant, and gets no grade.")
