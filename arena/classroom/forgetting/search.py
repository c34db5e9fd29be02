"""This module finds whom the organiser means, in all the stores of a run's folder."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from arena.classroom.forgetting.spellings import Spellings, word_orders
from arena.entries.identity import (
    are_different,
    as_entrant,
    id_key,
    name_key,
    name_words,
    was_on_roster,
)
from arena.errors import InputError, suggestion
from arena.store.people import Person
from arena.store.records import Entrant, Entry

_ID_MARKS = ("id", "canvas", "id number", "email")


class Listed(NamedTuple):
    """A Listed is a person as one store has them, with the entrant that they are or belong to."""

    store: Path
    number: int
    entrant: Entrant
    member: Person | None
    bots: frozenset[str] = frozenset()
    past: frozenset[str] = frozenset()
    """A team has played under these names and from these paths, which may name former members."""

    @property
    def person(self) -> Entrant:
        """This has the name and the marks of the person alone, without those of a team."""
        is_team = len(self.entrant.members) > 1 or self.entrant.team
        return as_entrant(self.member) if self.member and is_team else self.entrant

    @property
    def ids(self) -> set[str]:
        person = self.person
        marks = (person.marks.get(mark, "") for mark in (*_ID_MARKS, "other ids"))
        return {id for text in (person.id or "", *marks) for id in text.split("\n") if id}


def people_in(
    store: Path, entrants: Mapping[int, Entrant], entries: Sequence[Entry] = ()
) -> Iterator[Listed]:
    played: dict[int | None, list[Entry]] = {}
    for entry in entries:
        played.setdefault(entry.entrant, []).append(entry)
    for number, entrant in entrants.items():
        bots = frozenset(entry.name for entry in played.get(number, ()))
        past = set(entrant.seed_names.values())
        for entry in played.get(number, ()) if entrant.team else ():
            past |= {entry.name, entry.submission, PureWindowsPath(entry.place).name}
        for member in () if entrant.is_forgotten else entrant.members or [None]:
            yield Listed(store, number, entrant, member, bots, frozenset(past))


def _run_together(name: str) -> set[str]:
    return {"".join(words).casefold() for words in word_orders(name)}


def _share_an_id(first: Entrant, second: Entrant) -> bool:
    marks = (mark for mark in _ID_MARKS if mark in first.marks and mark in second.marks)
    return any(id_key(first.marks[mark]) == id_key(second.marks[mark]) for mark in marks)


def _same_person(chosen: Listed, everybody: Sequence[Listed]) -> list[Listed]:
    """Return all listings of a person. A name is enough only if no namesake could have it."""
    person, spellings = chosen.person, _run_together(chosen.person.name)
    named = [one for one in everybody if spellings & _run_together(one.person.name)]
    rosters = [one.store for one in named if one.person.on_roster]
    has_namesake = len(rosters) > len(set(rosters)) or any(
        are_different(person, one.person) for one in named
    )

    def is_same(one: Listed) -> bool:
        other = one.person
        if one is chosen or are_different(person, other):
            return one is chosen
        if _share_an_id(person, other):
            return True
        if has_namesake:
            is_equal = (person.name, person.id, person.alias) == (other.name, other.id, other.alias)
            return is_equal and one.store != chosen.store
        # Two folders of bots may have equal names, and each is a different entrant.
        is_known = was_on_roster(person) or was_on_roster(other)
        is_copy = one.store != chosen.store and one.number == chosen.number
        return (is_known or is_copy) and one in named

    return list(filter(is_same, everybody))


def _former_member(text: str, everybody: Sequence[Listed]) -> list[Listed]:
    """Return a person of whom a run knows only because a team once played under their name."""
    others = {one.person.name for one in everybody}
    spellings = Spellings([text] if len(name_words(text)) > 1 else [], (), others)
    return [
        Listed(one.store, -1, Entrant(text), None)
        for one in everybody
        if any(map(spellings.occur_in, one.past))
    ]


def find_people(text: str, everybody: Sequence[Listed], folder: Path) -> list[Listed]:
    """Return every listing of the person, or of a team's members, whom the text names.

    Those that the text itself matches come first. Raise InputError unless it names exactly one
    person or team.
    """
    key = name_key(text)
    tests = (
        lambda one: text in (one.person.name, one.person.id, one.entrant.team),
        lambda one: text.casefold() in one.ids or (key and key == name_key(one.person.name)),
        lambda one: one.member and text == one.member.alias,
        lambda one: text in (one.entrant.name, one.entrant.alias, *one.bots),
        lambda one: key and key in map(name_key, (one.entrant.team, one.entrant.alias or "")),
    )
    for test in tests:
        if not (matches := list(filter(test, everybody))):
            continue
        first = matches[0]
        is_team = name_key(first.person.name) != key
        members = [one for one in matches if one[:2] == first[:2]] if is_team else [first]
        found = [one for member in members for one in _same_person(member, everybody)]
        if all(one in found for one in matches):
            return [*matches, *(one for one in found if one not in matches)]
        choices = {
            " or ".join(filter(None, [one.person.id, *sorted(one.bots)])) or one.person.name
            for one in matches
        }
        raise InputError(
            f'{folder}: "{text}" fits several entrants, so nothing was changed. '
            f"Give an id or a bot's name: {'; '.join(sorted(choices)[:20])}."
        )
    if former := _former_member(text, everybody):
        return former
    hint = suggestion(text, (one.person.name for one in everybody))
    raise InputError(
        f'{folder}: has no entrant named "{text}", or has forgotten them already.{hint}'
    )
