"""This module reads Gradescope's export of submissions, and its roster or table of grades."""

import base64
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import yaml
from msgspec.structs import replace

from arena.spreadsheet import Sheet
from arena.store.people import Person
from arena.submissions.courses.rows import RosterRow, name_columns
from arena.submissions.courses.system import Attribution, CourseName, CourseSystem, Submitter

METADATA = "submission_metadata.yml"
MOST_MEGABYTES, DEEPEST = 200, 100
_FOLDER = re.compile(r"submission_\d+")
_STAFF = ("instructor", "ta", "reader")


def _text(node: yaml.Node | None) -> str:
    """Return a value as it was written, so that an id keeps its leading zeros."""
    if not isinstance(node, yaml.ScalarNode) or node.tag.endswith(":null"):
        return ""
    is_binary = node.tag.endswith("binary")  # Ruby writes some names with accents in Base64.
    text = base64.b64decode(node.value).decode(errors="replace") if is_binary else node.value
    return " ".join(text[:200].split())


def _fields(node: yaml.Node | None) -> dict[str, yaml.Node]:
    """Return a mapping's values, without the colon that Ruby puts before each key."""
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {_text(key).removeprefix(":"): value for key, value in pairs}


def _submitters(path: Path) -> dict[str, tuple[Submitter, ...]]:
    """Return the submitters of each folder. Those in a submission's history do not count."""
    if path.stat().st_size > MOST_MEGABYTES << 20:
        raise ValueError(f"{METADATA} is larger than {MOST_MEGABYTES} MB")
    text, depth = path.read_text("utf-8", errors="replace"), 0
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    for event in yaml.parse(text, loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST:
            raise ValueError(f"{METADATA} is nested more than {DEEPEST} deep")
    submitters = {}
    for folder, record in _fields(yaml.compose(text, loader)).items():
        listed = _fields(record).get("submitters")
        people = map(_fields, listed.value[:100] if isinstance(listed, yaml.SequenceNode) else ())
        submitters[folder] = tuple(
            Submitter(*(_text(person.get(key)) for key in ("name", "sid", "email")))
            for person in people
        )
    return submitters


class Gradescope(CourseSystem):
    """Gradescope numbers the folders, and lists their submitters in a file beside them."""

    name = "gradescope"

    @classmethod
    def authors_of(cls, folder: Path, paths: Sequence[Path]) -> dict[Path, CourseName]:
        if not (folder / METADATA).is_file():
            return {}
        try:
            submitters = _submitters(folder / METADATA)
        except (OSError, ValueError, yaml.YAMLError):
            submitters = {}
        authors = {}
        for path in paths:
            if path.is_dir() and (_FOLDER.fullmatch(path.name) or path.name in submitters):
                people = submitters.get(path.name, ())
                name = " & ".join(person.name for person in people if person.name) or path.name
                id = " & ".join(sorted(person.id or person.email for person in people))
                authors[path] = CourseName(cls.name, name, id, folder=path.name, submitters=people)
        return authors

    @classmethod
    def reader_for(cls, sheet: Sheet) -> Callable[[RosterRow], Person | None] | None:
        headings = sheet.headings
        if not {"sid", "email"} <= {*headings} or None in name_columns(sheet.column):
            return None
        personal = ("name", "full name", "first name", "last name", "sid", "email")
        kept = [at for at, heading in enumerate(headings) if heading in personal]

        def read(row: RosterRow) -> Person | None:
            if row.cell("role").casefold() in _STAFF:
                return None
            lateness = row.cell("lateness (h:m:s)")
            is_timed = re.fullmatch(r"\d+:\d\d:\d\d", lateness)
            person = row.person(("id", "sid"), logins=("sid",))
            late = bool(lateness.strip("0:")) if is_timed else person.late
            email = row.cell("email")
            return replace(person, system=cls.name, email=email, late=late, row=row.kept(kept))

        return read

    def _places_of(self, submitter: Submitter) -> set[int]:
        """Return who a submitter may be. Students can mistype their id, but not their address."""
        roster = self.roster
        if by_email := roster.with_login(submitter.email):
            return by_email
        by_id, by_name = roster.with_login(submitter.id), roster.with_name(submitter.name)
        if by_id:
            return by_id & by_name or by_id | by_name
        return {at for at in by_name if not self._is_namesake(roster.people[at], submitter)}

    def _is_namesake(self, person: Person, submitter: Submitter) -> bool:
        """Return whether a person would have the submitter's id or address, if they were one."""
        has_similar_id = not person.system and len(person.id or "") == len(submitter.id) > 0
        return person.system == self.name or has_similar_id

    def match(self, owner: CourseName, download: Path) -> Attribution:
        if not owner.submitters:
            remark = f"matches nobody, since {METADATA} cannot be read or has no submitter for it."
            return Attribution(set(), remark=remark)
        places = [self._places_of(submitter) for submitter in owner.submitters]
        if len(places) == 1:
            return Attribution(places[0])
        people = {at for found in places if len(found) == 1 for at in found}
        unknown = [
            f'"{one.name}"' for one, found in zip(owner.submitters, places) if len(found) != 1
        ]
        remark = f"is also by {' and '.join(unknown)}, whom the roster does not identify."
        return Attribution(people, remark=remark if unknown and people else "", is_joint=True)
