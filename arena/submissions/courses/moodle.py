"""This module reads Moodle's download and its grading worksheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from arena.errors import InputError
from arena.spreadsheet import Sheet
from arena.store.people import Person
from arena.submissions.courses import moodle_words as words
from arena.submissions.courses import rows
from arena.submissions.courses.rows import RosterRow
from arena.submissions.courses.system import (
    Attribution,
    CourseName,
    CourseSystem,
    Delivery,
    RosterLookup,
)

_FOLDER = re.compile(r"(.+)_(\d+)_assignsubmission_([a-z]+)(?:_(.*))?", re.DOTALL)
_IDENTIFIER = re.compile(r"(\D+?) ?(\d+)")
_FEWEST_COLUMNS = 4
"""A worksheet has the identifier, the name, the status and the grade, in every language."""


def _identifier_column(sheet: Sheet) -> int | None:
    """Return the column that has a word and a participant's number, if this is a worksheet."""
    titled = sheet.column(*rows.ID_HEADINGS)
    if titled is None and sheet.top > 1:
        return None
    try:
        cells = [row.cells[titled or 0] for row in islice(sheet.rows(), 20)]
    except InputError:
        return None
    starts = [match[1] for match in map(_IDENTIFIER.fullmatch, cells) if match]
    # A prefix of student numbers, such as "s" or "STU", is in one letter case.
    capitalised = [start for start in starts if not (start.islower() or start.isupper())]
    is_uniform = len(set(capitalised)) == 1 and len(capitalised) == len(cells)
    is_uniform = is_uniform and capitalised[0][0].isalpha()
    is_foreign = None in rows.name_columns(sheet.column) and len(sheet.header) >= _FEWEST_COLUMNS
    if any(map(words.is_participant, starts)) or (is_uniform and is_foreign and not titled):
        return titled or 0
    return None


