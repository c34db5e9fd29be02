"""What a bot may write, and what becomes of it. No bot here takes more than 150 MB."""

import os
import sys

import pytest

from arena.system import folders

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's /proc")
MEGABYTE = "b'x' * 2**20"
HOARDERS = {
    "many": f"for n in range(60): open(str(n), 'wb').write({MEGABYTE})",
    "one": f"with open('big', 'wb') as f: [f.write({MEGABYTE}) for _ in range(150)]",
    "unlisted": f"os.makedirs('d', 0o300, True); open('d/big', 'wb').write({MEGABYTE} * 30)",
    "deleted": f"B.held = tempfile.TemporaryFile(); B.held.write({MEGABYTE} * 30)",
    "memfd": f"B.held = os.memfd_create('m'); [os.write(B.held, {MEGABYTE}) for _ in range(99)]",
}


def test_writing_or_holding_too_much_is_that_bots_memory_fault(desk):
    for name, hoard in HOARDERS.items():
        desk.bot(f"{name}.py", f"{hoard}\nreturn view.moves[-1]", top="import tempfile")
    mapped = """
        def __init__(self):
            os.ftruncate(held := os.memfd_create("m"), 45 << 20)
            B.held = mmap.mmap(held, 0)
            os.close(held)
            for _ in range(45):
                B.held.write(b"x" * 2**20)
            open("notes", "wb").write(b"x" * (5 << 20))
    """
    desk.bot("modest.py", top="import mmap", extra=mapped)
    limits = {"limits": {"scratch_mb": 20, "memory_mb": 100, "move_seconds": 20}}
    desk.config([*HOARDERS, "modest", "random"], games=2, gauntlet=["random"], top=limits)
    desk.run()
    faults = {
        (game["players"][fault["seat"]], fault["kind"], fault["message"].rpartition(" ")[2])
        for game in desk.games(steps=False)
        for fault in game["faults"]
    }
    on_disk = {(name, "memory", "(scratch_mb)") for name in HOARDERS if name != "memfd"}
    assert faults == {*on_disk, ("memfd", "memory", "(memory_mb)")}


def test_every_batch_gets_a_new_folder_however_deep_the_last_was(desk):
    nest = """
        def __init__(self):
            if not hasattr(B, "home"):
                B.home = os.getcwd()
                assert os.listdir() == [] and B.home == os.environ["TMPDIR"]
                for _ in range(2100):
                    os.mkdir("d", 0o300)
                    os.chdir("d")
                os.chdir(B.home)
    """
    desk.bot("nester.py", extra=nest)
    desk.config(["nester", "random"], games=4)
    (desk.folder / "tmp").mkdir()
    desk.run("--workers", 1, env={"TMPDIR": str(desk.folder / "tmp")})
    assert (desk.rows()["nester"]["games"], desk.rows()["nester"]["faults"]) == (4, 0)
    assert os.listdir(desk.folder / "tmp") == []


def test_removing_a_folder_follows_no_link(tmp_path):
    (tmp_path / "kept").mkdir()
    (tmp_path / "kept/file").touch()
    (tmp_path / "gone/closed").mkdir(parents=True)
    (tmp_path / "gone/closed/link").symlink_to(tmp_path / "kept")
    (tmp_path / "gone/closed").chmod(0)
    folders.remove_folder(tmp_path / "gone")
    assert [path.name for path in tmp_path.rglob("*")] == ["kept", "file"]


def test_a_walk_stops_when_its_folder_is_moved_away(tmp_path):
    for name in ("a", "b"):
        (tmp_path / "walked" / name).mkdir(parents=True)
        (tmp_path / "walked" / name / "file").touch()
        (tmp_path / "elsewhere" / name).mkdir(parents=True)
        (tmp_path / "elsewhere" / name / "private").touch()
    walk = folders.walk(tmp_path / "walked")
    first = next(walk)
    os.rename(os.readlink(f"/proc/self/fd/{first.inside}"), tmp_path / "elsewhere/moved")
    assert list(walk) == []
