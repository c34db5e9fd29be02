import os
import signal
import stat
import subprocess
import sys

import pytest

from arena.store.lock import LOCK_FILE, BusyError, only_writer

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and file modes")

LOCK_AND_FORK = """
import os, pathlib, sys
from arena.store.lock import only_writer

with only_writer(pathlib.Path(sys.argv[1])):
    if os.fork() == 0:
        print("forked", flush=True)
    sys.stdin.read()
    os._exit(0)
"""


def test_a_folder_has_one_writer_at_a_time(tmp_path):
    for _ in range(2):
        with (
            only_writer(tmp_path),
            pytest.raises(BusyError, match="is busy"),
            only_writer(tmp_path),
        ):
            pass


@posix_only
def test_no_other_user_can_take_the_lock(tmp_path):
    with only_writer(tmp_path):
        assert stat.S_IMODE((tmp_path / LOCK_FILE).stat().st_mode) == 0o600


@posix_only
def test_a_forked_child_neither_ends_the_lock_nor_keeps_it(tmp_path):
    command = [sys.executable, "-c", LOCK_AND_FORK, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"forked\n"
        with pytest.raises(BusyError), only_writer(tmp_path):
            pass
        os.kill(holder.pid, signal.SIGKILL)
        holder.wait()
        with only_writer(tmp_path):  # while the child still waits for the end of its input
            pass
