"""The names that Canvas and Moodle give to what was handed in."""

import re
from typing import Literal, NamedTuple

_CANVAS = re.compile(r"(.+?)_(late_)?(\d+)_(\d{3,})_(.+)", re.IGNORECASE | re.DOTALL)
_CANVAS_QUIZ = re.compile(r"(([-\w]*?)\d+)_question_\d+_(\d{1,29})_(.+)", re.DOTALL)
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?(anon_[a-zA-Z0-9]{5})_(\d{1,29})_(.+)", re.DOTALL)
_MOODLE = re.compile(r"(.+)_(\d+)_assignsubmission_([a-z]+)(?:_(.*))?", re.DOTALL)
_SENT_AGAIN = re.compile(r"(?:-\d{1,3})+(?=\.[^.]+$|\.tar\.\w+$|$)")


class CourseName(NamedTuple):
    system: Literal["canvas", "canvas quiz", "canvas anonymous", "moodle"]
    person: str
    """Canvas runs the family name and the given names together."""
    id: str
    """Only an ordinary Canvas download has a person's id here. Moodle has the number of a
    participant in one assignment, or of a group. The other downloads have the start of the name.
    """
    late: bool
    upload: int
    """This is Canvas's number for the file. A later upload has a higher one."""
    file: str
    """This is the rest of the name, after the system's prefix. A Moodle folder has none."""
    is_files: bool = True
    """Moodle also makes folders for comments and for text that was typed in."""

    @property
    def author(self) -> tuple[str, ...]:
        """This key is equal for all files of one person or group."""
        return self.system, self.id, self.person if self.system == "moodle" else ""

    @property
    def original_name(self) -> str:
        """This is the file's name without the -1 that Canvas adds to one it has seen before."""
        return self.file if self.system == "moodle" else _SENT_AGAIN.sub("", self.file, count=1)


def parse(name: str) -> CourseName | None:
    """Return what the name of a file or folder says, or None if no course system made it."""
    if found := _MOODLE.fullmatch(name):
        return CourseName(
            "moodle", found[1], found[2], False, 0, found[4] or "", found[3] == "file"
        )
    if found := _CANVAS_ANONYMOUS.fullmatch(name):
        late, id, upload, file = found.groups()
        return CourseName("canvas anonymous", id, id, bool(late), int(upload), file)
    # An ordinary upload may itself be named like a file of a quiz.
    if (found := _CANVAS_QUIZ.fullmatch(name)) and not _CANVAS.fullmatch(f"{found[1]}_question"):
        id, person, upload, file = found.groups()
        return CourseName("canvas quiz", person.strip("_") or "quiz", id, False, int(upload), file)
    if (found := _CANVAS.fullmatch(name)) and len(found[4]) < 30:
        return CourseName("canvas", found[1], found[3], bool(found[2]), int(found[4]), found[5])
    return None
