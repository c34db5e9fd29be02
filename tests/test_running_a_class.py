"""A class of 40 follows docs/class.md, command by command, in Canvas and in Moodle."""

import shlex
from itertools import product
from typing import NamedTuple

import pytest

from tests.classroom import importers
from tests.kit import LACKS_SANDBOX, Desk, bot_source, notebook, tarred, zipped
from tests.test_docs import blocks


class Student(NamedTuple):
    name: str
    id: str
    team: str


NAMES = product(["Nörth", "South", "East", "West", "Mid"], [f"{c}é" for c in "ABCDEFGH"])
CLASS = [
    Student(f"{family}, {given}", str(5001 + n), f"Pair {chr(62 + n // 2)}" if n > 5 else "")
    for n, (family, given) in enumerate(NAMES)
]
IMPROVES, BROKEN, LATE, NEVER, EXTENDED = range(5)
SENDERS = [0, 1, 2, 3, 4, 5, *range(7, 40, 2)]
"""The first six students work alone. In each pair, the second hands in."""

# A sound bot is far better than `random` and far worse than `greedy`, so few games settle both.
SOUND = """
        face = view.moves[-1].face
        enough = view.total + 5 * view.roll.count(face) >= 21
        return f"{face} stop" if enough or f"{face} roll" not in view.moves else f"{face} roll"
"""
SOUND_POINTS = 5


