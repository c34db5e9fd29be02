"""What must hold on every system and version. `make compat` runs this file on others."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from arena.store import database
from arena.submissions import files
from tests.kit import FIXTURES, bot_source, zipped

SHORT = {"rules": {"max_turns": 2}, "games": 2, "gauntlet": ["greedy"]}
SLOW = {"limits": {"move_seconds": 60, "start_seconds": 120}}
TALKER = (FIXTURES / "commands/talker.py").read_bytes()


def test_the_same_files_have_the_same_fingerprint_and_play_the_same_games(desk):
    work = {"main.py": bot_source(top="import Zed"), "Zed.py": "", "a/é.txt": "", "a.txt": ""}
    desk.write("subs/ann.zip", zipped(work))
    desk.config(["greedy", "ann"], top=SLOW, **SHORT)
    desk.run("--workers", 1)
    export = desk.arena("export", "run").stdout
    assert desk.rows()["ann"]["fingerprint"] == "e21329cacf8560832598ce7de6870848"
    assert hashlib.sha256(export.encode()).hexdigest()[:16] == "0e28bb5a38b9280d"
    desk.arena("history", "run", "--save", "saved")
    saved = desk.folder / "saved/ann/1"
    assert [path.name for path in files.survey(saved)] == ["Zed.py", "é.txt", "a.txt", "main.py"]


def test_commands_start_and_junk_from_one_ends_nothing(desk):
    desk.write("bot/talker.py", TALKER)
    desk.write("bot/junk.py", "input()\nprint('{\"ready\": ' + '[' * 9 + '1e99999\\\\')")
    if sys.platform == "win32":
        shutil.copy(sys.executable, desk.folder / "bot/bot.exe")
        for library in Path(sys.executable).parent.glob("*.dll"):
            shutil.copy(library, desk.folder / "bot")
        program = ".\\bot.exe talker.py windows"
    else:
        desk.write("bot/bot.exe", '#!/bin/sh\nexec python3 "$@"').chmod(0o755)
        program = "./bot.exe talker.py windows"
    commands = {"own": program, "python": "python talker.py windows", "junk": "python3 junk.py"}
    bots = [{"name": name, "dir": "bot", "command": text} for name, text in commands.items()]
    desk.config(["greedy", *bots], top=SLOW, **SHORT)
    desk.run("--workers", 1, env={"PYTHONHOME": sys.base_prefix} if sys.platform == "win32" else {})
    faults = {bot: row["faults"] for bot, row in desk.rows().items()}
    assert faults == {"greedy": 0, "own": 0, "python": 0, "junk": 2}


def test_an_annotation_that_cannot_be_evaluated_is_no_error(desk):
    later = "Missing" if sys.version_info >= (3, 14) else "'Missing'"
    desk.bot("typed.py", extra=f"def __init__(self, depth: int = 1, other: {later} = None): pass")
    desk.config(["greedy", {"bot": "typed", "params": {"depth": "deep"}}], top=SLOW)
    assert "depth must be a whole number" in desk.run(code=2).stderr


def test_the_command_that_reproduces_a_fault_suits_this_systems_shell(desk):
    desk.bot("my bot.py", "1 / 0")
    desk.config(None, top=SLOW, rules={"max_turns": 2})
    arguments = "check", "subs/my bot.py", "--config", "cup.yaml", "--only", "random-2-0"
    (bot,) = desk.json(*arguments, code=2)["bots"]
    command = bot["faults"][0]["reproduce"].replace("arena", f'"{sys.executable}" -m arena', 1)
    done = subprocess.run(command, shell=True, capture_output=True, input=b"", env=os.environ)
    assert b"ZeroDivisionError" in done.stdout


def test_a_network_path_becomes_a_uri_that_sqlite_takes():
    assert database._without_host("file://server/share/run") == "file:////server/share/run"
    assert database._without_host("file:///C:/run") == "file:///C:/run"
