from pathlib import Path

import pytest
from msgspec.structs import replace

from arena import InputError
from arena.entries.matching import Matcher
from arena.entries.roster import read_roster
from arena.store.people import Person
from arena.submissions import courses
from arena.submissions.discovery import Submission

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Bot (77)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Núñez, Inés",101,s1,inunez,A,
"Student, Test",999,,abc,A,
"""
MOODLE = """\ufeffIdentifier,"Full name","Email address",Status,Grade
"Participant 101","Inés Núñez",,"Submitted for grading - 2 hours late",
"""


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    return read_roster(tmp_path / "roster.csv")


def test_course_systems_files_work_as_they_are(tmp_path):
    student = Person("Núñez, Inés", "101", None, ("s1", "inunez"), system="canvas")
    assert [replace(one, row=()) for one in read(tmp_path, CANVAS)] == [student]
    participant = Person("Inés Núñez", "101", None, late=True, system="moodle")
    assert [replace(one, row=()) for one in read(tmp_path, MOODLE)] == [participant]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name,id,alias\nInés Núñez,7,owl\n", "utf-8-sig"),
        ("Class list\r\n\r\n Alias ;NAME;Id\r\n;;\r\nowl;Inés  Núñez;7.0\r\n", "cp1252"),
        ("first_name\tLast name\tid\talias\t\nInés\tNúñez\t7\towl\t\n", "utf-16"),
    ],
)
def test_an_ordinary_file_reads_as_a_clean_one(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == [Person("Inés Núñez", "7", "owl")]


def test_in_a_single_column_a_comma_is_part_of_the_name(tmp_path):
    assert [one.name for one in read(tmp_path, "name\nNorth, Ann\n")] == ["North, Ann"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("who,id\nAnn,1", ':1: a header with the column "name"'),
        ("name,id\nAnn,1\nBen,1", ':3: the id "1" is on line 2 too'),
        ("name,alias\nAnn,owl\nBen,Owl", ':3: the alias "Owl" is on line 2 too'),
        ("name\nAnn\nAnn", ":3: .* Give each an id"),
        ("name,id\nAnn,1.23457E+11", ':2: a spreadsheet has rounded the id "1.23457E.11"'),
        ("name,id\n,4", ":2: the name is missing"),
        ("name,id\nNorth, Ann,4", ":2: the row has more cells"),
        ('name,id\n"Ann,4\nBen,5', ":2: .* quote"),
    ],
)
def test_a_wrong_roster_names_the_line_and_the_cause(tmp_path, text, words):
    with pytest.raises(InputError, match=f"roster.csv{words}"):
        read(tmp_path, text)


PEOPLE = [
    Person("Núñez, Inés", "101", None, ("inunez",)),
    Person("Søren O'Berg", "102", None),
    Person("Sam Twin", "103", None),
    Person("Twin Sam", "104", None),
]


@pytest.mark.parametrize(
    ("name", "person", "note"),
    [
        ("ines-NUNEZ", 0, ""),
        ("inunez", 0, ""),
        ("hw3_101", 0, ""),
        ("obergsoren_55555_9001_bot.py", 1, ""),
        ("SorenOBerg", 1, ""),
        ("twinsam_104_9001_bot.py", 3, ""),
        ("Inés Núñez_102_assignsubmission_file_", 0, ""),
        ("nunezines_102_9001_bot.py", None, "ambiguous"),
        ("sam_twin", None, 'ambiguous: it could be by "Sam Twin" or "Twin Sam"'),
        ("ines", None, "matches nobody"),
        ("senizenun", None, "matches nobody"),
    ],
)
def test_work_is_matched_by_id_then_by_name_and_never_by_a_guess(name, person, note):
    owner = courses.parse(name)
    submission = Submission(owner.person if owner else name, Path(name), Path(name), owner)
    found = Matcher(PEOPLE).owner_of(submission)
    assert (min(found.people, default=None), bool(found.note)) == (person, bool(note))
    assert note in found.note
