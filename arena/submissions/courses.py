"""This module reads the names that Canvas and Moodle give to what was handed in."""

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
    """This is the author's name. Canvas runs the family name and the given names together."""
    id: str
    """This is a person's id only in an ordinary Canvas download.

    In Moodle it is the number of a group, or of a participant in one assignment. In a quiz or an
    anonymous download it is the start of the file's name.
    """
    late: bool
    upload: int
    """This is Canvas's number for the file. A later upload has a higher one."""
    file: str
    """This is the rest of the name, after the system's prefix. A Moodle folder has none."""
    is_files: bool = True
    """This is false for the folders that Moodle makes for comments and for typed-in text."""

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
    if match := _MOODLE.fullmatch(name):
        return CourseName(
            "moodle", match[1], match[2], False, 0, match[4] or "", match[3] == "file"
        )
    if match := _CANVAS_ANONYMOUS.fullmatch(name):
        late, id, upload, file = match.groups()
        return CourseName("canvas anonymous", id, id, bool(late), int(upload), file)
    # An ordinary upload may itself be named like a file of a quiz.
    if (match := _CANVAS_QUIZ.fullmatch(name)) and not _CANVAS.fullmatch(f"{match[1]}_question"):
        id, person, upload, file = match.groups()
        return CourseName("canvas quiz", person.strip("_") or "quiz", id, False, int(upload), file)
    if (match := _CANVAS.fullmatch(name)) and len(match[4]) < 30:
        return CourseName("canvas", match[1], match[3], bool(match[2]), int(match[4]), match[5])
    return None
