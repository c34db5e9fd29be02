"""A person is never mistaken for another, whether on two rosters or in a file's name."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from arena.entries.identity import as_entrant
from arena.entries.matching import Matcher
from arena.entries.register import Register
from arena.entries.roster import read_roster
from arena.ladder.membership import Membership
from arena.ladder.uploaded import members_on
from arena.store.people import Person
from arena.store.records import Entrant
from arena.store.uploads import Member, Uploads
from arena.submissions import courses
from arena.submissions.discovery import Discovery, Submission
from tests.entries.planning import TRUSTED
from tests.kit import bot_source, zipped

PLAIN, NO_IDS = "name,id\n", "name\n"
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section\n"
MOODLE = "Identifier,Full name,Email address,ID number,Group\n"
ROSTER = {"entrants": "roster.csv", **TRUSTED}


def worksheet(*rows):
    return MOODLE + "".join(f"Participant {row}\n" for row in rows)


@pytest.fixture
def roster(tmp_path):
    def read(text):
        (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
        return read_roster(tmp_path / "roster.csv")

    return read


ROSTERS_IN_TURN = {
    "a namesake with another id": ([PLAIN + "Sam Ray,101", PLAIN + "Sam Ray,102"], [1]),
    "the first one is back": ([PLAIN + f"Sam,{id}" for id in (101, 102, 101)], [0]),
    "a week without ids": ([PLAIN + "Sam,101", NO_IDS + "Sam", PLAIN + "Sam,102"], [1]),
    "ids are added": ([NO_IDS + "Sam Ray", PLAIN + '"Ray, Sam",101'], [0]),
    "a new name": ([PLAIN + "Sam Ray,101", PLAIN + "Sam Lee,101"], [0]),
    "ids as a spreadsheet writes them": (
        [PLAIN + "Sam,0101\nSam,5005\nSam,7000", PLAIN + 'Sam,"7,000"\nSam,5005.0\nSam,101'],
        [2, 1, 0],
    ),
    "zeros are all that differs": ([PLAIN + "Ann,007", PLAIN + "Bob,7"], [1]),
    "mirrored names": ([NO_IDS + "Li Wei\nWei Li", NO_IDS + "Wei Li\nLi Wei"], [1, 0]),
    "either of two": ([PLAIN + "Sam,101\nSam,102", NO_IDS + "Sam"], [2]),
    "from a list to the gradebook": ([PLAIN + "Sam,u77", CANVAS + "Sam,101,u77,sam,A"], [0]),
    "a login is given out again": ([CANVAS + f"Sam,{id},,sam,A" for id in (101, 102)], [1]),
    "another assignment": ([worksheet("11,Ann", "12,Bob"), worksheet("11,Bob", "12,Ann")], [1, 0]),
    "a participant's number again": ([worksheet("11,Ann"), worksheet("11,Bob")], [1]),
    "an id that is a participant's number": ([worksheet("11,Ann"), PLAIN + "Bob,11"], [1]),
    "namesakes by their addresses": (
        [worksheet("11,Sam,a@x", "12,Sam,b@x"), worksheet("11,Sam,b@x", "12,Sam Lee,a@x")],
        [1, 0],
    ),
    "a namesake at another address": ([worksheet("11,Sam,a@x"), worksheet("21,Sam,b@x")], [1]),
    "a new address": ([worksheet("11,Sam,a@x,77"), worksheet("21,Sam,b@x,77")], [0]),
    "namesakes with nothing else": (
        [worksheet("11,Sam", "12,Sam"), worksheet("21,Sam", "22,Sam")],
        [2, 3],
    ),
}


@pytest.mark.parametrize("case", ROSTERS_IN_TURN)
def test_a_run_and_a_ladder_know_the_same_people_again(roster, case, tmp_path):
    texts, expected = ROSTERS_IN_TURN[case]
    entrants, uploads = [], Uploads(tmp_path)
    uploads.create()
    for text in (*texts, texts[-1]):  # the same roster once more changes nothing
        people, register = roster(text), Register(entrants)
        numbers = register.admit([as_entrant(person) for person in people])
        entrants = register.entrants

        Membership(uploads, tmp_path, "").admit(people)
        stored = Membership(uploads, tmp_path, "").present
        assert [member.number - 1 for member in stored] == numbers
        assert [member.person for member in stored] == people
    assert numbers == expected


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        (PLAIN + "Bob,12\nAnn,13", [1, 2]),
        (worksheet("11,Ann,a@x,77", "12,Bob"), [0, 1]),
        (worksheet("11,Bob", "12,Ann,a@x,77"), [1, 0]),
    ],
)
def test_stored_people_whose_kind_of_id_is_unknown_are_known_again(roster, text, numbers):
    people, rows = roster(text), [("Ann", "11"), ("Bob", "12")]
    stored = [
        Entrant(name, id, on_roster=True, marks={"id": id, "person": name.lower()})
        for name, id in rows
    ]
    assert Register(stored).admit([as_entrant(person) for person in people]) == numbers
    members = [Member(at, "", at, Person(*row, None), {}) for at, row in enumerate(rows)]
    found = {place: member.number for place, member in members_on(people, members).items()}
    assert found == {place: number for place, number in enumerate(numbers) if number < 2}


def test_equal_files_do_not_make_two_named_people_one():
    ann = Entrant("Ann", "11", marks={"submission": "Ann", "fingerprint": "f"})
    bob = Entrant("Bob", "12", marks={"submission": "Bob", "fingerprint": "f"})
    assert Register([ann]).admit([bob]) == [1]
    assert Register([replace(ann, id=None)]).admit([replace(bob, id=None)]) == [0]


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (PLAIN + "Ann,100", PLAIN + "Sam Ray,101\nRay Sam,102", "with the ids 101, 102."),
        (PLAIN + "Sam,101", PLAIN + "Sam,102", "101 (who has left), 102"),
        (PLAIN + "Sam,101", PLAIN + "Bob,101", 'had the name "Sam", and has "Bob"'),
        (PLAIN + "Sam Ray,101", PLAIN + "Sam Lee,101", ""),
        (worksheet("11,Sam"), worksheet("21,Sam"), ""),
    ],
)
def test_a_note_tells_of_shared_names_and_reused_ids(roster, before, after, words):
    register = Register([as_entrant(person) for person in roster(before)])
    register.admit([as_entrant(person) for person in roster(after)])
    assert [words in note for note in register.notes()] == [True] * bool(words)


def test_the_file_of_a_quiz_is_no_namesake(roster):
    register, (ann,) = Register([]), roster(PLAIN + "Ann,5001")
    register.admit([as_entrant(ann), Entrant("ann", "ann5001")])
    assert register.notes() == []


def folder(name):
    return f"{name}_assignsubmission_file"


CLASS = "Ann North,5001\nBob South,5002\nCy West,4711\n"
WORKSHEET = worksheet("11,Ann North,,,Red", "12,Bob South,,,Red", "13,Cy West,,,Bob South")
SINGLES = worksheet("11,Ann North", "12,Bob South", "13,Cy West")
DOWNLOADS = {
    "groups": (WORKSHEET, {folder("Red_13"): 0, folder("Bob South_14"): 2}),
    "groups without the column": (SINGLES, {folder("Red_13"): None, folder("West Side_13"): None}),
    "groups and a plain list": (PLAIN + CLASS, {folder("Red_5001"): None}),
    "a folder for each member": (WORKSHEET, {folder("Red-Ann North_11"): 0}),
    "blind marking": (SINGLES, {folder("Participant_12"): 1, folder("Participant_99"): None}),
    "another assignment": (
        SINGLES,
        {folder("Ann North_11"): 0, folder("Bob South_13"): 1, folder("Cy West_22"): 2},
    ),
    "a participant who has left": (
        SINGLES,
        {folder("Ann North_11"): 0, folder("Bob South_19"): None, folder("C West_13"): 2},
    ),
    "Moodle and a plain list": (PLAIN + CLASS, {folder("Ann North_5002"): 0}),
    "Canvas and a worksheet": (SINGLES, {"northann_12_900_a.py": 0, "red_13_901_a.py": None}),
    "a quiz": (
        PLAIN + CLASS,
        {
            "north_ann5001_question_4711_90001_bot.py": 0,
            "_5002_question_4711_9_bot.py": 1,
            "northann_5001_90001_hw1_question_4711_900_bot.py": 0,
        },
    ),
    "anonymous grading": (
        PLAIN + CLASS,
        {"anon_05001_90001_bot.py": None, "LATE_anon_aB3dE_5002_bot.py": None},
    ),
    "a student who has left": (CANVAS + CLASS, {"northann_77_900_bot.py": None}),
    "a list with Canvas's ids": (
        PLAIN + CLASS,
        {"northann_77_900_a.py": None, "southbob_5002_901_a.py": 1, "southbob_4711_902_a.py": 2},
    ),
    "one file with a similar id": (PLAIN + CLASS, {"northann_5009_900_a.py": None}),
    "a list with other ids": (
        PLAIN + CLASS,
        {"northann_7001_900_a.py": 0, "southbob_7002_901_a.py": 1, "westcy_5001_902_a.py": None},
    ),
    "namesakes on a list without ids": (
        NO_IDS + "Ann North",
        {"northann_7001_900_a.py": None, "northann_7002_901_a.py": None},
    ),
    "zeros": (PLAIN + "Ann,0101\nBob,101\nCy,0303", {"0101": 0, "101": 1, "303": 2, "00101": None}),
    "a number beside a name": (PLAIN + CLASS, {"Ann North 5001": 0, "Ann North 4711": None}),
}


@pytest.mark.parametrize("case", DOWNLOADS)
def test_work_goes_to_its_author_or_to_nobody_with_a_note(roster, case):
    text, expected = DOWNLOADS[case]
    work = {
        name: Submission(owner.person if owner else name, Path(name), Path(name), owner)
        for name in expected
        for owner in [courses.parse(name)]
    }
    matcher = Matcher(roster(text), work.values())
    owners = {name: matcher.owner_of(submission) for name, submission in work.items()}
    assert {name: min(owner.people, default=None) for name, owner in owners.items()} == expected
    assert all("no grade" in owner.note for owner in owners.values() if not owner.people)


def test_files_of_different_people_are_never_joined(tmp_path):
    names = [f"{who}_question_4711_9000{n}_bot.py" for n, who in enumerate(["a5001", "b5002"])]
    names += [f"{folder(who)}_bot.py" for who in ("Ann_11", "Red_11")]
    (tmp_path / "all.zip").write_bytes(zipped(dict.fromkeys(names, bot_source())))
    folders = (tmp_path / str(number) for number in range(99))

    def scratch():
        (path := next(folders)).mkdir()
        return path

    found = Discovery(scratch, ()).under(tmp_path / "all.zip").submissions
    assert sorted(one.name for one in found) == ["Ann", "Red", "a", "b"]


def test_a_newcomer_gets_neither_the_file_nor_the_history_of_a_namesake(desk):
    def status(id):
        desk.write("roster.csv", f"name,id\nSam Ray,{id}\n")
        said = desk.run().stderr
        (row,) = desk.json("grades", "run")
        assert row["id"] == id
        return row["status"], said

    desk.bot("sam_ray.py")
    desk.config(["greedy", {"from": "subs"}], games=2, top=ROSTER)
    assert status("101")[0] == "rated"
    found, said = status("102")
    assert found == "missing"
    assert "101 (who has left), 102" in said
    assert 'was handed in by the "Sam Ray" with the id 101' in said
    desk.bot("sam_ray.py", "return view.moves[0]")
    assert status("102")[0] == "rated"
    for id, move in (("101", "[-1]"), ("102", "[0]")):
        desk.arena("history", "run", id, "--save", id)
        assert [move in path.read_text() for path in (desk.folder / id).rglob("*.py")] == [True]
