"""This module lets some code have a current folder of its own, in a process that others use too."""

import contextlib
import os
import sys
import threading
from pathlib import Path

_CLONE_FS = 0x200
_turns = threading.RLock()
"""Threads take turns where the system has only one current folder for all of them."""


class _Company(threading.local):
    known: frozenset[threading.Thread] = frozenset()
    """These threads were parted from this one already, or were started by the code that visits."""
    is_apart = True


_company = _Company()


def _part_from_other_threads() -> bool:
    """Give this thread a current folder of its own, and return whether the system allows that."""
    if sys.platform == "linux":
        from arena.system import libc

        with contextlib.suppress(OSError):
            libc.call("unshare", _CLONE_FS)
            return True
    return False


class CurrentFolder:
    """While a CurrentFolder is entered, relative paths begin at `path`.

    If the code inside moves to another folder, it finds itself there the next time.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._outside = str(path), ""

    def __enter__(self) -> None:
        if threading.active_count() > 1 and not _company.known.issuperset(threading.enumerate()):
            _company.is_apart = _part_from_other_threads()
        self._takes_turns = not _company.is_apart
        if self._takes_turns:
            _turns.acquire()
        self._outside = ""
        with contextlib.suppress(OSError):  # Either folder may have been deleted.
            self._outside = os.getcwd()
        with contextlib.suppress(OSError):
            os.chdir(self._path)

    def __exit__(self, *error: object) -> None:
        with contextlib.suppress(OSError):
            self._path = os.getcwd()
        with contextlib.suppress(OSError):
            os.chdir(self._outside)
        _company.known = frozenset(threading.enumerate())
        if self._takes_turns:
            _turns.release()
