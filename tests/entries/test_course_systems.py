"""Each test takes a system's download and roster, and checks whose work is whose."""

import base64
import itertools

import pytest

from arena.entries.matching import Matcher
from arena.entries.roster import read_roster
from arena.submissions.courses.moodle_words import is_late
from arena.submissions.discovery import Discovery
from tests.kit import bot_source, zipped

BOT = bot_source()


@pytest.fixture
def roster(tmp_path):
    def read(text, name="roster.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return read_roster(tmp_path / name)

    return read


@pytest.fixture(params=["zipped", "unpacked"])
def discover(tmp_path, request):
    numbers = itertools.count()

    def scratch():
        (path := tmp_path / f"scratch{next(numbers)}").mkdir()
        return path

    def under(files):
        files = files if isinstance(files, dict) else dict.fromkeys(files, BOT)
        download = scratch()
        if request.param == "zipped":
            (download := download / "all.zip").write_bytes(zipped(files))
        else:
            for name, text in files.items():
                (download / name).parent.mkdir(parents=True, exist_ok=True)
                (download / name).write_text(text, encoding="utf-8")
        return Discovery(scratch, ()).under(download)

    return under


def owners(people, submissions):
    matcher = Matcher(people, submissions)
    return {one.name: matcher.owner_of(one) for one in submissions}


def places(people, submissions):
    return {name: sorted(owner.people) for name, owner in owners(people, submissions).items()}


def folders(*names):
    return [f"{name}_assignsubmission_file/bot.py" for name in names]


def repositories(parent, *names):
    return [f"{parent}/{name}/bot.py" for name in names]


def attempts(*starts):
    return [f"{start}_attempt_2026-11-02-10-15-00_bot.py" for start in starts]


GROUP_SET = """name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
Ann North,5001,s1,an,A,Group 1-1,1,
Bob South,5002,s2,bs,A,Group 1-1,1,
Cy West,5003,s3,cw,A,team_2,2,
Di East,5004,s4,de,A,Group 11,3,
Ed Pole,5005,s5,ep,A,,,
"""
GRADEBOOK = "Student,ID,SIS User ID,SIS Login ID,Section\n"
GRADEBOOK += '"Nörth, Ann",5001,s1,an,A\n"South, Bob2",5002,s2,bs,A\n'
WORKSHEET = """Identifier,Full name,Status,Group,Grade
Participant 11,Ann North,,Red_Hot,
Participant 12,Bob South,,Red_Hot,
Participant 13,Cy West,,Blue,
Participant 14,Di East,,Default group,
Participant 15,Ed Pole,,Default group,
"""
NAMES = "name\nAnn North\nBob South\nMarie West\nDi East\nEd Pole\n"
POLISH = "Identyfikator,Imię i nazwisko,Stan,Grupa,Ocena\n"
POLISH += (
    "Uczestnik11,Ann North,x,Red,\nUczestnik12,Bob South,x,Red,\nUczestnik13,Cy West,x,Blue,\n"
)
CLASSROOM = """identifier,github_username,github_id,name,group_name
Ann North,sun,71,,Red Hot
Bob South,Big-Sun,72,Sunny,Red Hot
5003,dusk-1,73,,No Group
Di East,,,,No Group
"""
GRADE_CENTER = "Last Name,First Name,Username,Student ID\n"
GRADE_CENTER += "North,Ann,north,5001\nSouth,Bob,b_north,5002\nWest,Cy,cw,\n"

DOWNLOADS = {
    "Canvas's groups": (
        GROUP_SET,
        ["group11_5002_901_a.py", "team_2_5003_902_a.py", "poleed_5005_903_a.py"],
        {"group11": [0, 1], "team": [2], "poleed": [4]},
    ),
    "a member who has changed groups": (GROUP_SET, ["group11_5003_901_a.py"], {"group11": []}),
    "a quiz": (
        GRADEBOOK,
        [f"{who}_question_7_900_a.py" for who in ("nrth_ann5001", "south_bob25002", "x_y5009")],
        {"nrth_ann": [0], "south_bob": [1], "x_y": []},
    ),
    "anonymous ids, whose letter case counts": (
        "name,anonymous_id\nAnn,aB3dE\nBob,Ab3dF\n",
        ["anon_aB3dE_901_a.py", "LATE_anon_ab3dF_902_a.py"],
        {"anon_aB3dE": [0], "anon_ab3dF": []},
    ),
    "Moodle's groups": (
        WORKSHEET,
        folders("Red Hot_13", "Blue_11", "Green_14", "Default group"),
        {"Red Hot": [0, 1], "Blue": [2], "Green": [], "Default group_assignsubmission_file": []},
    ),
    "two groups of one name": (WORKSHEET, folders("Blue_1", "Blue_2"), {"Blue": []}),
    "a folder for each member": (
        WORKSHEET,
        folders("Red Hot-Ann North_11", "Default group-Di East_14", "Default group-Ed Pole_15"),
        {"Red Hot-Ann North": [0, 1], "Default group-Di East": [3], "Default group-Ed Pole": [4]},
    ),
    "a folder for each member, and a plain list": (
        NAMES,
        folders("A-1-Ann North_11", "A-1-Bob South_12", "Anne-Marie West_13"),
        {"A-1-Ann North": [0, 1], "A-1-Bob South": [0, 1], "Anne-Marie West": []},
    ),
    "blind marking": (
        "ID,Status,Bewertung\nTeilnehmer/in11,,\nTeilnehmer/in12,,\n",
        folders("Teilnehmerin_12", "Teilnehmerin_11_x"),
        {"Teilnehmerin": [1], "Teilnehmerin_11_x_assignsubmission_file": []},
    ),
    "groups in an unknown language": (
        POLISH,
        folders("Red_13", "Blue_11"),
        {"Red": [0, 1], "Blue": [2]},
    ),
    "blind marking in an unknown language": (POLISH, folders("Uczestnik_12"), {"Uczestnik": [1]}),
    "cloned repositories": (
        CLASSROOM,
        repositories("hw-1-submissions", "hw-1-sun", "hw-1-big-sun", "hw-1-dusk-1", "hw-1-a-sun"),
        {"hw-1-sun": [0], "hw-1-big-sun": [1], "hw-1-dusk-1": [2], "hw-1-a-sun": []},
    ),
    "repositories in a renamed folder": (
        CLASSROOM,
        repositories(".", "hw-1-sun", "hw-1-Big-Sun", "hw-1-a-sun"),
        {"hw-1-sun": [0], "hw-1-Big-Sun": [1], "hw-1-a-sun": []},
    ),
    "folders named after logins": (
        CLASSROOM,
        repositories(".", "big-sun", "dusk-1", "a-sun"),
        {"big-sun": [1], "dusk-1": [2], "a-sun": []},
    ),
    "one group's repository": (
        CLASSROOM,
        repositories("hw-submissions", "hw-red-hot"),
        {"hw-red-hot": [0, 1]},
    ),
    "repositories and a plain list": (
        "name,id,github_username\nAnn,101,sun\nBob,102,x-101\n",
        repositories("cs-101-submissions", "cs-101-x-101", "cs-101-moon"),
        {"cs-101-x-101": [1], "cs-101-moon": []},
    ),
    "underscores in Blackboard's names": (
        GRADE_CENTER,
        attempts("A_1_north", "A_1_b_north", "A_1_cw", "A_1_c_north"),
        {"1_north": [0], "1_b_north": [1], "1_cw": [2], "1_c_north": []},
    ),
}


@pytest.mark.parametrize("case", DOWNLOADS)
def test_work_goes_to_all_its_authors_or_to_nobody(roster, discover, case):
    text, files, expected = DOWNLOADS[case]
    assert places(roster(text), discover(files).submissions) == expected


def test_a_groups_file_is_pointed_out_if_the_roster_has_no_groups(roster, discover):
    work = discover(["red_5001_901_a.py", "southbob_5002_902_a.py"]).submissions
    found = owners(roster(GRADEBOOK), work)
    assert (found["red"].people, found["southbob"].note) == ({0}, "")
    assert "export of the groups" in found["red"].note


METADATA = f"""---
submission_801:
  :submitters:
  - :name: !binary |-
      {base64.b64encode("Ann Nörth".encode()).decode()}
    :sid:
    :email: other@example.org
  - &bob
    :name: Robert South
    :sid: 0102
    :email: bs@example.org
  - :name: Flo Gone
  :created_at: 2026-11-02 10:15:00.000000000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess {{score: 1.0}}
  :history:
  - :submitters: [*bob, {{":name": Cy West}}]
submission_802:
  :submitters:
  - :name: Cy West
    :sid: '0101'
"""


def test_gradescopes_submitters_are_a_team(roster, discover):
    people = roster("name,id\nAnn Nörth,0101\nBob South,0102\nCy West,0103\n")
    files = dict.fromkeys(repositories("export", *(f"submission_80{n}" for n in "123")), BOT)
    submissions, strays = discover(files | {"export/submission_metadata.yml": METADATA})
    team, mistyped, unlisted = owners(people, submissions).values()
    assert (team.people, mistyped.people, unlisted.people, strays) == ({0, 1}, set(), set(), [])
    assert '"Flo Gone"' in team.note
    assert "ambiguous" in mistyped.note
    assert submissions[0].default_bot_name("bot.py") == "submission_801"


@pytest.mark.parametrize("text", ["submission_1: [", "[" * 100_000], ids=["cut", "deep"])
def test_damaged_metadata_makes_the_work_nobodys(roster, discover, text):
    found = discover({"submission_1/bot.py": BOT, "submission_metadata.yml": text})
    (owner,) = owners(roster(NAMES), found.submissions).values()
    assert "submission_metadata.yml cannot be read" in owner.note


def test_blackboards_last_attempt_with_code_counts_and_its_receipt_names_the_user(roster, discover):
    start = "Bot_b_north_attempt_2026-11-0{}-10-15-00"
    files = {
        start.format(1) + "_old.py": BOT,
        start.format(2) + "_bot.py": BOT,
        start.format(2) + "_dials.json": "{}",
        start.format(3) + "_report.pdf": "",
        start.format(3) + ".txt": "Name: Bob South (b_north)\nAssignment: Bot\n",
    }
    (submission,), strays = discover(files)
    assert sorted(path.name for path in submission.root.iterdir()) == ["bot.py", "dials.json"]
    assert strays == [start.format(1) + "_old.py", start.format(3) + "_report.pdf"]
    people = roster(GRADE_CENTER.replace(",", "\t"), "gc.xls", "utf-16")
    assert places(people, [submission]) == {"Bob South": [1]}


def test_only_a_file_that_canvas_dates_is_late_or_on_time(discover):
    files = ["a_LATE_1_901_a.py", "b_2_902_a.py", "c3_question_7_903_a.py", *attempts("Bot_d")]
    late = {one.name: one.owner.late for one in discover(files).submissions}
    assert late == {"a": True, "b": False, "c": None, "d": None}


@pytest.mark.parametrize(
    ("status", "late"),
    [
        ("Zur Bewertung abgegeben - 2 Tage 3 Stunden zu spät - Bewertet", True),
        ("Zur Bewertung abgegeben -  - ", False),
        ("Remis pour évaluation - En retard de 2 heures", True),
        ("Pas de travail remis - Le devoir est en retard de 2 jours", None),
        ("Enviado para calificar - 5 minutos después", True),
        ("已提交请评分 - 迟2 天", True),
        ("Submitted for grading - Extension granted until: Monday, 2 November 2026", False),
        ("Submitted for grading - 1 hour late - Extension granted until: 2 November", True),
        ("Zur Bewertung abgegeben - 2 Tage nach der Frist", None),
        ("Przesłane do oceny", None),
    ],
)
def test_moodles_status_is_late_or_on_time_only_on_evidence(status, late):
    assert is_late(status) is late


@pytest.mark.parametrize(
    ("text", "teams"),
    [
        ("name,team\nAnn,Red\nBob,red\nCy,-\nDi,\n", ["Red", "Red", "", ""]),
        ("name,group,group_name\nAnn,A,A\nBob,A,A\n", ["", ""]),
        (CLASSROOM, [""] * 4),
        (WORKSHEET, ["Red_Hot", "Red_Hot", "Blue", "", ""]),
        (GROUP_SET, ["Group 1-1", "Group 1-1", "team_2", "Group 11", ""]),
    ],
)
def test_a_team_column_or_a_systems_own_groups_make_teams(roster, text, teams):
    assert [person.team for person in roster(text)] == teams


@pytest.mark.parametrize(
    ("text", "name", "id", "row"),
    [
        (
            "LastName,FirstName,ID,SIS Login ID,Section,Bot (77),Final Score\n,,,,,Muted,\n"
            "    Points Possible,,,,,10,\nNorth,Ann,5001,an,A,7,70\nStudent,Test,5999,abc,A,,\n",
            "Ann North",
            "5001",
            ["North", "Ann", "5001", "an", "A", ""],
        ),
        (
            "Identifier,Full name,Online text,Grade\n"
            f"Participant 7,Participant 7 (Ann),{'x' * 999},2",
            "Ann",
            "7",
            ["Participant 7", "Participant 7 (Ann)", "2"],
        ),
        (
            "Name,SID,Email,Role\nAnn,5001,a@x,Student\nBob,,b@x,TA\n",
            "Ann",
            "5001",
            ["Ann", "5001", "a@x"],
        ),
    ],
)
def test_a_systems_roster_gives_its_students_with_what_an_import_needs(roster, text, name, id, row):
    (person,) = roster(text)
    assert (person.name, person.id, [cell for _, cell in person.row]) == (name, id, row)
