"""This module lets only one process at a time write to a folder."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from arena.errors import InputError
from arena.system import private_files

LOCK_FILE = ".lock"


class BusyError(InputError):
    """Another process is writing to the folder."""


@contextlib.contextmanager
def only_writer(folder: Path) -> Iterator[None]:
    """Lock the folder against other writers. Raise BusyError if one of them holds the lock.

    The lock ends with the process that took it, since filelock closes it in every forked child.
    Its file is private, so that no other user can hold it. Raise OSError if that cannot be opened.
    """
    lock = filelock.FileLock(folder / LOCK_FILE, mode=private_files.FILE_MODE, thread_local=False)
    try:
        held = lock.acquire(blocking=False)
    except filelock.Timeout:
        raise BusyError(
            f"{folder}: is busy: another `arena run` is playing there, or `arena serve` is. "
            "Wait for it, or use another --out. `arena standings` works meanwhile."
        ) from None
    with held:
        yield
