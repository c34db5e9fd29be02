"""This package knows the course systems. Each has a file with its subclass of CourseSystem."""

from pathlib import Path

from arena.submissions.courses.blackboard import Blackboard
from arena.submissions.courses.canvas import Canvas
from arena.submissions.courses.github import GitHubClassroom
from arena.submissions.courses.gradescope import Gradescope
from arena.submissions.courses.moodle import Moodle
from arena.submissions.courses.system import CourseName, CourseSystem

__all__ = ["SYSTEMS", "CourseName", "authors_in", "parse"]

SYSTEMS: tuple[type[CourseSystem], ...] = (Moodle, GitHubClassroom, Gradescope, Blackboard, Canvas)
"""Where two systems could have made a name or a roster, the first counts."""


def parse(name: str) -> CourseName | None:
    """Return what the name of a file or folder says, or None if no course system made it."""
    return next(filter(None, (system.parse(name) for system in SYSTEMS)), None)


def authors_in(folder: Path) -> dict[Path, CourseName]:
    """Return who handed in each file or folder that a course system has put into this folder."""
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    authors: dict[Path, CourseName] = {}
    for system in SYSTEMS:
        authors |= system.authors_of(folder, [path for path in paths if path not in authors])
    return authors
