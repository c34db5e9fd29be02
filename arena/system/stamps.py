"""This module notices that files have changed, without reading them."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    """A Stamp is what the file system says of a file at one moment."""

    written: tuple[str, int, int]
    """This is the path, the size and the time of the last write, which most edits change."""
    inode: int
    changed: int
    """This is the inode's change time. It shows an edit that has left `written` as it was, but it
    also moves when the file gets a new owner or link.
    """


def stamps_of(paths: Iterable[Path | str]) -> list[Stamp]:
    """Return a stamp for each of the files or folders that can be reached."""
    stamps = []
    for path in paths:
        with contextlib.suppress(OSError):
            status = os.stat(path)
            written = str(path), status.st_size, status.st_mtime_ns
            stamps.append(Stamp(written, status.st_ino, status.st_ctime_ns))
    return stamps
