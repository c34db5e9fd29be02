"""A bot finds its files by relative paths, and what it writes to them lasts for one batch."""

import os
import sqlite3
import sys
import threading
from contextlib import closing

import pytest

import arena
from arena.config.schema import Setting
from arena.players.in_process import InProcessPlayer
from arena.players.player import BotSpec
from arena.store.reader import reading
from arena.submissions.sources import Source
from arena.submissions.working_copy import MOST_COPIED_MB
from tests.kit import needs_landlock

LEARNER = """
    import glob, pathlib, sqlite3
    assert open("q.txt").read() == "shipped"
    open("q.txt", "a").write(" and imported")
    os.remove("old.txt")

    def use_files():
        assert open("q.txt").read() == "shipped and imported"
        assert sorted(os.listdir()) == ["book.db", "bot.py", "data", "logs", "q.txt"]
        assert not os.path.exists("old.txt") and os.listdir("logs") == []
        assert open("../data/t.txt").read() == open("data/t.txt").read() == "table"
        assert glob.glob("*.db") == ["book.db"]
        book = sqlite3.connect("book.db")
        assert book.execute("select n from t").fetchall() == [(1,)]
        book.execute("update t set n = 2")
        book.commit()
        book.close()
        open("../data/t.txt", "r+").write("T")
        open("logs/new", "w").write("played")
        os.replace("logs/new", "q.txt")
        pathlib.Path(__file__).with_name("old.txt").write_text("saved")
        assert open("old.txt").read() == "saved" and open("data/t.txt").read() == "Table"
"""
ONCE_IN_A_BATCH = """
    def __init__(self):
        if not hasattr(B, "has_played"):
            B.has_played = True
            use_files()
"""


def faults(desk):
    return {
        game["players"][fault["seat"]]: fault["message"]
        for game in desk.games(steps=False)
        for fault in game["faults"]
    }


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("isolation", "disabled"),
    [("process", ""), ("none", ""), pytest.param("process", "fork", marks=pytest.mark.long)],
)
def test_every_batch_starts_from_the_files_as_the_import_left_them(desk, isolation, disabled):
    desk.bot("ada/src/bot.py", top=LEARNER, extra=ONCE_IN_A_BATCH)
    for name, text in {"src/q.txt": "shipped", "src/old.txt": "", "data/t.txt": "table"}.items():
        desk.write(f"subs/ada/{name}", text)
    (desk.folder / "subs/ada/src/logs").mkdir()
    with closing(sqlite3.connect(desk.folder / "subs/ada/src/book.db")) as book:
        book.executescript("create table t(n); insert into t values (1)")
    before = contents(desk.folder / "subs")
    top = {"isolation": isolation} | ({"sandbox": "off"} if disabled else {})
    desk.config(["ada", "random"], top=top)
    desk.run(env={"ARENA_DISABLE": disabled})
    assert (desk.rows()["ada"]["games"], faults(desk)) == (4, {})
    assert contents(desk.folder / "subs") == before


@needs_landlock
@pytest.mark.long
def test_only_what_a_bot_writes_counts_and_a_refusal_says_what_to_do(desk):
    steps = {
        "appends": "open('small', 'ab').write(b'x'); open('large', 'rb').read(1)",
        "overwrites": "open('small', 'wb').write(b'x' * (3 << 20))",
        "swaps": "os.remove('small'); open('new', 'wb').write(b'x' * (3 << 20))",
        "large": "open('large', 'r+b')",
    }
    for name, step in steps.items():
        desk.bot(f"{name}/bot.py", extra=f"def __init__(self):\n    {step}; time.sleep(0.1)")
        for file, megabytes in (("small", 4), ("large", MOST_COPIED_MB)):
            os.truncate(desk.write(f"subs/{name}/{file}", ""), megabytes << 20)
    desk.bot("lone.py", "open(os.path.dirname(__file__) + '/q.pkl', 'wb')")
    limits = {"limits": {"scratch_mb": 2}}
    desk.config([*steps, "lone", "random"], games=2, gauntlet=["random"], top=limits)
    desk.run()
    found = faults(desk)
    assert found.keys() == {"overwrites", "swaps", "large", "lone"}
    assert "(scratch_mb)" in found["overwrites"]
    assert "(scratch_mb)" in found["swaps"]
    with reading(desk.folder / "run") as run:
        advice = {cause.bot: cause.fault.advice for cause in run.tournaments[0].causes()}
    assert f"up to {MOST_COPIED_MB} MB" in advice["large"]
    assert 'use the path "q.pkl"' in advice["lone"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_a_program_writes_over_its_files_for_one_batch(desk):
    script = """
        [ "$(cat note)" = shipped ] && echo changed > note || exit 3
        read line; echo '{"ready": true}'; exit 7
    """
    desk.write("subs/sh/bot.yaml", "game: heckmeck\ncommand: [sh, bot.sh]")
    desk.write("subs/sh/bot.sh", script)
    desk.write("subs/sh/note", "shipped")
    desk.config(["sh", "random"], games=2)
    desk.run()
    messages = [fault["message"] for game in desk.games() for fault in game["faults"]]
    assert ["code 7" in message for message in messages] == [True, True]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a folder for each thread")
def test_a_bot_in_this_process_leaves_the_callers_folder_and_threads_alone(desk, monkeypatch):
    monkeypatch.chdir(desk.folder)
    asked, seen = threading.Event(), []
    other = threading.Thread(target=lambda: asked.wait(60) and seen.append(os.getcwd()))
    other.start()
    monkeypatch.setattr(arena, "look", lambda: (asked.set(), other.join()), raising=False)
    desk.bot("ada/bot.py", top="arena.look()\nopen('made', 'w').write(open('q').read())")
    desk.write("subs/ada/q", "")
    source = Source("python", "ada", desk.folder / "subs/ada")
    InProcessPlayer(BotSpec("ada", source), Setting("heckmeck", 2, {})).start()
    assert seen == [os.getcwd()] == [str(desk.folder)]
    assert not os.path.exists("made")
    assert not os.path.exists("subs/ada/made")


def test_a_lone_file_outside_the_sandbox_keeps_nothing_beside_itself(desk):
    top = """
        def use_files():
            open(os.path.join(os.path.dirname(__file__), "q"), "x").close()
            assert os.path.exists("q")
    """
    desk.bot("ada.py", top=top, extra=ONCE_IN_A_BATCH)
    desk.config(["ada", "random"], top={"isolation": "none"})
    desk.run()
    assert (desk.rows()["ada"]["games"], faults(desk)) == (4, {})
