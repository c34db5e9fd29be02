"""This module matches submissions to the roster, by id or else by name.

A submission whose author is in doubt is nobody's.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.entries.identity import are_different, as_entrant, id_key, name_words, was_on_roster
from arena.entries.roster import PARTICIPANT
from arena.errors import did_you_mean
from arena.store.people import Person
from arena.store.records import Entrant
from arena.submissions.courses import CourseName
from arena.submissions.discovery import Submission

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


def _download_of(submission: Submission) -> Path:
    return submission.origin if submission.is_packed else submission.origin.parent


class Owner(NamedTuple):
    person: int | None
    """This is the place on the roster, or None if the work is nobody's."""
    note: str = ""


class _Match(NamedTuple):
    people: set[int]
    """These are the places on the roster of all whose work it could be."""
    is_by_name: bool = False
    remark: str = ""
    """These words follow the submission's name, and say what is odd about the match."""


class _Index:
    """An _Index finds places on the roster by id or by name."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._people = people
        self._by_id: defaultdict[str, set[int]] = defaultdict(set)
        self._by_other_id: defaultdict[str, set[int]] = defaultdict(set)
        self._by_letters: defaultdict[str, list[int]] = defaultdict(list)
        for at, person in enumerate(people):
            self._by_letters["".join(sorted("".join(name_words(person.name))))].append(at)
            if person.id:
                self._by_id[id_key(person.id)].add(at)
            for id in person.other_ids:
                self._by_other_id[id_key(id)].add(at)

    def with_id(self, id: str) -> set[int]:
        """Return the places with this id. Leading zeros count only if they tell two rows apart."""
        places = self._by_id.get(id_key(id), set())
        return {at for at in places if self._people[at].id == id} or places

    def with_other_id(self, id: str) -> set[int]:
        return self._by_other_id.get(id_key(id), set())

    def with_name(self, name: str) -> set[int]:
        words = name_words(name)
        alike = self._by_letters.get("".join(sorted("".join(words))), [])
        return {at for at in alike if _is_same_name(words, name_words(self._people[at].name))}


class Matcher:
    """A Matcher finds the person on a roster who handed in a submission.

    A roster need not say whose ids it has. So `submissions`, which is all that was handed in, shows
    whether they are the numbers in the files' names. `past_entrants` are those of the run so far.
    """

    def __init__(
        self,
        people: Sequence[Person],
        submissions: Iterable[Submission] = (),
        past_entrants: Sequence[Entrant] = (),
    ) -> None:
        self._people, self._index = people, _Index(people)
        self._groups = {tuple(name_words(person.group)) for person in people if person.group}
        self._authors: defaultdict[tuple[str, str], list[Entrant]] = defaultdict(list)
        for entrant in filter(was_on_roster, past_entrants):
            for mark in entrant.marks.keys() & {"id", "canvas", "handed in"}:
                self._authors[mark, id_key(entrant.marks[mark])].append(entrant)

        self._has_canvas_ids = any(person.system == "canvas" for person in people)
        self._canvas_ids_by_name: defaultdict[int, set[str]] = defaultdict(set)
        self._fitting_numbers: Counter[Path] = Counter()
        self._other_numbers: Counter[Path] = Counter()
        for submission in submissions:
            if submission.owner:
                self._weigh(submission.owner, _download_of(submission))

    def _weigh(self, owner: CourseName, download: Path) -> None:
        """Note whether the number in a file's name is the one that the roster has."""
        by_id, by_name = self._with_number(owner), self._index.with_name(owner.person)
        if owner.system == "canvas":
            self._has_canvas_ids |= bool(by_id & by_name if by_name else by_id)
            for at in by_name - by_id:
                self._canvas_ids_by_name[at].add(owner.id)
        elif owner.system == "moodle" and by_name:
            (self._fitting_numbers if by_id & by_name else self._other_numbers)[download] += 1

    def _with_number(self, owner: CourseName) -> set[int]:
        """Return the places with a file's number. One system's numbers mean nothing in another."""
        places = self._index.with_id(owner.id)
        return {at for at in places if self._people[at].system in ("", owner.system)}

    def _names(self, places: Iterable[int]) -> str:
        people = [self._people[at] for at in sorted(places)[:5]]
        is_shared = len({person.name for person in people}) < len(people)
        names = (f'"{person.name}"' + f" (id {person.id})" * is_shared for person in people)
        return " or ".join(names)

    def _namesakes(self, owner: CourseName, by_name: set[int]) -> _Match:
        ids = " and ".join(filter(None, (self._people[at].id for at in sorted(by_name)[:5])))
        rest = f"and not {ids}, so it is" if ids else "and other work has the same name, so it is"
        why = f"has the id {owner.id}, {rest} not taken for the work of {self._names(by_name)}."
        return _Match(set(), remark=why)

    def _by_plain_name(self, name: str) -> _Match:
        ids, index = [name, *_POSSIBLE_ID.findall(name)], self._index
        by_id = {at for id in ids for at in index.with_id(id)}
        by_id = by_id or {at for id in ids for at in index.with_other_id(id)}
        if not by_id:
            return _Match(index.with_name(name), is_by_name=True)
        by_name = index.with_name(_POSSIBLE_ID.sub(" ", name))
        return _Match(by_id & by_name or by_id | by_name)

    def _by_canvas_name(self, owner: CourseName) -> _Match:
        by_id, by_name = self._with_number(owner), self._index.with_name(owner.person)
        if by_id and by_name and not by_id & by_name:
            if not self._has_canvas_ids:
                return _Match(by_id | by_name)
            remark = f"has another's name, and goes by its id to {self._names(by_id)}."
            return _Match(by_id, remark=remark)
        if by_id or not by_name:
            return _Match(by_id)
        possible = {at for at in by_name if self._may_have_canvas_id(at, owner.id)}
        return _Match(possible, is_by_name=True) if possible else self._namesakes(owner, by_name)

    def _may_have_canvas_id(self, at: int, id: str) -> bool:
        """Return whether a person may have a Canvas id that is not on their row."""
        person = self._people[at]
        if len(self._canvas_ids_by_name.get(at, ())) > 1:
            return False
        if not person.id or person.system == "moodle":
            return True
        earlier = self._authors.get(("id", id_key(person.id)), ())
        had_another = any(entrant.marks.get("canvas", id) != id for entrant in earlier)
        if self._has_canvas_ids or had_another:
            return False
        # One file cannot show that the roster has another kind of id, unless that looks different.
        looks_alike = person.id.isdecimal() and len(person.id) == len(id)
        return len(self._canvas_ids_by_name) > 1 or not looks_alike

    def _by_moodle_name(self, owner: CourseName, download: Path) -> _Match:
        """Match a Moodle folder. Its number never decides alone, since that may be a group's or
        come from another assignment.
        """
        by_number, by_name = self._with_number(owner), self._index.with_name(owner.person)
        if by_number & by_name:
            return _Match(by_number & by_name)
        if tuple(name_words(owner.person)) in self._groups:
            return _Match(set(), remark="matches nobody, since it is the work of a group.")
        fits_roster = self._fitting_numbers[download] >= max(1, self._other_numbers[download])
        if by_name:
            on_worksheet = all(self._people[at].system == "moodle" for at in by_name)
            if fits_roster and on_worksheet and not by_number:
                return self._namesakes(owner, by_name)
            return _Match(by_name, is_by_name=True)
        return _Match({at for at in by_number if self._is_meant(at, owner.person, fits_roster)})

    def _is_meant(self, at: int, name: str, fits_roster: bool) -> bool:
        """Return whether a Moodle folder with a person's number and another name is theirs."""
        person = self._people[at]
        if re.fullmatch(PARTICIPANT, name, re.IGNORECASE):
            return person.system == "moodle"  # Blind marking hides the names.
        # Before Moodle 4.1, each member of a group had a folder named "Group-Full Name".
        endings = (name[dash.end() :] for dash in re.finditer("-", name))
        if any(at in self._index.with_name(ending) for ending in endings):
            return True
        return fits_roster and not set(name_words(name)).isdisjoint(name_words(person.name))

    def _match(self, submission: Submission) -> _Match:
        owner = submission.owner
        if submission.sender is not None:
            return _Match({submission.sender})
        if owner is None:
            return self._by_plain_name(submission.name)
        if owner.system == "canvas":
            return self._by_canvas_name(owner)
        if owner.system == "moodle":
            return self._by_moodle_name(owner, _download_of(submission))
        kind = "a Canvas quiz" if owner.system == "canvas quiz" else "anonymous grading in Canvas"
        return _Match(set(), remark=f"matches nobody on the roster, since it comes from {kind}.")

    def names_of_owner(self, submission: Submission) -> list[str]:
        """Return the roster's name and alias for a submission's author, unless that is in doubt."""
        people = [self._people[at] for at in self._match(submission).people]
        return list(filter(None, (people[0].name, people[0].alias))) if len(people) == 1 else []

    def _earlier_author(self, submission: Submission, fingerprint: str, at: int) -> Entrant | None:
        """Return the namesake of this person whose work the run knows this to be, if any."""
        person, keys = as_entrant(self._people[at]), [("handed in", id_key(fingerprint))]
        if submission.owner and submission.owner.system == "canvas":
            keys += [(mark, id_key(submission.owner.id)) for mark in ("id", "canvas")]
        authors = [author for key in keys for author in self._authors.get(key, ())]
        name = person.marks["person"]
        namesakes = [author for author in authors if author.marks["person"] == name]
        is_anothers = namesakes and all(are_different(author, person) for author in namesakes)
        return namesakes[0] if is_anothers else None

    def owner_of(self, submission: Submission, fingerprint: str = "") -> Owner:
        """Return whose a submission is. `fingerprint` is that of its files."""
        places, is_by_name, remark = self._match(submission)
        what = submission.origin.name + (f":{submission.name}" if submission.is_packed else "")
        if len(places) == 1:
            (at,) = places
            author = self._earlier_author(submission, fingerprint, at) if is_by_name else None
            if not author:
                return Owner(at, remark and f"{what} {remark}")
            remark = (
                f"was handed in by the {self._names(places)} with the id "
                f"{author.marks.get('id', author.id)}, and not by the one on the roster. If it is "
                "theirs too, put their id in the file's name."
            )
        elif places:
            remark = f"is ambiguous: it could be by {self._names(places)}."
        elif not remark:
            hint = did_you_mean(submission.name, (person.name for person in self._people))
            remark = f"matches nobody on the roster.{hint}"
        return Owner(None, f"{what} {remark} It plays as its own entrant, and gets no grade.")
