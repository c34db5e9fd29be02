"""This module adds what macOS, the BSDs and Linux have in common."""

import contextlib
import os
import resource
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from arena.system.portable import System

_REMOVE_IF_PIPE_CLOSES = 'exec 3<&0; (read -r _ <&3 || rm -rf -- "$1") >/dev/null 2>&1 &'


def _signal_all(number: int, *pids: int) -> None:
    """Send a signal to each process that still exists. A negative id means a process group."""
    for pid in pids:
        with contextlib.suppress(OSError):
            os.kill(pid, number)


class PosixSystem(System):
    def remove_if_killed(self, folder: Path) -> Callable[[], None]:
        """Start a shell that removes the folder if its pipe closes, as when this process dies."""
        waiting, held = os.pipe()
        with contextlib.suppress(OSError):
            command = ["/bin/sh", "-c", _REMOVE_IF_PIPE_CLOSES, "sh", str(folder)]
            subprocess.run(command, stdin=waiting, cwd="/", start_new_session=True)
        os.close(waiting)

        def done() -> None:
            with contextlib.suppress(OSError), open(held, "wb") as pipe:
                pipe.write(b"\n")

        return done

    def memory(self) -> int:
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")

    def most_open_files(self) -> int:
        limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        return limit if limit > 0 else sys.maxsize

    def quote(self, words: Sequence[str]) -> str:
        return shlex.join(words)

    def pause(self, pid: int, others: Iterable[int] = ()) -> None:
        _signal_all(signal.SIGSTOP, -pid, *others)

    def resume(self, pid: int, others: Iterable[int] = ()) -> None:
        _signal_all(signal.SIGCONT, -pid, *others)

    def kill(self, pid: int) -> None:
        _signal_all(signal.SIGKILL, pid)

    def kill_family(self, pid: int) -> None:
        super().kill_family(pid)
        _signal_all(signal.SIGKILL, -pid)
