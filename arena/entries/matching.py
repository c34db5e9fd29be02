"""This module matches submissions to the roster, by the rules of their course system.

A submission whose author is in doubt is nobody's.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.entries.identity import are_different, as_entrant
from arena.entries.roster_index import RosterIndex
from arena.errors import did_you_mean
from arena.store.people import Person
from arena.store.records import Entrant
from arena.submissions.courses import SYSTEMS
from arena.submissions.courses.system import Attribution, Delivery
from arena.submissions.discovery import Submission

NO_GRADE = "It plays as its own entrant, and gets no grade."
"""This sentence closes the note on work that is nobody's."""


def _delivery(submission: Submission) -> Delivery:
    download = submission.origin if submission.is_packed else submission.origin.parent
    return Delivery(submission.name, submission.owner, download)


class Owner(NamedTuple):
    """An Owner says who handed in a submission."""

    people: frozenset[int]
    """These are the roster's places of all who handed it in together. Nobody's work has none."""
    note: str = ""
    team: str = ""
    """This is the group's name, if the download has one."""


class Matcher:
    """A Matcher finds the people on a roster who handed in a submission.

    A roster need not say whose ids it has. So `submissions`, which is all that was handed in, shows
    whether they are the numbers in the files' names. `past_entrants` are those of the run so far.
    """

    def __init__(
        self,
        people: Sequence[Person],
        submissions: Iterable[Submission] = (),
        past_entrants: Sequence[Entrant] = (),
    ) -> None:
        self._people, self._index = people, RosterIndex(people, past_entrants)
        deliveries = list(map(_delivery, submissions))
        self._systems = {system.name: system(self._index, deliveries) for system in SYSTEMS}

    def _match(self, submission: Submission) -> Attribution:
        if submission.sender is not None:
            return Attribution({submission.sender})
        name, owner, download = _delivery(submission)
        if owner:
            return self._systems[owner.system].match(owner, download)
        renamed = (system.match_renamed(name, download) for system in self._systems.values())
        return next(filter(None, renamed), None) or self._index.with_plain_name(name)

    def names_of_owner(self, submission: Submission) -> list[str]:
        """Return the names that the roster has for a submission's authors, unless in doubt."""
        found = self._match(submission)
        if len(found.people) > 1 and not found.is_joint:
            return []
        people = [self._people[at] for at in sorted(found.people)]
        names = (name for person in people for name in (person.name, person.alias, person.team))
        return list(dict.fromkeys(filter(None, names)))

    def _earlier_author(self, submission: Submission, fingerprint: str, at: int) -> Entrant | None:
        """Return the namesake of this person whose work the run knows this to be, if any."""
        person, keys = as_entrant(self._people[at]), [("handed in", fingerprint)]
        if submission.owner and submission.owner.canvas_id:
            keys += [(mark, submission.owner.canvas_id) for mark in ("id", "canvas")]
        authors = [author for key in keys for author in self._index.earlier(*key)]
        name = person.marks["person"]
        namesakes = [author for author in authors if author.marks["person"] == name]
        is_anothers = namesakes and all(are_different(author, person) for author in namesakes)
        return namesakes[0] if is_anothers else None

    def _doubt(self, submission: Submission, fingerprint: str, found: Attribution) -> str:
        """Return why the work is nobody's, or nothing if it belongs to the people found."""
        if not found.people:
            hint = did_you_mean(submission.name, (person.name for person in self._people))
            return found.remark or f"matches nobody on the roster.{hint}"
        names = self._index.names(found.people)
        if len(found.people) > 1 and not found.is_joint:
            return f"is ambiguous: it could be by {names}."
        if found.is_by_name and (
            author := self._earlier_author(submission, fingerprint, min(found.people))
        ):
            return (
                f"was handed in by the {names} with the id {author.marks.get('id', author.id)}, "
                "and not by the one on the roster. If it is theirs too, put their id in the "
                "file's name."
            )
        return ""

    def owner_of(self, submission: Submission, fingerprint: str = "") -> Owner:
        """Return whose a submission is. `fingerprint` is that of its files."""
        found = self._match(submission)
        what = submission.origin.name + (f":{submission.name}" if submission.is_packed else "")
        if doubt := self._doubt(submission, fingerprint, found):
            return Owner(frozenset(), f"{what} {doubt} {NO_GRADE}")
        return Owner(frozenset(found.people), found.remark and f"{what} {found.remark}", found.team)
