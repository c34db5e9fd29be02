"""Measuring and ending a process together with all that it started."""

import contextlib
import os
import shutil
import signal
import time
from pathlib import Path
from typing import NamedTuple

from arena.system import can_fork


class Usage(NamedTuple):
    cpu_seconds: float
    runnable: bool
    """Running, or waiting for a core."""
    resident: int
    peak: int


def _read(path: str) -> bytes:
    handle = os.open(path, os.O_RDONLY)
    try:
        return os.read(handle, 1 << 16)
    finally:
        os.close(handle)


# psutil finds children by reading every process of the machine, which takes milliseconds. Bots
# are looked at fifty times a second, so on Linux the few files needed are read directly.
_LISTS_CHILDREN = can_fork() and os.path.exists("/proc/thread-self/children")


def children(pid: int) -> list[int]:
    found: list[int] = []
    if _LISTS_CHILDREN:
        with contextlib.suppress(OSError):
            for thread in os.listdir(f"/proc/{pid}/task"):
                with contextlib.suppress(OSError):
                    found += map(int, _read(f"/proc/{pid}/task/{thread}/children").split())
    else:
        import psutil

        with contextlib.suppress(psutil.Error):
            found += (child.pid for child in psutil.Process(pid).children())
    return found


def descendants(pid: int, spare: frozenset[int] = frozenset()) -> list[int]:
    found = [child for child in children(pid) if child not in spare]
    for child in found:
        found += children(child)
    return found


def usage(pid: int) -> Usage | None:
    """None for a process that has ended."""
    return _usage_from_proc(pid) if can_fork() else _usage_from_psutil(pid)


def _usage_from_proc(pid: int) -> Usage | None:
    def stat(path: str) -> list[bytes]:
        return _read(f"{path}/stat").rpartition(b")")[2].split()

    try:
        fields = stat(f"/proc/{pid}")
        runnable, status = fields[0] == b"R", f"/proc/{pid}/status"
        if fields[17] != b"1":
            for thread in os.listdir(f"/proc/{pid}/task"):
                with contextlib.suppress(OSError):
                    state = stat(f"/proc/{pid}/task/{thread}")[0]
                    runnable |= state == b"R"
                    if fields[0] == b"Z" != state:  # the main thread has left the others behind
                        status = f"/proc/{pid}/task/{thread}/status"
        memory = _read(status).partition(b"\nVmHWM:")[2].split(None, 4)
        peak, resident = int(memory[0]) << 10, int(memory[3]) << 10
    except (OSError, IndexError):
        return None
    return Usage(sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK"), runnable, resident, peak)


def _usage_from_psutil(pid: int) -> Usage | None:
    import psutil

    try:
        process = psutil.Process(pid)
        status, resident = process.status(), process.memory_info().rss
        seconds = sum(process.cpu_times()[:4])
    except psutil.Error:
        return None
    # Only Linux tells waiting for a core from sleeping. Elsewhere both are charged.
    runnable = psutil.LINUX and status == psutil.STATUS_RUNNING
    return None if status == psutil.STATUS_ZOMBIE else Usage(seconds, runnable, resident, resident)


def kill(pid: int) -> None:
    with contextlib.suppress(OSError):
        os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))


def kill_descendants(pid: int, spare: frozenset[int] = frozenset()) -> None:
    """Repeats until it finds no new one, since they may be starting more."""
    killed: set[int] = set()
    deadline = time.monotonic() + 10
    while (found := set(descendants(pid, spare)) - killed) and time.monotonic() < deadline:
        for victim in found:
            kill(victim)
        killed |= found


def empty_folder(folder: Path) -> None:
    """Delete what a folder holds, also where a bot has taken the permissions away."""
    with contextlib.suppress(OSError):
        folder.chmod(0o700)
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            with contextlib.suppress(RecursionError):
                empty_folder(Path(entry.path))
                shutil.rmtree(entry.path, ignore_errors=True)
        else:
            with contextlib.suppress(OSError):
                os.unlink(entry.path)


def remove_folder(folder: Path) -> None:
    empty_folder(folder)
    with contextlib.suppress(OSError):
        folder.rmdir()