class Moodle(CourseSystem):
    """Moodle names a folder after a participant or a group, with their number.

    The number never decides alone, since it may be a group's or come from another assignment.
    """

    name = "moodle"

    @classmethod
    def parse(cls, name: str) -> CourseName | None:
        if not (match := _FOLDER.fullmatch(name)):
            return None
        person, number, kind, file = match.groups("")
        return CourseName(
            cls.name, person, number, file, file, is_files=kind == "file", qualifier=person
        )

    @classmethod
    def reader_for(cls, sheet: Sheet) -> Callable[[RosterRow], Person | None] | None:
        if (identifiers := _identifier_column(sheet)) is None:
            return None
        columns = list(zip(*(row.cells for row in sheet.rows())))
        # An import leaves alone what a missing column holds, such as long comments.
        kept = [at for at, cells in enumerate(columns) if max(map(len, cells)) <= rows.LONGEST_CELL]
        # The names follow the identifiers. With blind marking the statuses do, which repeat.
        following = identifiers + 1
        has_names = (
            following < len(columns)
            and sheet.headings[following] not in words.STATUS
            and 2 * len(set(columns[following])) > len(columns[following])
        )

        def read(row: RosterRow) -> Person:
            person, identifier = row.person(), row.at(identifiers)
            if not (number := _IDENTIFIER.fullmatch(identifier)):
                return person
            name = person.name or (row.at(following) if has_names else identifier)
            # A teacher who may see through blind marking gets "Participant 11 (Full Name)".
            revealed = re.fullmatch(rf"\D+{number[2]} \((.+)\)", name)
            group = row.cell(*words.GROUP)
            group = group if words.is_real_group(group) else ""
            return replace(
                person,
                name=revealed[1] if revealed else name,
                id=number[2],
                late=person.late or words.is_late(row.free_text(*words.STATUS)),
                system=cls.name,
                id_number=rows.without_decimals(row.cell(*words.ID_NUMBER)),
                email=row.cell(*words.EMAIL),
                group=group,
                team=person.team or group,
                row=row.kept(kept),
            )

        return read

    def __init__(self, roster: RosterLookup, deliveries: Sequence[Delivery]) -> None:
        super().__init__(roster, deliveries)
        self._fitting_numbers: Counter[Path] = Counter()
        self._other_numbers: Counter[Path] = Counter()
        self._folders: Counter[tuple[Path, str]] = Counter()
        self._members: defaultdict[tuple[Path, str], set[int]] = defaultdict(set)
        self._by_cell: defaultdict[str, set[int]] = defaultdict(set)
        """In an unknown language, the group's column shows only by having the folders' names."""
        for at, person in enumerate(roster.people):
            if person.system == self.name and not person.group:
                for _, cell in person.row[2:]:
                    self._by_cell[cell.replace("_", " ")].add(at)
        for _, owner, download in deliveries:
            if owner and owner.system == self.name:
                self._folders[download, owner.person] += 1
                if by_name := roster.with_name(owner.person):
                    fits = by_name & roster.with_number(owner.id, self.name)
                    (self._fitting_numbers if fits else self._other_numbers)[download] += 1
                elif member := self._group_and_member(owner):
                    self._members[download, member[0]].add(member[1])

    def _unlabelled_group(self, name: str) -> dict[str, set[int]]:
        is_group = name in self._by_cell and words.is_real_group(name) and not name.isdecimal()
        return {name: self._by_cell[name]} if is_group else {}

    def _is_hidden(self, at: int, name: str) -> bool:
        """Return whether blind marking gives this name to a person."""
        person = self.roster.people[at]
        match = _IDENTIFIER.fullmatch(person.row[0][1]) if person.row else None
        is_word = words.is_participant(name) or bool(match and match[1] == name)
        return is_word and person.system == self.name

    def _group_and_member(self, owner: CourseName) -> tuple[str, int] | None:
        """Split a name like "Group-Full Name", which each member's folder had before Moodle 4.1."""
        by_number = self.roster.with_number(owner.id, self.name)
        for dash in re.finditer("-", owner.person):
            group, name = owner.person[: dash.start()], owner.person[dash.end() :]
            by_name = self.roster.with_name(name)
            hidden = {at for at in by_number if self._is_hidden(at, name)}
            if len(people := by_number & by_name or hidden or by_name) == 1:
                return group, min(people)
        return None

    def match(self, owner: CourseName, download: Path) -> Attribution:
        roster = self.roster
        by_number, by_name = roster.with_number(owner.id, self.name), roster.with_name(owner.person)
        groups = roster.groups_named(owner.person) or self._unlabelled_group(owner.person)
        members = {at for places in groups.values() for at in places}
        is_group_assignment = any(roster.people[at].group for at in members)
        if by_number & by_name and not is_group_assignment:
            return Attribution(by_number & by_name)
        if groups and (is_group_assignment or not by_name):
            if self._folders[download, owner.person] > 1:
                return Attribution(set(), remark="is ambiguous: two groups have this name.")
            return self.of_group(groups)
        fits_roster = self._fitting_numbers[download] >= max(1, self._other_numbers[download])
        if by_name:
            on_worksheet = all(roster.people[at].system == self.name for at in by_name)
            if fits_roster and on_worksheet and not by_number:
                return self.of_namesake(owner.id, by_name)
            return Attribution(by_name, is_by_name=True)
        if hidden := {at for at in by_number if self._is_hidden(at, owner.person)}:
            return Attribution(hidden)
        if member := self._of_member(owner, download, by_number):
            return member
        name = set(roster.words(owner.person)) if fits_roster else set()
        return Attribution(
            {at for at in by_number if name & {*roster.words(roster.people[at].name)}}
        )

    def _of_member(
        self, owner: CourseName, download: Path, by_number: set[int]
    ) -> Attribution | None:
        """Return whose work it is if the folder is one member's copy of a group's work."""
        if not (found := self._group_and_member(owner)):
            return None
        group, at = found
        for team, members in self.roster.groups_named(group).items():
            if at in members:
                return self.of_group({team: members})
        members = self._members.get((download, group), set())
        if len(members) > 1 and words.is_real_group(group):
            return self.of_group({group: members})
        # Otherwise the hyphen may be part of the name of somebody who is not on the roster.
        return Attribution({at}) if at in by_number or not words.is_real_group(group) else None
