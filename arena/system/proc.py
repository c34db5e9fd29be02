"""Measuring processes from Linux's /proc.

psutil finds children by reading every process of the machine, which takes milliseconds. Bots are
looked at fifty times a second, so the few files needed are read directly.
"""

import contextlib
import os
from typing import NamedTuple

from arena.system.portable import Usage


class _Stat(NamedTuple):
    state: bytes
    threads: int
    cpu_ticks: int
    """Those of the children that it has waited for too."""


def is_readable() -> bool:
    return os.path.exists("/proc/thread-self/children")


def _read(path: str) -> bytes:
    handle = os.open(path, os.O_RDONLY)
    try:
        return os.read(handle, 1 << 16)
    finally:
        os.close(handle)


def _stat(folder: str) -> _Stat:
    fields = _read(f"{folder}/stat").rpartition(b")")[2].split()
    return _Stat(fields[0], int(fields[17]), sum(map(int, fields[11:15])))


def is_stopped(pid: int) -> bool:
    try:
        return _stat(f"/proc/{pid}").state == b"T"
    except (OSError, IndexError):
        return False


def children(pid: int) -> list[int]:
    found: list[int] = []
    with contextlib.suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with contextlib.suppress(OSError):
                found += map(int, _read(f"/proc/{pid}/task/{thread}/children").split())
    return found


def usage(pid: int) -> Usage | None:
    folder = f"/proc/{pid}"
    try:
        main = _stat(folder)
        runnable = main.state == b"R"
        threads = os.listdir(f"{folder}/task") if main.threads > 1 else []
        for thread in threads:
            with contextlib.suppress(OSError):
                state = _stat(f"/proc/{pid}/task/{thread}").state
                runnable |= state == b"R"
                if main.state == b"Z" and state != b"Z":  # the main thread has left the others
                    folder = f"/proc/{pid}/task/{thread}"
        peak, _, _, resident, _ = _read(f"{folder}/status").partition(b"\nVmHWM:")[2].split(None, 4)
    except (OSError, IndexError, ValueError):
        return None
    seconds = main.cpu_ticks / os.sysconf("SC_CLK_TCK")
    return Usage(seconds, runnable, int(resident) << 10, int(peak) << 10)
