"""This module defines what every course system's gradebook is made from, and what it becomes."""

from typing import NamedTuple

from arena.store.people import Person


class Marking(NamedTuple):
    """A Marking holds the points of everybody on the roster for one assignment."""

    points: list[tuple[Person, float]]
    most_points: float
    run_name: str
    column: str | None
    """This is the name that the user gave to the assignment, if any."""


class ImportTable(NamedTuple):
    """An ImportTable is the content of a file to import, with notes for the user."""

    rows: list[list[str]]
    """The header is the first row."""
    notes: list[str]
    encoding: str = "utf-8"


def points_as_text(points: float) -> str:
    """Return points with at most two decimals. Canvas and Moodle read a point in any language."""
    return f"{points:.2f}".rstrip("0").rstrip(".")
