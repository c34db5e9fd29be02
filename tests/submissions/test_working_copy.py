"""A working copy is kept only while a bot has left no trace in it."""

import mmap
import os
import sys

import pytest

from arena.submissions.sources import Source
from arena.submissions.working_copy import WorkingCopy, needs_working_copy

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="makes links")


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
    file = copy.path / "data/q"
    file.read_text()
    copy.remove_if_changed()
    leave_trace(file)
    copy.remove_if_changed()
    assert not copy.path.exists()
    copy.create()
    assert file.read_text() == (desk.folder / "ada/data/q").read_text() == "shipped"


def test_paths_from_the_top_work_without_hiding_the_entry_files_neighbours(desk):
    files = {"src/bot.py": "open('data/q'), open('src/q')", "src/q": "near", "q": "far"}
    copy = copy_of(desk, files | {"data/q": "data", "README": "", "train.py": ""}, "src/bot.py")
    start = copy.path / "src"
    assert sorted(os.listdir(start)) == ["bot.py", "data", "q", "src"]
    found = [(start / name).read_text() for name in ("q", "src/q", "data/q", "../q")]
    assert found == ["near", "near", "data", "far"]


def test_a_submission_of_one_file_needs_no_copy(desk):
    source = Source(
        "python", "ada", desk.write("ada/src/bot.py", "").parents[1], entry="src/bot.py"
    )
    assert not needs_working_copy(source)
    desk.write("ada/q", "")
    assert needs_working_copy(source)
