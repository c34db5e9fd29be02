"""Follows docs/class.md, command by command."""

import csv
import os
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from tests.kit import bot_source, notebook, tarred, zipped
from tests.test_docs import blocks

PEOPLE = [
    (f"{family}, {given}", str(5001 + n))
    for n, (family, given) in enumerate(
        product(["Nörth", "South", "East", "West", "Mid"], [f"{c}é" for c in "ABCDEFGH"])
    )
]
BROKEN, LATE, NEVER, LEAVES, CHANGES = 7, 8, 9, 10, 0


def work(number, stop_at):
    """By the file's own name, in one of six shapes."""
    rule = f"""
        face = view.moves[-1].face
        enough = view.total + 5 * view.roll.count(face) >= {stop_at}
        roll = f"{{face}} roll"
        return f"{{face}} stop" if enough or roll not in view.moves else roll
    """
    plain = bot_source(rule)
    split = bot_source("return helper.pick(view)", top="import helper")
    helper = f"def pick(view):\n{rule}"
    return [
        {"bot.py": plain},
        {"main.py": split, "helper-1.py": helper},
        {"work.zip": zipped({"w/src/a.py": split, "w/src/helper.py": helper, "__MACOSX/._w": ""})},
        {"Untitled.ipynb": notebook("%time 1", plain, "arena.play_game('heckmeck', [B, B])")},
        {"work.tar.gz": tarred({"bot.py": plain, "venv/pyvenv.cfg": ""})},
        {"bot-2.py": plain, "report.pdf": ""},
    ][number % 6]


def download(week):
    files = {}
    for number, (name, id) in enumerate(PEOPLE):
        if number in (NEVER, LATE if week == 1 else LEAVES):
            continue
        is_new = week == 2 and number in (CHANGES, BROKEN)
        handed_in = work(number, 5 if number == CHANGES and week == 1 else 23 + number / 10)
        if number == BROKEN and week == 1:
            handed_in = {"bot.py": bot_source() + "oops("}
        person = "".join(filter(str.isalpha, name.lower())) + "_LATE" * (number == LATE)
        for at, (file, content) in enumerate(handed_in.items()):
            files[f"{person}_{id}_{(80 + is_new) * 1000 + 10 * number + at}_{file}"] = content
    return zipped(files)


@pytest.mark.long
def test_two_weeks_of_a_class_of_forty(desk):
    folder, said, week = desk.folder, {}, 0
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, text in blocks("docs/class.md", "yaml|console"):
        if language == "yaml":
            (folder / "arena.yaml").write_text(text.replace("games: 200", "games: 2"))
            rows = [f'"{name}",{id},,,A' for name, id in PEOPLE]
            top = ["Student,ID,SIS User ID,SIS Login ID,Section", "    Points Possible,,,,"]
            (folder / "gradebook.csv").write_text("\n".join(top + rows))
            (folder / "submissions.zip").write_bytes(download(week := 1))
            continue
        for command in text.replace("$ ", "").splitlines():
            if command.startswith("cd "):
                folder /= command[3:]
                continue
            if command.startswith("arena run") and (command, 1) in said:
                (folder / "submissions.zip").write_bytes(download(week := 2))
            done = subprocess.run(
                command, shell=True, cwd=folder, env=env, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stderr
            said[command, week] = done.stdout + done.stderr

    first, second = (said["arena run arena.yaml", week] for week in (1, 2))
    assert "Playing 1,482 games" in first
    assert "SyntaxError" in first
    assert "Playing 228 games" in second
    versions = next(text for (command, _), text in said.items() if "history" in command)
    assert [line.split()[5] for line in versions.splitlines()[1:3]] == ["1", "2"]
    with (folder / "grades.csv").open(encoding="utf-8-sig") as file:
        grades = {row["id"]: row for row in csv.DictReader(file)}
    assert {id: row["name"] for id, row in grades.items()} == {id: name for name, id in PEOPLE}
    missing = {id for id, row in grades.items() if row["status"] != "rated"}
    assert missing == {PEOPLE[NEVER][1], PEOPLE[LEAVES][1]}
    assert [id for id, row in grades.items() if row["late"] == "yes"] == [PEOPLE[LATE][1]]
    assert {row["faults"] for row in grades.values()} == {"0"}
    assert len(list((folder / "feedback").glob("*.html"))) == 40
    assert "results/" in (folder / ".gitignore").read_text()
