"""This module reads Canvas's downloads, its gradebook and its export of a group set."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from arena.spreadsheet import Sheet
from arena.store.people import Person
from arena.submissions.courses.rows import RosterRow
from arena.submissions.courses.system import (
    Attribution,
    CourseName,
    CourseSystem,
    Delivery,
    RosterLookup,
)

_UPLOAD = re.compile(r"(.+?)_(late_)?(\d+)_(\d{3,})_(.+)", re.IGNORECASE | re.DOTALL)
_QUIZ = re.compile(r"(([-\w]*?)(\d+))_question_\d+_(\d{1,29})_(.+)", re.DOTALL)
_ANONYMOUS = re.compile(r"(LATE_)?(anon_[a-zA-Z0-9]{5})_(\d{1,29})_(.+)", re.DOTALL)
_SENT_AGAIN = re.compile(r"(?:-\d{1,3})+(?=\.[^.]+$|\.tar\.\w+$|$)")
_NO_STUDENTS = ("", "points possible", "student, test", "test student")
_TEST_STUDENTS_LOGIN = re.compile(r"[0-9a-f]{40}")
_PERSONAL_COLUMNS = (
    *("student", "lastname", "firstname", "id", "sis user id", "sis login id", "integration id"),
    *("root account", "section", "name", "canvas user id", "user id", "login id", "sections"),
)
_ASSIGNMENT = re.compile(r".+ \(\d+\)")


def _named(person: str, id: str, upload: str, file: str) -> CourseName:
    return CourseName("canvas", person, id, file, _SENT_AGAIN.sub("", file, 1), upload=int(upload))


class Canvas(CourseSystem):
    """Canvas puts the author's name and id before each file's name.

    A group's file has the group's name and one member's id.
    """

    name = "canvas"

    @classmethod
    def parse(cls, name: str) -> CourseName | None:
        if match := _ANONYMOUS.fullmatch(name):
            late, id, upload, file = match.groups()
            return _named(id, id, upload, file)._replace(late=bool(late))
        # An ordinary upload may itself be named like a file of a quiz.
        if (match := _QUIZ.fullmatch(name)) and not _UPLOAD.fullmatch(f"{match[1]}_question"):
            start, person, id, upload, file = match.groups()
            return _named(person.strip("_") or "quiz", start, upload, file)._replace(canvas_id=id)
        if (match := _UPLOAD.fullmatch(name)) and len(match[4]) < 30:
            person, late, id, upload, file = match.groups()
            return _named(person, id, upload, file)._replace(late=bool(late), canvas_id=id)
        return None

    @classmethod
    def reader_for(cls, sheet: Sheet) -> Callable[[RosterRow], Person | None] | None:
        headings = sheet.headings
        is_group_set = {"name", "canvas user id"} <= {*headings}
        has_names = "student" in headings or {"lastname", "firstname"} <= {*headings}
        starts_alike = headings[:2] == ["student", "id"] or headings[1:3] == ["firstname", "id"]
        has_ids = "sis login id" in headings or (starts_alike and "section" in headings)
        if not (is_group_set or (has_names and has_ids)):
            return None
        personal = [at for at, heading in enumerate(headings) if heading in _PERSONAL_COLUMNS]
        # An import needs an assignment's heading. The grades under it are not Arena's to keep.
        assignments = tuple((text, "") for text in sheet.header if _ASSIGNMENT.fullmatch(text))

        def read(row: RosterRow) -> Person | None:
            person = row.person(("canvas user id", "id"), logins=("user id", "login id"))
            is_test_student = _TEST_STUDENTS_LOGIN.fullmatch(row.cell("sis login id"))
            if person.name.casefold() in _NO_STUDENTS or (
                is_test_student and not row.cell("sis user id")
            ):
                return None
            group = row.cell("group name") if is_group_set else ""
            kept = row.kept(personal) + assignments
            return replace(
                person, system=cls.name, group=group, team=person.team or group, row=kept
            )

        return read

    def __init__(self, roster: RosterLookup, deliveries: Sequence[Delivery]) -> None:
        super().__init__(roster, deliveries)
        self._has_canvas_ids = any(person.system == self.name for person in roster.people)
        self._ids_by_name: defaultdict[int, set[str]] = defaultdict(set)
        for _, owner, _ in deliveries:
            if owner and owner.canvas_id:
                id, by_id, by_name = self._candidates(owner)
                self._has_canvas_ids |= bool(by_id & by_name if by_name else by_id)
                for at in by_name - by_id:
                    self._ids_by_name[at].add(id)

    def _candidates(self, owner: CourseName) -> tuple[str, set[int], set[int]]:
        """Return the id in a file's name, the places with that id, and those with its name."""
        roster, digits = self.roster, owner.canvas_id
        if owner.id != digits:  # A quiz joins the id to the name, which may end in a digit.
            for cut in range(1, len(digits)):
                by_id = roster.with_number(digits[cut:], self.name)
                if both := by_id & roster.with_name(owner.person + digits[:cut]):
                    return digits[cut:], both, both
        return digits, roster.with_number(digits, self.name), roster.with_name(owner.person)

    def match(self, owner: CourseName, download: Path) -> Attribution:
        if not owner.canvas_id:
            return self._anonymous(owner.id)
        id, by_id, by_name = self._candidates(owner)
        if group := self._group(owner, by_id, by_name):
            return group
        names = self.roster.names(by_id)
        if by_id and by_name and not by_id & by_name:
            if not self._has_canvas_ids:
                return Attribution(by_id | by_name)
            return Attribution(by_id, remark=f"has another's name, and goes by its id to {names}.")
        if by_id and owner.id == id and not any(self._resembles(at, owner) for at in by_id):
            remark = (
                f"goes by its id to {names}, who has another name. If it is a group's work, use "
                "Canvas's export of the groups as the roster, or add a team column."
            )
            return Attribution(by_id, remark=remark)
        if by_id or not by_name:
            return Attribution(by_id)
        possible = {at for at in by_name if self._may_have_id(at, id)}
        return Attribution(possible, True) if possible else self.of_namesake(id, by_name)

    def _resembles(self, at: int, owner: CourseName) -> bool:
        """Return whether a file has a part of this person's name, or their team is known."""
        person, text = self.roster.people[at], "".join(self.roster.words(owner.person))
        words = self.roster.words(person.name)
        telling = [word for word in words if len(word) > 2] or words
        return bool(person.team) or any(word in text for word in telling)

    def _anonymous(self, id: str) -> Attribution:
        people = {at for at in self.roster.with_login(id) if id in self.roster.people[at].other_ids}
        remark = (
            "matches nobody on the roster, since it comes from anonymous grading in Canvas. "
            "Download it again after posting the assignment's grades, or give the roster a column "
            "anonymous_id."
        )
        return Attribution(people, remark="" if people else remark)

    def _group(self, owner: CourseName, by_id: set[int], by_name: set[int]) -> Attribution | None:
        """Return whose work it is if it has a group's name, and otherwise None."""
        roster = self.roster
        # In the files of a group named team_1, the 1 stands where an id is expected.
        groups = roster.groups_named(owner.person + owner.id)
        member = roster.with_number(str(owner.upload), self.name)
        if fitting := {name: members for name, members in groups.items() if members & member}:
            return self.of_group(fitting)
        groups = roster.groups_named(owner.person)
        if not groups or by_id & by_name or (by_name and not by_id):
            return None
        if fitting := {name: members for name, members in groups.items() if members & by_id}:
            return self.of_group(fitting)
        if not by_id:
            return self.of_group(groups)
        remark = f'has the name of the group "{min(groups)}", and the id of {roster.names(by_id)}'
        return Attribution(set(), remark=f"{remark}, who is not in it.")

    def _may_have_id(self, at: int, id: str) -> bool:
        """Return whether a person may have a Canvas id that is not on their row."""
        person = self.roster.people[at]
        if len(self._ids_by_name.get(at, ())) > 1:
            return False
        if not person.id or person.system == "moodle":
            return True
        earlier = self.roster.earlier("id", person.id)
        had_another = any(entrant.marks.get("canvas", id) != id for entrant in earlier)
        if self._has_canvas_ids or had_another:
            return False
        # One file cannot show that the roster has another kind of id, unless that looks different.
        looks_alike = person.id.isdecimal() and len(person.id) == len(id)
        return len(self._ids_by_name) > 1 or not looks_alike
