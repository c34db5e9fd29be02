"""This module fills in the grading worksheet of a Moodle assignment.

Moodle finds the identifier, the grade and the time of the last grade by their headings, in the
user's language, so the table keeps the worksheet's own. Moodle passes over a grade that is above
the maximum without a word.
"""

import re
from collections.abc import Sequence

from arena.classroom.gradebook.table import ImportTable, Marking, points_as_text
from arena.errors import InputError
from arena.spreadsheet import heading
from arena.standings.ranking import listed

_GRADE = ("grade", "bewertung", "note", "calificación", "valutazione", "cijfer", "nota", "ocena")
_SCALE = ("scale", "skala", "barème", "escala", "scala", "schaal")
_MAXIMUM = re.compile(r"\d+([.,]\d+)?")
_TIME = re.compile(r"'?-|(?=.*\d{4}).*\d[:.h] ?\d\d.*")
"""Moodle writes a date with a time of day, or a dash for something that has not happened."""

Column = Sequence[str]


def _maximum_in(column: Column) -> float | None:
    """Return the number that all cells of a column hold, or None if there is no such number."""
    is_maximum = len(set(column)) == 1 and _MAXIMUM.fullmatch(column[0])
    return float(column[0].replace(",", ".")) if is_maximum else None


def _grade_column(header: Sequence[str], columns: Sequence[Column]) -> int:
    """Return the column of the grade. In any language, it comes just before the maximum grade."""
    named = [at for at, title in enumerate(header) if heading(title) in _GRADE]
    before_maximum = [at for at, column in enumerate(columns[1:]) if _maximum_in(column)]
    if not (found := named or before_maximum):
        raise InputError(
            "The roster has no column for a grade in points. In Moodle, give the assignment a "
            "maximum grade and download its grading worksheet. Then run the config with that."
        )
    return found[-1]


def _about_the_maximum(marking: Marking, maximum: float | None) -> list[str]:
    """Return a note if the maximum is not the run's. Raise InputError if a grade exceeds it."""
    most = points_as_text(marking.most_points)
    if maximum is None or points_as_text(maximum) == most:
        return []
    mismatch = f"The worksheet's maximum grade is {maximum:g}, but `grading` gives up to {most}"
    if any(round(points, 2) > maximum for _, points in marking.points):
        raise InputError(
            f"{mismatch}, and Moodle would skip the higher grades. Lower the points, or raise the "
            "maximum in Moodle and download the worksheet again. Then run the config again."
        )
    return [f"{mismatch}. The points are not scaled."]


def import_table(marking: Marking) -> ImportTable:
    if unknown := [person.name for person, _ in marking.points if not person.row]:
        raise InputError(
            f"The roster has no identifier of Moodle's for {listed(unknown)}, so Moodle would skip "
            "them. Download the worksheet again, and run the config with that."
        )
    header = [title for title, _ in marking.points[0][0].row]
    rows = [[cell for _, cell in person.row] for person, _ in marking.points]
    columns = list(zip(*rows))
    grade = _grade_column(header, columns)
    later = range(grade + 1, len(header))
    if later and heading(header[grade + 1]) in _SCALE:
        raise InputError(
            "The Moodle assignment is graded on a scale, which takes no points. Set its grade's "
            "type to Point and download the worksheet again. Then run the config again."
        )
    notes = ['Upload it in the Moodle assignment, with "Upload grading worksheet".']
    notes += _about_the_maximum(marking, _maximum_in(columns[grade + 1]) if later else None)
    for row, (_, points) in zip(rows, marking.points):
        row[grade] = points_as_text(points)
    # The feedback comments follow the last time. Their old cells would overwrite newer comments.
    times = [at for at in later if all(map(_TIME.fullmatch, columns[at]))]
    width = times[-1] + 1 if times else len(header)
    if not times:
        notes.append(
            'The roster lacks the column "Last modified (grade)", which Moodle requires. Use the '
            "worksheet as Moodle wrote it, and run the config again."
        )
    if marking.column:
        notes.append("A worksheet belongs to one assignment, so --column has no effect.")
    return ImportTable([row[:width] for row in (header, *rows)], notes)
