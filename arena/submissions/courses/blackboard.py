"""This module reads Blackboard's download of an assignment, and its Grade Center's table."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from arena.errors import InputError
from arena.spreadsheet import Sheet
from arena.store.people import Person
from arena.submissions.courses.rows import RosterRow
from arena.submissions.courses.system import (
    AssignmentPrefixes,
    Attribution,
    CourseName,
    CourseSystem,
    Delivery,
    RosterLookup,
    Submitter,
)
from arena.text import read_text

_FILE = re.compile(r"(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))", re.DOTALL)
_RECEIPT = re.compile(r"Name: (.{1,200}) \((.{1,200})\)$", re.MULTILINE)
_COLUMNS = ["last name", "first name", "username"]


def _submitter_on(receipt: Path) -> Submitter | None:
    try:
        match = _RECEIPT.match(read_text(receipt, 1))
    except InputError:
        return None
    return Submitter(match[1], match[2]) if match else None


class Blackboard(CourseSystem):
    """Blackboard names a file ASSIGNMENT_USER_attempt_TIME_FILE, and adds a receipt per attempt."""

    name = "blackboard"

    @classmethod
    def parse(cls, name: str) -> CourseName | None:
        if not (match := _FILE.fullmatch(name)):
            return None
        start, time, file = match.groups("")
        named = CourseName(cls.name, start.partition("_")[2], start, file, file, attempt=time)
        return named._replace(is_files=bool(file), is_receipt=not file)

    @classmethod
    def authors_of(cls, folder: Path, paths: Sequence[Path]) -> dict[Path, CourseName]:
        authors = super().authors_of(folder, paths)
        receipts = {
            owner.id: submitter
            for path, owner in authors.items()
            if owner.is_receipt and (submitter := _submitter_on(path))
            if owner.id.endswith(f"_{submitter.id}")
        }
        for path, owner in authors.items():
            if submitter := receipts.get(owner.id):
                authors[path] = owner._replace(person=submitter.name, submitters=(submitter,))
        return authors

    @classmethod
    def reader_for(cls, sheet: Sheet) -> Callable[[RosterRow], Person | None] | None:
        if sheet.headings[:3] != _COLUMNS:
            return None

        def read(row: RosterRow) -> Person | None:
            person, login = row.person(), row.cell("username")
            if login.endswith("_previewuser"):
                return None
            return replace(
                person, id=person.id or login or None, system=cls.name, row=row.kept(range(3))
            )

        return read

    def __init__(self, roster: RosterLookup, deliveries: Sequence[Delivery]) -> None:
        super().__init__(roster, deliveries)
        names = [
            (download, owner.id)
            for _, owner, download in deliveries
            if owner and owner.system == self.name
        ]
        self._prefixes = AssignmentPrefixes(
            names, "_", lambda user: roster.with_login(user) or roster.groups_named(user)
        )

    def match(self, owner: CourseName, download: Path) -> Attribution:
        roster = self.roster
        users = [submitter.id for submitter in owner.submitters]
        users = users or self._prefixes.logins(download, owner.id)
        if people := {at for user in users for at in roster.with_login(user)}:
            return Attribution(people)
        if groups := {name: at for user in users for name, at in roster.groups_named(user).items()}:
            return self.of_group(groups)
        if not owner.submitters:
            # The last word may be only part of a user name, but a number in it is still theirs.
            last = owner.id.rpartition("_")[2]
            return roster.with_plain_name(last) if re.search(r"\d{3}", last) else Attribution(set())
        by_name = roster.with_name(owner.person)
        if any(roster.people[at].system == self.name for at in by_name):
            return self.of_namesake(users[0], by_name)
        by_id = roster.with_plain_name(users[0])
        return by_id if by_id.people else Attribution(by_name, is_by_name=True)
