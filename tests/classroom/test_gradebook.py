import csv
import os
import stat

import pytest

from arena.classroom.gradebook import canvas, moodle, plain
from arena.classroom.gradebook.file import as_csv
from arena.classroom.gradebook.table import Marking
from arena.errors import InputError
from arena.store.people import Person
from tests.classroom.importers import canvas_grades, moodle_grades

GRADEBOOK = "Student,ID,SIS User ID,SIS Login ID,Section"
WORKSHEET = (
    "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
DATE = '"Monday, 2 November 2026, 10:15 AM"'


def marking(header, *lines, column=None, name="North, A"):
    """The people have the ids 11, 12 and so on, and earn 6.75 and then 0 points."""
    titles, *rows = csv.reader([header, *lines])
    people = [
        Person(name, str(11 + at), None, row=tuple(zip(titles, row))) for at, row in enumerate(rows)
    ]
    return Marking(list(zip(people, [7.5 * 0.9, 0])), 10, "course", column)


@pytest.mark.parametrize(
    ("header", "line"),
    [
        (GRADEBOOK, "x,11,s,an,A"),
        ("Student,ID,Section,Notes,Essay (5),Current Score,team", "x,11,A,shy,9,90,Red"),
        ("LastName,FirstName,ID,SIS User ID,SIS Login ID,Section", "North,A,11,s,an,A"),
        ("Student,ID,SIS User ID,SIS Login ID,Integration ID,Root Account,Section", "x,11,,,,,"),
        ("Section,team,ID,Student", "A,Red,11,x"),
        ("name,canvas_user_id,user_id,login_id,sections,group_name", "x,11,s,an,A,Red"),
    ],
)
def test_canvas_gets_one_assignment_from_any_of_its_rosters(header, line):
    data = as_csv(canvas.import_table(marking(header, line, line, column="Bot")))
    assert canvas_grades(data) == {"Bot": {"possible": 10, "11": 6.75, "12": 0}}
    assert data.startswith(b"LastName" if "LastName" in header else b"Student")


@pytest.mark.parametrize(
    ("column", "chosen", "note"),
    [
        ("Bot", "Bot (77)", None),
        ("bot (77)", "Bot (77)", None),
        ("Bot (v2)", "Bot (v2) (78)", None),
        ("Quiz (2)", "Quiz (2)", None),
        ("Bott", "Bott", 'Did you mean "Bot"?'),
        (None, "course", "Bot (77)"),
    ],
)
def test_canvas_assignments_are_found_by_their_names(column, chosen, note):
    header = f"{GRADEBOOK},Bot (77),Bot (v2) (78),Quiz (1),Quiz (2)"
    table = canvas.import_table(marking(header, "x,11,s,an,A,1,2,3,4", column=column))
    assert list(canvas_grades(as_csv(table))) == [chosen]
    assert note in table.notes[1] if note else len(table.notes) == 1


@pytest.mark.parametrize(
    ("column", "words"),
    [("Quiz", r"Quiz \(1\), Quiz \(2\)"), ("My Final Score", "no grades"), ("ID", "no grades")],
)
def test_a_column_that_canvas_would_misread_is_refused(column, words):
    with pytest.raises(InputError, match=words):
        canvas.import_table(marking(f"{GRADEBOOK},Quiz (1),Quiz (2)", ",,,,,,", column=column))


def test_moodle_gets_its_worksheet_back_without_the_old_comments():
    lines = [f"Participant 11,=A,Done,3.00,10.00,Yes,{DATE},{DATE},Good"]
    lines += ["Participant 12,B,None,,10.00,Yes,-,-,"]
    table = moodle.import_table(marking(WORKSHEET, *lines))
    assert as_csv(table).decode().splitlines() == [
        WORKSHEET.removesuffix(",Feedback comments"),
        f"Participant 11,'=A,Done,6.75,10.00,Yes,{DATE},{DATE}",
        "Participant 12,B,None,0,10.00,Yes,-,-",
    ]
    assert len(table.notes) == 1


@pytest.mark.parametrize(
    "words",
    [
        ("ID", "Bewertung", "Zuletzt geändert (Bewertung)", "Teilnehmer/in"),
        ("Tunniste", "Arvosana", "Viimeksi muokattu (arvosana)", "Osallistuja "),
    ],
)
def test_a_blind_worksheet_is_filled_in_whatever_its_language(words):
    id, grade, modified, participant = words
    lines = (f'{participant}{n},ok,"10,00","10,00",Ja,"2. 11. 2026, 10.15",' for n in (11, 12))
    table = moodle.import_table(marking(f"{id},S,{grade},M,C,{modified},K", *lines))
    assert moodle_grades(as_csv(table), words) == {"11": 6.75, "12": 0}
    assert table.rows[0][-1] == modified


@pytest.mark.parametrize(
    ("header", "line", "words"),
    [
        ("Identifier,Grade,Maximum grade", 'Participant 11,,"5,00"', "maximum grade is 5"),
        ("Identifier,Grade,Scale", "Participant 11,,Fail Pass", "on a scale"),
        ("Identifier,Status", "Participant 11,Done", "no column for a grade"),
    ],
)
def test_a_worksheet_that_cannot_take_the_points_is_refused(header, line, words):
    with pytest.raises(InputError, match=words):
        moodle.import_table(marking(header, line))


def test_a_person_who_was_added_to_a_worksheet_by_hand_is_not_dropped_in_silence():
    marked = marking("Identifier,Grade", "Participant 11,")
    marked.points.append((Person("C West", None, None), 2))
    with pytest.raises(InputError, match="no identifier of Moodle's for C West"):
        moodle.import_table(marked)


def test_the_teacher_hears_of_another_maximum_and_of_a_missing_column():
    table = moodle.import_table(marking("Identifier,Grade,Maximum grade", "Participant 11,,100.00"))
    assert "maximum grade is 100" in table.notes[1]
    assert "Last modified (grade)" in table.notes[2]


def test_a_name_that_looks_like_a_formula_stays_text():
    marked = marking(GRADEBOOK, "x,11,s,an,A", name='=SUM(1,"2")')
    assert as_csv(plain.import_table(marked)).decode("utf-8-sig") == (
        'name,id,points\n"\'=SUM(1,""2"")",11,6.75\n'
    )
    assert canvas_grades(as_csv(canvas.import_table(marked)))["course"]["11"] == 6.75


@pytest.mark.long
def test_points_are_summed_and_the_file_is_written_only_where_it_can_be(desk):
    def refusal(out):
        return desk.arena("grades", "run", "--gradebook", out, code=2).stderr

    roster = desk.write("lists/class.csv", "name,id\nA North,1\nB South,2\n")
    desk.bot("a-north.py")
    two = [{"name": name, "game": "heckmeck", "games": 2} for name in "ab"]
    top = {"tournaments": [{**one, "bots": ["random", {"from": "subs"}]} for one in two]}
    desk.config([], top=top)
    desk.run()
    assert "gives no points" in refusal("out.csv")
    desk.config([], top=top | {"grading": {"plays": 2}})
    desk.run()
    assert "has no roster" in refusal("out.csv")
    desk.config([], top=top | {"grading": {"plays": 2}, "entrants": "lists/class.csv"})
    desk.run()
    assert "overwrite the roster" in refusal(roster)
    assert "is a CSV file" in refusal("cup.yaml")
    assert not (desk.folder / "out.csv").exists()
    desk.arena("grades", "run", "--gradebook", "out.csv", "--column", "Bot", "--feedback", "pages")
    out = desk.folder / "out.csv"
    assert out.read_text("utf-8-sig") == "name,id,Bot\nA North,1,4\nB South,2,0\n"
    assert os.name == "nt" or stat.S_IMODE(out.stat().st_mode) == 0o600
    assert "<dd>4 of 4</dd>" in (desk.folder / "pages/A North.html").read_text()
