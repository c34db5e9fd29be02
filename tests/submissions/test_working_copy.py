"""A working copy is kept only while a bot has left no trace in it."""

import mmap
import os
import sys

import pytest

from arena.submissions.errors import LoadError
from arena.submissions.sources import Source
from arena.submissions.working_copy import WorkingCopy, needs_working_copy

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines a bot")


def copy_of(desk, files, entry="bot.py"):
    for name, text in files.items():
        desk.write(f"ada/{name}", text)
    source = Source("python", "ada", desk.folder / "ada", entry=entry)
    copy = WorkingCopy(source, desk.folder / "holder", is_confined=True)
    copy.create()
    return copy


def write_in_secret(path):
    before = path.stat()
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        mapped[0] += 1
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


TRACES = {
    "time": lambda path: os.utime(path, (7, 7)),
    "time of a folder": lambda path: os.utime(path.parent, (7, 7)),
    "mode": lambda path: path.chmod(0o400),
    "content": write_in_secret,
    "removal": lambda path: path.unlink(),
    "new link": lambda path: path.with_name("link").symlink_to(path),
}


@pytest.mark.parametrize("leave_trace", TRACES.values(), ids=TRACES)
def test_a_copy_outlasts_reading_but_no_change(desk, leave_trace):
    copy = copy_of(desk, {"bot.py": "", "data/q": "shipped"})
    file = copy.places.source.path / "data/q"
    read_at = file.stat().st_atime_ns
    file.read_text()
    copy.remove_if_changed()
    assert file.stat().st_atime_ns == read_at
    leave_trace(file)
    copy.remove_if_changed()
    assert not copy.places.source.path.exists()
    copy.create()
    assert file.read_text() == (desk.folder / "ada/data/q").read_text() == "shipped"


def test_paths_from_the_top_work_without_hiding_the_entry_files_neighbours(desk):
    files = {"src/bot.py": "open('data/q'), open('src/q')", "src/q": "near", "q": "far"}
    copy = copy_of(desk, files | {"data/q": "data", "README": "", "train.py": ""}, "src/bot.py")
    start = copy.places.source.path / "src"
    assert sorted(os.listdir(start)) == ["bot.py", "data", "q", "src"]
    found = [(start / name).read_text() for name in ("q", "src/q", "data/q", "../q")]
    assert found == ["near", "near", "data", "far"]


def test_a_submission_of_one_file_needs_no_copy(desk):
    source = Source(
        "python", "ada", desk.write("ada/src/bot.py", "").parents[1], entry="src/bot.py"
    )
    assert not needs_working_copy(source, is_confined=True)
    desk.write("ada/q", "")
    assert needs_working_copy(source, is_confined=True)


def test_a_pipe_that_a_build_has_left_is_not_copied(desk):
    os.mkfifo(desk.write("ada/q", "").with_name("pipe"))
    assert sorted(os.listdir(copy_of(desk, {"bot.py": ""}).places.start_in)) == ["bot.py", "q"]


def test_a_path_that_is_too_long_for_the_copy_is_the_submissions_fault(desk):
    room = os.pathconf("/", "PC_PATH_MAX") - len(f"{desk.folder}/ada/") - 2
    name = ("d" * 99 + "/") * (room // 100) + "q" * (room % 100 + 1)
    with pytest.raises(LoadError, match="too long"):
        copy_of(desk, {"bot.py": "", name: ""})
