"""This module copies files for a bot, and tells what the bot has done to them."""

import contextlib
import functools
import mmap
import os
import shutil
import stat
import tempfile
import time
from pathlib import Path

from arena.system import folders
from arena.system.folders import FolderItem

_YEAR_NS = 365 * 86_400 * 10**9
_WITHOUT_WAITING_OR_FOLLOWING = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0)
BLOCK = 4096


def in_whole_blocks(size: int) -> int:
    return -(-size // BLOCK) * BLOCK


def identity_of(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def stamp_of(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@functools.cache
def times_show_every_write(folder: Path) -> bool:
    """Return whether a write through `mmap` changes a file's time, which on tmpfs it does not."""
    with contextlib.suppress(OSError, TypeError), tempfile.TemporaryFile(dir=folder) as probe:
        probe.truncate(1)
        os.utime(probe.fileno(), (0, 0))
        with mmap.mmap(probe.fileno(), 1) as mapped:
            mapped[0] += 1
        return os.fstat(probe.fileno()).st_mtime != 0
    return False


def bytes_as_in(original: Path, item: FolderItem) -> int:
    """Return the size of those blocks of a file that are the same as in the original."""

    def opener(name: str, flags: int) -> int:
        return os.open(name, flags | _WITHOUT_WAITING_OR_FOLLOWING, dir_fd=item.inside)

    same = 0
    with (
        contextlib.suppress(OSError),
        open(original, "rb") as before,
        open(item.name, "rb", opener=opener) as after,
    ):
        while block := before.read(BLOCK):
            same += BLOCK * (block == after.read(BLOCK))
    return same


def copy_file(path: Path, status: os.stat_result, place: Path) -> tuple[int, int]:
    """Copy a file with its mode and times, and return the identity of the copy."""
    opener = functools.partial(os.open, mode=stat.S_IMODE(status.st_mode) | stat.S_IWUSR)
    with open(path, "rb", buffering=0) as original, open(place, "xb", opener=opener) as copy:
        shutil.copyfileobj(original, copy)
        identity = identity_of(os.fstat(copy.fileno()))
    os.utime(place, ns=(status.st_atime_ns, status.st_mtime_ns))
    return identity


def hide_reading(folder: Path) -> None:
    """Keep access times from telling a later batch what was read. Linux leaves future ones be."""
    ahead = time.time_ns() + _YEAR_NS
    for name, inside, status in folders.walk(folder):
        os.utime(name, ns=(ahead, status.st_mtime_ns), dir_fd=inside, follow_symlinks=False)
