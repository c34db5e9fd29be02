"""This module writes the points as a plain table, for a roster from neither Canvas nor Moodle."""

from arena.classroom.gradebook.table import ImportTable, Marking, points_as_text
from arena.errors import InputError
from arena.spreadsheet import heading


def import_table(marking: Marking) -> ImportTable:
    column = marking.column or "points"
    if heading(column) in ("name", "id"):
        raise InputError(f'--column: the table has a column "{column}" already. Choose another.')
    rows = [
        [person.name, person.id or "", points_as_text(points)] for person, points in marking.points
    ]
    # The byte order mark tells Excel that the file is UTF-8.
    return ImportTable([["name", "id", column], *rows], [], "utf-8-sig")
