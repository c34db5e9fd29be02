"""These functions read Arena's files by the rules of Canvas's and Moodle's importers."""

import csv
import io
import re


def _rows(data):
    return list(csv.reader(io.StringIO(data.decode())))


def canvas_grades(data):
    """Return the grades by assignment and student's id, with each assignment's possible points."""
    header, *rows = _rows(data)
    id_at = 2 if header[:2] == ["LastName", "FirstName"] else 1
    assert id_at == 2 or "Student" in header[0]
    student_columns = ",".join(header[id_at : (first := header.index("Section") + 1)])
    optional = "(,SIS Login ID|,SIS User ID,SIS Login ID(,Integration ID)?(,Root Account)?)?"
    assert re.fullmatch(f"ID{optional},Section", student_columns)
    assert {len(row) for row in rows} == {len(header)}
    return {
        header[at]: {
            "possible" if "Points Possible" in row[0] else row[id_at]: float(row[at])
            for row in rows
        }
        for at in range(first, len(header))
    }


def moodle_grades(data, words=("Identifier", "Grade", "Last modified (grade)", "Participant ")):
    """Return the grades by participant. `words` are Moodle's own, in the user's language."""
    header, *rows = _rows(data)
    id_at, grade_at, _ = map(header.index, words[:3])
    assert {len(row) for row in rows} == {len(header)}
    return {str(int(row[id_at][len(words[3]) :])): float(row[grade_at]) for row in rows}


def canvas_recipient(file):
    """Return the student's id and their file's number, or None if Canvas ignores the file."""
    numbers = tuple(filter(str.isdigit, file.split("_")))[:2]
    return numbers if len(numbers) == 2 else None


def moodle_recipient(file):
    """Return the participant's or the group's number, or None if Moodle ignores the file."""
    parts = file.split("_", 4)
    is_taken = file[0] not in ".~" and parts[2:4] == ["assignsubmission", "file"]
    return parts[1] if is_taken and parts[1].isdigit() else None
