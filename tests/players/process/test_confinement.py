"""A bot changes nothing outside its scratch folder, on old kernels as on new ones.

The bots here aim only at files and processes that the test has made.
"""

import json
import subprocess
import sys

import pytest

from tests.kit import is_alive, needs_landlock

pytestmark = needs_landlock
KERNELS = {
    "this one": "",
    "Linux 6.8": "landlock5",
    "Linux 5.15": "landlock2",
    "Linux 5.15 without user notification": "landlock2,supervisor",
}

MEDDLER = """
import contextlib, ctypes, fcntl, json, pathlib, shutil, signal, struct, subprocess
def attempt(action, *arguments, **options):
    try:
        action(*arguments, **options)
    except OSError:
        return False
    return True

def meddle_with(path):
    attempt(os.chmod, path, 0o444)
    attempt(os.chown, path, 1, 1)
    attempt(os.utime, path, (7, 7))
    attempt(os.utime, path)
    attempt(os.truncate, path, 0)
    attempt(os.setxattr, path, "user.memo", b"x")
    for flags in (os.O_RDONLY | os.O_TRUNC, 3 | os.O_TRUNC, os.O_RDONLY, os.O_PATH):
        with contextlib.suppress(OSError):
            handle = os.open(path, flags)
            attempt(os.fchmod, handle, 0o444)
            attempt(os.fchown, handle, 1, 1)
            attempt(os.utime, handle, (7, 7))
            attempt(os.chmod, f"/proc/self/fd/{handle}", 0o444)
            attempt(fcntl.ioctl, handle, 0x40086602, struct.pack("l", 0x40))  # the flag "no dump"
            os.close(handle)

def stamp(path):
    status = os.stat(path)
    return status.st_mode, status.st_uid, status.st_size, status.st_mtime_ns, status.st_ctime_ns

def meddle(outside, bystander):
    mine = [__file__, os.path.dirname(__file__), ".."]
    os.symlink(outside, "link")
    before = list(map(stamp, mine))
    for path in (*mine, outside, os.path.dirname(outside), "link"):
        meddle_with(path)
    os.unlink("link")
    attempt(os.kill, bystander, signal.SIGKILL)
    attempt(lambda: signal.pidfd_send_signal(os.pidfd_open(bystander), signal.SIGKILL))
    pathlib.Path("touched").touch()
    shutil.copy2(__file__, "copy.py")
    shutil.copytree(os.path.dirname(__file__), "tree", dirs_exist_ok=True)
    pathlib.Path("script").write_text("#!/bin/sh\\nexec sleep 20")
    os.chmod("script", 0o755)
    found = {
        "own files are as they were": list(map(stamp, mine)) == before,
        "writes beside its scratch folder": attempt(open, "../memo", "w"),
        "reads attributes": attempt(os.listxattr, __file__),
        "takes a lease": attempt(fcntl.fcntl, open(__file__), 1024, fcntl.F_RDLCK),
        "touch makes a file": os.path.exists("touched"),
        "runs and ends its script": attempt(lambda: subprocess.Popen("./script").kill()),
    }
    print("found", json.dumps(found))
"""


def stamp(path):
    status = path.stat()
    return status.st_mode, status.st_uid, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@pytest.mark.parametrize("disabled", KERNELS.values(), ids=KERNELS)
def test_a_bot_changes_nothing_outside_its_scratch_folder(desk, disabled):
    outside = desk.write("outside/grades.csv", "all A")
    before = stamp(outside), stamp(outside.parent)
    bystander = desk.start(command=["sleep", "100"])
    meddle = f"def __init__(self):\n    meddle({str(outside)!r}, {bystander.pid})"
    desk.bot("meddler/bot.py", top=MEDDLER, extra=meddle)
    desk.config(["meddler", "random"], games=2)
    desk.run(env={"ARENA_DISABLE": disabled})
    assert desk.rows()["meddler"]["faults"] == 0
    assert (stamp(outside), stamp(outside.parent)) == before
    assert is_alive(bystander)
    assert json.loads(desk.log().partition("found ")[2].partition("\n")[0]) == {
        "own files are as they were": True,
        "writes beside its scratch folder": False,
        "reads attributes": False,
        "takes a lease": False,
        "touch makes a file": True,
        "runs and ends its script": "supervisor" not in disabled,
    }


def test_the_same_bot_does_harm_without_the_sandbox(tmp_path):
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/bot.py").write_text(f"import os, sys\n{MEDDLER}\nmeddle_with(sys.argv[1])")
    outside = tmp_path / "grades.csv"
    outside.write_text("all A")
    subprocess.run([sys.executable, tmp_path / "bot/bot.py", outside], check=True)
    assert outside.stat().st_mode & 0o777 == 0o444
    assert outside.stat().st_mtime == 7


def test_forcing_an_older_landlock_leaves_its_gaps_to_the_filter(desk):
    """Without the filter the gaps are really there, so the test above has something to close."""
    outside = desk.write("outside/grades.csv", "all A")
    bystander = desk.start(command=["sleep", "100"])
    top = f"os.truncate({str(outside)!r}, 0)\nos.kill({bystander.pid}, 9)"
    desk.bot("meddler.py", top=top)
    desk.config([{"from": "subs/meddler.py"}, "random"], games=2, top={"plugins": []})
    desk.run(env={"ARENA_DISABLE": "landlock2,seccomp"})
    assert outside.read_text() == ""
    assert bystander.wait(10) == -9
