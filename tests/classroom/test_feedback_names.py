import pytest

from arena.classroom.feedback_names import page_names
from arena.entries.download_mark import download_mark
from arena.store.people import Person
from arena.store.records import Entrant
from arena.submissions.courses import parse
from tests.classroom.importers import canvas_recipient, moodle_recipient


def entrant(system, ids, *files, name="A North", group=""):
    members = tuple(Person(name, id, None, system=system, group=group) for id in ids)
    return Entrant(name, on_roster=True, marks=download_mark(map(parse, files)), members=members)


def test_canvas_gets_a_page_for_each_member_who_handed_in_a_file():
    files = "northa_LATE_1_901_bot_2_3.py", f"{'é' * 120}_2_902_bot.py"
    (pair,) = page_names([entrant("canvas", "123", *files)])
    assert list(map(canvas_recipient, pair.files)) == [("1", "901"), ("2", "902")]
    assert all(file.endswith("_feedback.html") for file in pair.files)


@pytest.mark.parametrize("files", [[], ["north_a1_question_4711_901_bot.py"]])
def test_a_page_that_canvas_cannot_take_is_named_after_the_student(files):
    assert page_names([entrant("canvas", "1", *files)]) == [(["A North.html"], True)]


@pytest.mark.parametrize("name", ["A North", ".a_7_b", "~/x", "北" * 200, "_"])
def test_moodle_takes_every_participants_page_with_or_without_work(name):
    handed_in = entrant("moodle", "12", "A North_1_assignsubmission_file", name=name)
    pair, absent = page_names([handed_in, entrant("moodle", "3", name=name)])
    assert list(map(moodle_recipient, pair.files + absent.files)) == ["1", "2", "3"]


@pytest.mark.parametrize("group", ["Red", ""])
def test_a_participants_number_is_never_used_where_moodle_would_read_a_groups(group):
    red = entrant("moodle", "12", "Red_3_assignsubmission_file", group=group)
    pair, absent = page_names([red, entrant("moodle", "3", name="C West")])
    assert pair.files == ["Red_3_assignsubmission_file_feedback.html"]
    assert absent == (["C West.html"], True)


def test_other_rosters_have_pages_that_are_named_after_the_entrants():
    assert page_names([entrant("", "1", "northa_1_901_bot.py")]) == [(["A North.html"], False)]
