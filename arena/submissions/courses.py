"""The names that Canvas and Moodle give to what was handed in."""

import re
from typing import Literal, NamedTuple

_CANVAS = re.compile(r"(.+?)_(late_)?(\d+)_(\d{3,})_(.+)", re.IGNORECASE | re.DOTALL)
_MOODLE = re.compile(r"(.+)_(\d+)_assignsubmission_([a-z]+)(?:_(.*))?", re.DOTALL)
_SENT_AGAIN = re.compile(r"(?:-\d{1,3})+(?=\.[^.]+$|\.tar\.\w+$|$)")


class CourseName(NamedTuple):
    system: Literal["canvas", "moodle"]
    person: str
    """Canvas runs the family name and the given names together."""
    id: str
    late: bool
    upload: int
    """Canvas's number for the file. A later upload has a higher one."""
    file: str
    """What follows the prefix. A Moodle folder has nothing there."""
    is_files: bool = True
    """Moodle also makes folders for comments and for text that was typed in."""

    @property
    def own_name(self) -> str:
        """The file's name without the -1 that Canvas adds to a name that it has seen before."""
        return _SENT_AGAIN.sub("", self.file, count=1) if self.system == "canvas" else self.file


def parse(name: str) -> CourseName | None:
    if found := _MOODLE.fullmatch(name):
        return CourseName(
            "moodle", found[1], found[2], False, 0, found[4] or "", found[3] == "file"
        )
    if (found := _CANVAS.fullmatch(name)) and len(found[4]) < 30:
        return CourseName("canvas", found[1], found[3], bool(found[2]), int(found[4]), found[5])
    return None