def work(number):
    """Return a sound bot's files, in one of six shapes."""
    rule = f"{SOUND}        # {number}\n"
    plain = bot_source(rule)
    split = bot_source("return helper.pick(view)", top="import helper")
    helper = f"def pick(view):\n{rule}"
    return [
        {"bot.py": plain},
        {"main.py": split, "helper.py": helper},
        {"work.zip": zipped({"w/src/a.py": split, "w/src/helper.py": helper, "__MACOSX/._w": ""})},
        {"Untitled.ipynb": notebook("%time 1", plain, "arena.play_game('heckmeck', [B, B])")},
        {"work.tar.gz": tarred({"bot.py": plain, "venv/pyvenv.cfg": ""})},
        {"bot-2.py": plain, "report.pdf": ""},
    ][number // 2 % 6]


def handed_in(is_after_deadline):
    """Return the files that the course system has, by the number of the student who sent them."""
    absent = {NEVER, EXTENDED} | (set() if is_after_deadline else {LATE})
    files = {number: work(number) for number in SENDERS if number not in absent}
    files[BROKEN] = {"bot.py": bot_source() + "oops("}
    if not is_after_deadline:
        files[IMPROVES] = {"bot.py": bot_source("return view.moves[0]")}
    return files


def from_canvas(files):
    roster = ["Student,ID,SIS User ID,SIS Login ID,Section,Essay (76),Bot (77),Final Score,team"]
    roster += ["    Points Possible,,,,,20.00,10.00,(read only),"]
    roster += (f'"{name}",{id},s{id},u{id},A,17.00,,85,{team}' for name, id, team in CLASS)
    download = {}
    for number, contents in files.items():
        name, id, _ = CLASS[number]
        person = "".join(filter(str.isalpha, name.lower())) + "_LATE" * (number == LATE)
        for at, (file, content) in enumerate(contents.items()):
            download[f"{person}_{id}_9{id}{at}_{file}"] = content
    return roster, download


def group_of(number):
    """Return a student's group in Moodle. Its number is also that of another participant."""
    return CLASS[number].team or f"Solo {chr(65 + number)}", str(5040 - number)


def from_moodle(files):
    roster = [
        "Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments"
    ]
    for number, (name, id, team) in enumerate(CLASS):
        status = "Submitted for grading" + " - 2 days 3 hours late" * (number == LATE)
        status = status if team or number in files else "No submission"
        roster.append(f'Participant {id},"{name}",{status},{group_of(number)[0]},,10.00,Yes,-,-,')
    download = {
        f"{'_'.join(group_of(number))}_assignsubmission_file/{file}": content
        for number, contents in files.items()
        for file, content in contents.items()
    }
    return roster, download


def follow_the_manual(desk, export, last, isolation):
    """Carry out the manual's steps up to the `last` command. Return what each command printed."""
    said, config = (
        [],
        f"seed: 1\nisolation: {isolation}\n" + "sandbox: 'off'\n" * bool(LACKS_SANDBOX),
    )
    for language, text in blocks("docs/class.md", "yaml|console"):
        if language == "yaml":
            config += text.replace("games: 200", "games: 2\n    max_tables: 50")
            desk.write("arena.yaml", config)
            roster, download = export(handed_in(is_after_deadline="overrides" in text))
            desk.write("roster.csv", "\n".join(roster))
            desk.write("submissions.zip", zipped(download))
            desk.write("late/fix.py", bot_source(SOUND))
            continue
        for program, *words in map(shlex.split, text.replace("$ ", "").splitlines()):
            if program == "cd":
                desk = Desk(desk.folder / words[0])
                continue
            done = desk.arena(*words, *["--no-report"] * (words[0] == "run"))
            said.append(done.stdout + done.stderr)
            if last in words:
                return said
    raise AssertionError(f"The manual has no command with {last}.")


def expected_points():
    points = dict.fromkeys(range(40), SOUND_POINTS)
    points |= {BROKEN: 0, NEVER: 0, LATE: 0.9 * SOUND_POINTS}
    return {CLASS[number].id: earned for number, earned in points.items()}


def check_pages(folder, recipient, senders):
    """Check that each page reaches its team. `senders` has them by what `recipient` returns."""
    pages = {path.name: path.read_text() for path in folder.iterdir()}
    taken = {recipient(file): page for file, page in pages.items() if recipient(file)}
    assert taken.keys() == senders.keys()
    assert len(pages) == len(SENDERS)
    for key, number in senders.items():
        page, sender = taken[key], CLASS[number]
        team = [s for s in CLASS if s == sender or (s.team and s.team == sender.team)]
        # Further down, a move may steal from an opponent, who then has their public name.
        heading = page.partition("How the points were earned")[0]
        assert [student for student in CLASS if student.name in heading] == team
        assert f"<dd>{expected_points()[sender.id]:g} of 10</dd>" in page
        assert ("The games allow" in page) == ("was better than" in page) == (number != BROKEN)
        assert ("The work that played is" in page) or number == BROKEN
        assert ("multiplied by 0.9" in page) == (number == LATE)


@pytest.mark.long
def test_a_class_of_forty_from_canvas_and_back(desk):
    said = follow_the_manual(desk, from_canvas, last="compare", isolation="process")
    _, first_run, _, _, handing_back, history, _ = said
    assert "SyntaxError" in first_run
    assert CLASS[NEVER].name in handing_back.partition("These get 0 points")[2].splitlines()[0]
    assert [line.split()[5] for line in history.splitlines()[1:3]] == ["1", "2"]
    imported = importers.canvas_grades((desk.folder / "course/points.csv").read_bytes())
    assert imported == {"Bot (77)": {"possible": 10, **expected_points()}}
    senders = {(CLASS[n].id, f"9{CLASS[n].id}"): n for n in handed_in(is_after_deadline=True)}

    def recipient(file):
        """The last digit of a file's number tells only which of the student's files it is."""
        found = importers.canvas_recipient(file)
        return found and (found[0], found[1][:-1])

    check_pages(desk.folder / "course/feedback", recipient, senders)
    assert f"yourself: {CLASS[NEVER].name}.html, {CLASS[EXTENDED].name}.html" in handing_back


@pytest.mark.long
def test_a_class_of_forty_from_moodle_and_back(desk):
    follow_the_manual(desk, from_moodle, last="--gradebook", isolation="none")
    imported = importers.moodle_grades((desk.folder / "course/points.csv").read_bytes())
    assert imported == expected_points()
    senders = {group_of(number)[1]: number for number in handed_in(is_after_deadline=True)}
    check_pages(desk.folder / "course/feedback", importers.moodle_recipient, senders)
