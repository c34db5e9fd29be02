"""Only their owner can read the files that hold the seed, real names or code."""

import os
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(*folders):
    return {
        str(path.relative_to(folder.parent))
        for folder in folders
        for path in (folder, *folder.rglob("*"))
        if path.stat().st_mode & 0o077
    }


def test_only_the_public_report_is_open_to_other_users(desk):
    desk.bot("ada/bot.py")
    desk.write("subs/ada/data/table.txt", "")
    desk.config(["ada", "random"], games=2)
    desk.run(report=True, umask=0o022)
    desk.arena("grades", "run", "--feedback", "feedback", umask=0o022)
    desk.arena("history", "run", "--save", "versions", umask=0o022)
    folders = [desk.folder / name for name in ("run", "feedback", "versions")]
    assert open_to_others(*folders) == {"run", "run/report.html"}
    for option in ("--private", "--with-seed"):
        desk.arena("report", "run", option, umask=0o022)
        assert open_to_others(*folders) == {"run"}


def test_an_older_run_is_tightened_when_it_is_opened_for_writing(desk):
    from arena.store.writer import writing

    desk.config(["greedy", "random"], games=2)
    desk.run(report=True)
    for name in ("ladder.sqlite", "ladder.sqlite-wal", "links.csv", "final/arena.sqlite"):
        desk.write(f"run/{name}", "")
    for path in (desk.folder / "run").rglob("*.*"):
        path.chmod(0o644)
    with writing(desk.folder / "run") as store, store.transaction():
        assert (desk.folder / "run/arena.sqlite-wal").exists()
        assert open_to_others(desk.folder / "run") == {"run", "run/final", "run/report.html"}
