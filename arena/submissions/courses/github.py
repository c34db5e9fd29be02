"""This module reads GitHub Classroom's cloned repositories, and its roster or table of grades."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from arena.spreadsheet import Sheet
from arena.store.people import Person
from arena.submissions.courses.rows import ID_HEADINGS, RosterRow
from arena.submissions.courses.system import (
    AssignmentPrefixes,
    Attribution,
    CourseName,
    CourseSystem,
    Delivery,
    RosterLookup,
)

_LOGIN, _REPOSITORY = "github username", "student repository name"
_IDENTIFIER = ("identifier", "roster identifier")


class GitHubClassroom(CourseSystem):
    """GitHub Classroom names a repository ASSIGNMENT-LOGIN, or ASSIGNMENT-GROUP.

    `gh classroom clone student-repos` puts them all into a folder ASSIGNMENT-submissions.
    """

    name = "github"

    @classmethod
    def authors_of(cls, folder: Path, paths: Sequence[Path]) -> dict[Path, CourseName]:
        if not folder.name.endswith("-submissions"):
            return {}
        start = folder.name.removesuffix("submissions")
        return {
            path: CourseName(cls.name, path.name, path.name.removeprefix(start), folder=path.name)
            for path in paths
            if path.name.startswith(start) and path.is_dir()
        }

    @classmethod
    def reader_for(cls, sheet: Sheet) -> Callable[[RosterRow], Person | None] | None:
        headings = sheet.headings
        if _LOGIN not in headings or {*headings}.isdisjoint(_IDENTIFIER):
            return None
        kept = [at for at, heading in enumerate(headings) if heading in (*_IDENTIFIER, _LOGIN)]

        def read(row: RosterRow) -> Person:
            person = row.person((*ID_HEADINGS, "roster identifier"), logins=(_REPOSITORY,))
            # The teacher chose the identifier. The name is whatever the GitHub profile says.
            identifier = row.cell(*_IDENTIFIER)
            name = "" if re.search(r"[\d@]", identifier) else identifier
            group = row.cell("group name")
            return replace(
                person,
                name=name or person.name or identifier or row.cell(_LOGIN),
                system=cls.name,
                group="" if group.casefold() == "no group" else group,
                row=row.kept(kept),
            )

        return read

    def __init__(self, roster: RosterLookup, deliveries: Sequence[Delivery]) -> None:
        super().__init__(roster, deliveries)
        self._by_login: defaultdict[str, set[int]] = defaultdict(set)
        for at, person in enumerate(roster.people):
            for login in person.other_ids if person.system == self.name else ():
                self._by_login[login.casefold().removeprefix("@")].add(at)
        names = [(download, name) for name, owner, download in deliveries if not owner]
        self._prefixes = AssignmentPrefixes(names if self._by_login else (), "-", self._author)

    def _author(self, ending: str) -> Attribution | None:
        """Return the person or the group that the end of a repository's name stands for."""
        people, groups = self._by_login.get(ending.casefold()), self.roster.groups_named(ending)
        if not groups:
            return Attribution(people) if people else None
        group = self.of_group(groups)
        return Attribution(people | group.people) if people and people - group.people else group

    def _listed(self, repository: str) -> Attribution | None:
        """Return those for whom Classroom's table of grades names this repository."""
        if not (people := self._by_login.get(repository.casefold())):
            return None
        team = self.roster.people[min(people)].group if len(people) > 1 else ""
        return Attribution(people, is_joint=True, team=team)

    def match(self, owner: CourseName, download: Path) -> Attribution:
        if found := self._listed(owner.folder) or self._author(owner.id):
            return found
        if self._by_login:
            remark = f'matches nobody on the roster, which has no login or group "{owner.id}".'
            return Attribution(set(), remark=remark)
        by_login = self.roster.with_login(owner.id)
        return Attribution(by_login) if by_login else self.roster.with_plain_name(owner.id)

    def match_renamed(self, name: str, download: Path) -> Attribution | None:
        if not self._by_login or self.roster.with_name(name):
            return None
        found = list(filter(None, map(self._author, self._prefixes.logins(download, name))))
        if len(found) > 1:
            found = [Attribution({at for candidate in found for at in candidate.people})]
        return self._listed(name) or next(iter(found), None)
