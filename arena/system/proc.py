"""This module measures processes through Linux's /proc.

psutil finds children by reading every process of the machine, which takes milliseconds. Bots are
checked fifty times a second, so the few files needed are read directly.
"""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.system.portable import NamelessFile, Usage


class _Stat(NamedTuple):
    state: bytes
    threads: int
    cpu_ticks: int
    """The ticks include those of the children that the process has waited for."""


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
    pids: list[int] = []
    with contextlib.suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with contextlib.suppress(OSError):
                pids += map(int, _read(f"/proc/{pid}/task/{thread}/children").split())
    return pids


def _threads(pid: int) -> tuple[_Stat, dict[str, bytes]]:
    """Return a process's figures, and the state of each of its threads by that thread's folder."""
    folder = f"/proc/{pid}"
    main = _stat(folder)
    states = {folder: main.state}
    for thread in os.listdir(f"{folder}/task") if main.threads > 1 else []:
        with contextlib.suppress(OSError):
            states[f"{folder}/task/{thread}"] = _stat(f"{folder}/task/{thread}").state
    return main, states


def _living(states: dict[str, bytes]) -> str:
    """Return the folder of a thread that has not ended. The main thread may have left early."""
    return min(states, key=lambda folder: states[folder] == b"Z")


def _bytes_in(status: bytes, field: bytes) -> int:
    return int(status.partition(field)[2].split(None, 1)[0]) << 10


def usage(pid: int) -> Usage | None:
    try:
        main, states = _threads(pid)
        status = _read(f"{_living(states)}/status")
        sizes = [_bytes_in(status, field) for field in (b"\nVmRSS:", b"\nVmHWM:", b"\nRssShmem:")]
    except (OSError, IndexError, ValueError):
        return None
    return Usage(main.cpu_ticks / os.sysconf("SC_CLK_TCK"), b"R" in states.values(), *sizes)


def _open_nameless_files(folder: str) -> Iterator[NamelessFile]:
    for descriptor in os.listdir(f"{folder}/fd"):
        with contextlib.suppress(OSError):
            status = os.stat(link := f"{folder}/fd/{descriptor}")
            if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                is_in_memory = os.readlink(link).startswith("/memfd:")
                size = status.st_blocks * 512 if is_in_memory else status.st_size
                yield NamelessFile((status.st_dev, status.st_ino), is_in_memory, size)


def nameless_files(pid: int) -> list[NamelessFile]:
    try:
        return list(_open_nameless_files(_living(_threads(pid)[1])))
    except (OSError, IndexError):
        return []


def mapped_files(pid: int) -> set[tuple[int, int]]:
    """Return the device and the inode of each file that a process has mapped into memory."""
    mapped = set()
    with contextlib.suppress(OSError, IndexError):
        for line in Path(_living(_threads(pid)[1]), "maps").read_bytes().splitlines():
            device, inode = line.split(None, 5)[3:5]
            major, minor = (int(part, 16) for part in device.split(b":"))
            mapped.add((os.makedev(major, minor), int(inode)))
    return mapped


def seconds_waited_for_a_core() -> float:
    try:
        return int(_read("/proc/thread-self/schedstat").split()[1]) / 1e9
    except OSError:  # The kernel was built without these figures.
        return 0.0
