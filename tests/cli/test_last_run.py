"""A run with nothing to play repeats its answer and keeps its report, until something changes."""

import os
import shutil
import sys

import pytest

from arena.submissions import watching
from tests.kit import ROOT, bot_source

SHORT = {"max_turns": 4}


def rerun(desk, *arguments, **options):
    """Run again. Return the result, whether it was planned, and whether the report was written."""
    report = desk.folder / "run/report.html"

    def written():
        return report.exists() and report.stat().st_mtime_ns

    log, before = desk.log(), written()
    done = desk.run(*arguments, report=True, may_repeat=True, **options)
    return done, desk.log() != log, written() != before


def test_a_run_is_planned_and_its_report_written_only_after_a_change(desk):
    bot = desk.bot("ada.py")
    desk.config(["ada", "random"], rules=SHORT)
    first = desk.run(report=True)
    quick, *work = rerun(desk)
    assert work == [False, False]
    os.utime(bot)
    planned, *work = rerun(desk)
    assert work == [True, False]
    assert first.stdout == quick.stdout == planned.stdout
    assert quick.stderr == planned.stderr
    before = bot.stat()
    bot.write_text(bot.read_text().replace("[-1]", "[-0]"))
    os.utime(bot, ns=(before.st_atime_ns, before.st_mtime_ns))
    edited, *work = rerun(desk)
    assert work == [True, True]
    assert "Playing 4 games" in edited.stderr


@pytest.mark.long
def test_every_kind_of_change_reaches_the_report(desk):
    def configure(games):
        bots = ["random", {"from": "subs"}, {"from": "own/solo.py"}]
        desk.config(bots, games=games, rules=SHORT, top={"entrants": "roster.csv"})

    desk.bot("ada.py")
    desk.write("own/solo.py", bot_source("return view.moves[AT]", top="from choice import AT"))
    desk.write("own/choice.py", "AT = 0")
    desk.write("roster.csv", "name,alias\nada,Owl\n")
    configure(2)
    desk.run(report=True)
    report = desk.folder / "run/report.html"
    changes = {
        "games": lambda: configure(4),
        "alias": lambda: desk.write("roster.csv", "name,alias\nada,Elk\n"),
        "new submission": lambda: desk.bot("bea.py"),
        "removed submission": (desk.folder / "subs/bea.py").unlink,
        "neighbour": lambda: desk.write("own/choice.py", "AT = -1"),
        "deleted report": report.unlink,
        "edited report": lambda: report.write_text("mine"),
        "private report": lambda: desk.arena("report", "run", "--private"),
    }
    for name, change in changes.items():
        if rerun(desk)[1]:  # After a change of entrants, warnings are worked out once more.
            assert rerun(desk)[1:] == (False, False), f"before: {name}"
        change()
        assert rerun(desk)[1:] == (True, True), name
    assert "Elk" in report.read_text()
    assert rerun(desk, "--min-games", 50)[1:] == (True, True)
    configure(6)
    desk.run(may_repeat=True)
    assert rerun(desk, "--min-games", 50)[1:] == (True, True)
    desk.write("run/.last-run", b"\xff{")
    assert rerun(desk, "--min-games", 50)[1:] == (True, False)
    assert rerun(desk, "--min-games", 50, "--retry-faults")[1]


@pytest.mark.long
def test_a_change_of_arenas_own_pages_reaches_the_report(desk):
    for name in ("arena", "bots"):
        shutil.copytree(ROOT / name, desk.folder / "clone" / name)
    env = {"PYTHONPATH": str(desk.folder / "clone")}
    desk.config(["greedy", "random"], games=2, rules=SHORT)
    desk.run(report=True, env=env)
    assert rerun(desk, env=env)[1:] == (False, False)
    page = desk.folder / "clone/arena/report/page/base.html"
    page.write_text(page.read_text().replace("<title>", "<title>Revised "))
    rerun(desk, env=env)
    assert "<title>Revised " in (desk.folder / "run/report.html").read_text()


@pytest.mark.long
def test_a_program_that_names_a_file_outside_its_folder_is_always_planned(desk):
    command = [sys.executable, str(desk.write("elsewhere/quit.py", ""))]
    desk.config(["random", {"name": "quit", "command": command}], games=2, rules=SHORT)
    desk.run(report=True)
    assert rerun(desk)[1:] == (True, False)


def test_files_are_watched_through_links_but_not_in_runs_or_environments(desk):
    bots = desk.write("bots/ada/bot.py", "").parent.parent
    (bots / "loop").symlink_to(bots)
    (bots / "linked").symlink_to(desk.write("far/bot.py", "").parent)
    for mark in ("run/arena.sqlite", "env/pyvenv.cfg", "ada/pyvenv.cfg"):
        desk.write(f"bots/{mark}", "")
    digest = watching.trees_digest([bots])
    for ignored in ("run/arena.log", "env/lib/numpy.py", "ada/__pycache__/bot.pyc"):
        desk.write(f"bots/{ignored}", "")
        assert watching.trees_digest([bots]) == digest
    for noticed in ("far/bot.py", "bots/ada/weights/1.txt"):
        desk.write(noticed, "x")
        assert digest != (digest := watching.trees_digest([bots]))


def test_a_new_file_with_coarse_times_or_too_many_files_cannot_be_watched(desk, monkeypatch):
    bot = desk.bot("ada.py")
    os.utime(bot, (0, int(bot.stat().st_mtime)))
    with pytest.raises(watching.CannotWatchError):
        watching.trees_digest([bot])
    os.utime(bot, (0, 0))
    watching.trees_digest([bot.parent])
    monkeypatch.setattr(watching, "MOST_PATHS", 1)
    with pytest.raises(watching.CannotWatchError):
        watching.trees_digest([bot.parent])
