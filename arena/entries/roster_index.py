"""This module finds people on a roster by their ids, names and groups."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from arena.entries.identity import id_key, name_words, was_on_roster
from arena.store.people import Person
from arena.store.records import Entrant
from arena.submissions.courses.system import Attribution

_WITH_OWN_NUMBERS = ("canvas", "moodle")
"""The ids on these systems' rosters mean nothing outside the system."""
_POSSIBLE_ID = re.compile(r"[^\W_]*\d{3}[^\W_]*")
"""A shorter number in a file's name is more likely a version's or an exercise's."""


def _spells(text: str, words: Sequence[str]) -> bool:
    """Return whether the words, in some order and with nothing between them, make the text."""
    ways = {("", tuple(words))}
    for _ in words[:12]:
        ways = {
            (start + word, left[:at] + left[at + 1 :])
            for start, left in ways
            for at, word in enumerate(left)
            if text.startswith(word, len(start))
        }
    return (text, ()) in ways


def _is_same_name(first: list[str], second: list[str]) -> bool:
    """Return whether two names have the same words, in any order or run together as in Canvas."""
    is_run_together = _spells("".join(first), second) or _spells("".join(second), first)
    return sorted(first) == sorted(second) or is_run_together


def _letters(name: str) -> str:
    """Return what is left of a group's name in any system's download."""
    return "".join(name_words(name)) or name


class RosterIndex:
    """A RosterIndex is the RosterLookup for these people and the run's entrants so far."""

    def __init__(self, people: Sequence[Person], past_entrants: Sequence[Entrant]) -> None:
        self.people = people
        self._by_id: defaultdict[str, set[int]] = defaultdict(set)
        self._by_other_id: defaultdict[str, set[int]] = defaultdict(set)
        self._by_letters: defaultdict[str, list[int]] = defaultdict(list)
        self._groups: defaultdict[str, dict[str, set[int]]] = defaultdict(dict)
        for at, person in enumerate(people):
            self._by_letters["".join(sorted("".join(name_words(person.name))))].append(at)
            if person.id:
                self._by_id[id_key(person.id)].add(at)
            for id in filter(None, (*person.other_ids, person.id_number, person.email)):
                self._by_other_id[id_key(id)].add(at)
            for group in filter(None, (person.group, person.team)):
                self._groups[_letters(group)].setdefault(group, set()).add(at)
        self._earlier: defaultdict[tuple[str, str], list[Entrant]] = defaultdict(list)
        for entrant in filter(was_on_roster, past_entrants):
            for mark in entrant.marks.keys() & {"id", "canvas", "handed in"}:
                self._earlier[mark, id_key(entrant.marks[mark])].append(entrant)

    def _with_id(self, id: str) -> set[int]:
        """Return the places with this id. Leading zeros count only if they tell two rows apart."""
        places = self._by_id.get(id_key(id), set())
        return {at for at in places if self.people[at].id == id} or places

    def with_number(self, number: str, system: str) -> set[int]:
        others = {*_WITH_OWN_NUMBERS} - {system}
        return {at for at in self._with_id(number) if self.people[at].system not in others}

    def with_login(self, login: str) -> set[int]:
        if not login:
            return set()
        return self._by_other_id.get(id_key(login)) or self.with_number(login, "")

    def with_name(self, name: str) -> set[int]:
        words = name_words(name)
        alike = self._by_letters.get("".join(sorted("".join(words))), [])
        return {at for at in alike if _is_same_name(words, name_words(self.people[at].name))}

    def with_plain_name(self, name: str) -> Attribution:
        ids = [name, *_POSSIBLE_ID.findall(name)]
        by_id = {at for id in ids for at in self._with_id(id)}
        by_id = by_id or {at for id in ids for at in self._by_other_id.get(id_key(id), ())}
        if not by_id:
            return Attribution(self.with_name(name), is_by_name=True)
        by_name = self.with_name(_POSSIBLE_ID.sub(" ", name))
        return Attribution(by_id & by_name or by_id | by_name)

    def groups_named(self, name: str) -> dict[str, set[int]]:
        return self._groups.get(_letters(name), {})

    def earlier(self, mark: str, value: str) -> Sequence[Entrant]:
        return self._earlier.get((mark, id_key(value)), ())

    def words(self, name: str) -> list[str]:
        return name_words(name)

    def names(self, places: Iterable[int]) -> str:
        people = [self.people[at] for at in sorted(places)[:5]]
        is_shared = len({person.name for person in people}) < len(people)
        names = (f'"{person.name}"' + f" (id {person.id})" * is_shared for person in people)
        return " or ".join(names)
