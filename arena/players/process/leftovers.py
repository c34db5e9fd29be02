"""This module finds what a bot's import and `prepare` leave in its template, apart from memory.

Small files can be put back for each fork. Threads, children, timers and open files cannot.
"""

import contextlib
import os
import signal
import stat
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

MOST_FILES, MOST_BYTES = 500, 16 << 20
_DESCRIPTORS_LOOKED_AT = 128


class _SavedFile(NamedTuple):
    path: Path
    mode: int
    content: bytes


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _open_files() -> set[int]:
    """Return the open descriptors, except those of devices, which have no position to share."""
    descriptors = set()
    for descriptor in range(3, _DESCRIPTORS_LOOKED_AT):
        with contextlib.suppress(OSError):
            if not stat.S_ISCHR(os.fstat(descriptor).st_mode):
                descriptors.add(descriptor)
    return descriptors


def _has_threads() -> bool:
    with contextlib.suppress(OSError):  # This way of counting also works inside the sandbox.
        return os.stat("/proc/self/task").st_nlink > 3
    return len(sys._current_frames()) > 1


def _has_children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


class Leftovers:
    """Leftovers are what loading a bot has left behind. Make this object before the loading."""

    def __init__(self, places: Sequence[Path]) -> None:
        self._places, self._open_before = places, _open_files()
        self._files_before = self._files()
        self._removed: list[Path] = []
        self._saved: list[_SavedFile] = []
        self._folder = ""
        """This was the current folder when the bot had been loaded."""

    def allow_a_fork(self) -> bool:
        """Save the bot's files, and return whether a fork can have all that the loading left."""
        has_timer = signal.getitimer(signal.ITIMER_REAL)[0] > 0
        if _has_threads() or _has_children() or has_timer or _open_files() - self._open_before:
            return False
        try:
            return self._save_files()
        except (OSError, RecursionError):
            return False

    def _files(self) -> dict[Path, os.stat_result]:
        return {path: path.lstat() for place in self._places for path in place.rglob("*")}

    def _is_as_before(self, path: Path, status: os.stat_result) -> bool:
        if (before := self._files_before.get(path)) is None or before.st_mode != status.st_mode:
            return False
        return stat.S_ISDIR(status.st_mode) or _stamp(before) == _stamp(status)

    def _save_files(self) -> bool:
        size, saved, files = 0, list[_SavedFile](), self._files()
        kept = {path for path, status in files.items() if self._is_as_before(path, status)}
        for path in sorted(files.keys() - kept):
            status = files[path]
            size += status.st_size
            is_file = stat.S_ISREG(status.st_mode)
            is_plain = is_file or stat.S_ISDIR(status.st_mode)
            if not is_plain or size > MOST_BYTES or len(saved) == MOST_FILES:
                return False
            saved.append(_SavedFile(path, status.st_mode, path.read_bytes() if is_file else b""))
        self._removed = sorted(self._files_before.keys() - kept, reverse=True)
        self._saved, self._folder = saved, os.getcwd()
        return True

    def put_back(self) -> None:
        """Repeat the loading's changes in a fork's folders, which only the first fork has seen."""
        for path in self._removed:
            remove = os.rmdir if stat.S_ISDIR(self._files_before[path].st_mode) else os.unlink
            with contextlib.suppress(OSError):
                remove(path)
        for path, mode, content in self._saved:
            if stat.S_ISDIR(mode):
                path.mkdir(parents=True, exist_ok=True)
            elif not path.exists():
                handle = os.open(path, os.O_WRONLY | os.O_CREAT, stat.S_IMODE(mode))
                with open(handle, "wb") as file:
                    file.write(content)
        if self._folder:
            os.chdir(self._folder)
