"""This module has the interface of a course system, and the values that pass through it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple, Protocol

from arena.spreadsheet import Sheet
from arena.store.people import Person
from arena.store.records import Entrant
from arena.submissions.courses.rows import RosterRow


class Submitter(NamedTuple):
    """A Submitter is a person as a download's own records describe them."""

    name: str
    id: str = ""
    email: str = ""


class CourseName(NamedTuple):
    """A CourseName is what a download says about one of its files or folders."""

    system: str
    person: str
    """This is the name of the author or group. Canvas runs the words of a name together."""
    id: str
    """This is the system's mark for the author, which need not be an id that a roster has."""
    file: str = ""
    """This is the rest of the name, after the system's prefix. A folder has none."""
    original_name: str = ""
    """This is the file's name without what the system adds to one that it has seen before."""
    late: bool | None = None
    upload: int = 0
    """A later upload of a file has a higher number."""
    attempt: str = ""
    """An attempt replaces all files of the attempts that sort before it."""
    is_files: bool = True
    """This is false for what the system writes itself, such as comments and typed-in text."""
    is_receipt: bool = False
    qualifier: str = ""
    """This tells apart two authors with the same `id`."""
    folder: str = ""
    """If the system keeps the whole submission in one folder, this is that folder's name."""
    canvas_id: str = ""
    """This is Canvas's id for the person, or for one member of the group."""
    submitters: tuple[Submitter, ...] = ()

    @property
    def author(self) -> tuple[str, ...]:
        """This key is equal for all files of one person or group."""
        return self.system, self.id, self.qualifier, self.folder


class Delivery(NamedTuple):
    """A Delivery is a submission's name, its author if a system names one, and its download."""

    name: str
    owner: CourseName | None
    download: Path


class Attribution(NamedTuple):
    """An Attribution says whose work a submission may be."""

    people: set[int]
    """These are places on the roster. Several of them mean doubt, unless `is_joint` is true."""
    is_by_name: bool = False
    remark: str = ""
    """These words follow the submission's name, and say what is odd about the match."""
    is_joint: bool = False
    team: str = ""


class RosterLookup(Protocol):
    """A RosterLookup finds places on the roster."""

    people: Sequence[Person]

    def with_number(self, number: str, system: str) -> set[int]:
        """Return the places with this id, unless their ids are another system's own numbers."""

    def with_login(self, login: str) -> set[int]:
        """Return the places with this login, address or student number."""

    def with_name(self, name: str) -> set[int]: ...

    def with_plain_name(self, name: str) -> Attribution:
        """Return the people whose id or name is in the name that somebody gave to a file."""

    def groups_named(self, name: str) -> dict[str, set[int]]:
        """Return the members of each group or team that may have this name in a download."""

    def earlier(self, mark: str, value: str) -> Sequence[Entrant]:
        """Return the run's entrants who have been on the roster and have this mark."""

    def words(self, name: str) -> list[str]:
        """Return the words of a name, without case, accents and punctuation."""

    def names(self, places: Iterable[int]) -> str:
        """Return the names at these places, quoted for a message."""


class CourseSystem:
    """A CourseSystem knows a download's names, a roster's columns, and how the two match.

    An instance matches work to one roster. It gets all `deliveries` at once, since only together
    do they show whether the roster has the ids that are in their names.
    """

    name: ClassVar[str]

    def __init__(self, roster: RosterLookup, deliveries: Sequence[Delivery]) -> None:
        self.roster = roster

    @classmethod
    def parse(cls, name: str) -> CourseName | None:
        """Return what a file's or folder's name says by itself, if this system made it."""
        return None

    @classmethod
    def authors_of(cls, folder: Path, paths: Sequence[Path]) -> dict[Path, CourseName]:
        """Return the authors of those `paths` in a folder that this system has put there."""
        return {path: owner for path in paths if (owner := cls.parse(path.name))}

    @classmethod
    def reader_for(cls, sheet: Sheet) -> Callable[[RosterRow], Person | None] | None:
        """Return a function that reads the sheet's rows, or None if this system did not write it.

        The function returns None for a row that is no student's.
        """
        raise NotImplementedError

    def match(self, owner: CourseName, download: Path) -> Attribution:
        """Return whose work it is that this system delivered under this name."""
        raise NotImplementedError

    def match_renamed(self, name: str, download: Path) -> Attribution | None:
        """Return whose work it is, if the roster shows that this system chose a plain name."""
        return None

    def of_group(self, groups: dict[str, set[int]]) -> Attribution:
        """Return the work as that of a group's members, or as nobody's if several groups fit."""
        if len(groups) > 1:
            names = " or ".join(f'"{name}"' for name in sorted(groups)[:5])
            return Attribution(set(), remark=f"is ambiguous: it could be by the group {names}.")
        ((team, members),) = groups.items()
        return Attribution(members, is_joint=True, team=team)

    def of_namesake(self, id: str, by_name: set[int]) -> Attribution:
        """Return the work as nobody's, because the people with its name have other ids."""
        ids = " and ".join(filter(None, (self.roster.people[at].id for at in sorted(by_name)[:5])))
        rest = f"and not {ids}, so it is" if ids else "and other work has the same name, so it is"
        why = f"has the id {id}, {rest} not taken for the work of {self.roster.names(by_name)}."
        return Attribution(set(), remark=why)


class AssignmentPrefixes:
    """AssignmentPrefixes split names that join an assignment and a login with a `separator`.

    Both may hold the separator too. The assignment is the start that leaves a known login in the
    most `names` of a download, so that `bot-big-sun` is not taken for the work of `sun`.
    """

    def __init__(
        self, names: Iterable[tuple[Path, str]], separator: str, is_known: Callable[[str], object]
    ) -> None:
        self._separator, self._is_known = separator, is_known
        self._votes = Counter(
            (download, start)
            for download, name in set(names)
            for start, login in self._splits(name).items()
            if is_known(login)
        )

    def _splits(self, name: str) -> dict[str, str]:
        cuts = (at for at, letter in enumerate(name) if at and letter == self._separator)
        return {"": name} | {name[:at]: name[at + 1 :] for at in cuts}

    def logins(self, download: Path, name: str) -> list[str]:
        """Return the known logins that the name may end with."""
        splits = self._splits(name)
        most = max((self._votes[download, start] for start in splits), default=0)
        best = (login for start, login in splits.items() if self._votes[download, start] == most)
        return list(filter(self._is_known, best))
