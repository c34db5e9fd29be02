"""This module tells, without reading any file, whether Arena or some bots may have changed."""

import hashlib
import os
import stat
import sys
import time
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from arena.plugins.installed import entry_points
from arena.store import STORE_FILE
from arena.submissions import files
from arena.submissions.sources import bundled
from arena.system.python import PACKAGE
from arena.system.stamps import stamps_of
from arena.version import __version__

MOST_PATHS = 20_000
_SECOND = 10**9


class CannotWatchError(Exception):
    """A later change to some files could go unnoticed."""


def digest_of(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def _outputs() -> set[tuple[int, int]]:
    """Return the device and the inode of stdout and stderr, which may be files beside a bot."""
    try:
        return {(status.st_dev, status.st_ino) for status in map(os.fstat, (1, 2))}
    except OSError:
        return set()


def _could_change_unseen(status: os.stat_result) -> bool:
    """Return whether a file is new, on a file system that keeps times only to a second or two."""
    written = status.st_mtime_ns
    return written % _SECOND == 0 and abs(time.time_ns() - written) < 3 * _SECOND


def _is_foreign(names: Collection[str]) -> bool:
    """Return whether a folder with these names is a run or an environment, and no bot's as well."""
    if {STORE_FILE, *files.ENVIRONMENT_MARKS}.isdisjoint(names):
        return False
    return not any(name.lower().endswith((".py", ".ipynb", *files.MANIFESTS)) for name in names)


def trees_digest(roots: Iterable[Path], passed_over: Collection[Path] = ()) -> str:
    """Return a text that changes whenever a file under these paths does. Links are followed.

    Caches, environments and runs belong to no bot, and are left out. The folders in `passed_over`
    count only through their content. Raise CannotWatchError if there are too many files, or if
    one of them is too new.
    """
    tops, outputs = sorted(set(map(str, roots))), _outputs()
    unlisted = set(map(str, passed_over))
    todo, entered = tops.copy(), set[str]()
    seen: list[tuple[object, ...]] = []
    while todo:
        path = todo.pop()
        try:
            status = os.stat(path)
            if stat.S_ISDIR(status.st_mode):
                names = os.listdir(path)
                if _is_foreign(names) and path not in tops:
                    continue
                real = os.path.realpath(path)
                if path not in unlisted:
                    seen.append((path, real, status.st_mode))
                if real not in entered:
                    entered.add(real)
                    todo += (os.path.join(path, n) for n in sorted(set(names) - files.CACHES))
            elif _could_change_unseen(status) and stat.S_ISREG(status.st_mode):
                raise CannotWatchError
            elif (status.st_dev, status.st_ino) not in outputs:
                times = status.st_mtime_ns, status.st_ctime_ns
                seen.append((path, os.path.islink(path), status.st_ino, status.st_size, *times))
        except OSError as error:
            seen.append((path, error.errno))
        if len(seen) + len(todo) > MOST_PATHS:
            raise CannotWatchError
    return digest_of(seen)


def libraries() -> list[object]:
    """Return a value that changes when a library is installed or removed."""
    folders = [folder for folder in sys.path if folder.endswith("-packages")]
    folders += filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    stamps = [stamp.written for stamp in stamps_of(folders)]
    return [__version__, sys.version, folders, stamps]


@cache
def code_digest() -> str:
    """Return a text that changes with Arena's code and pages, its bots and the installed games.

    It is worked out once, because a process goes on with the code that it has imported.
    """
    installed = (point.path for point in entry_points() if point.path)
    return trees_digest([PACKAGE, bundled("bots"), *installed])
