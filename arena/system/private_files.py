"""This module makes files that hold secrets, which only their owner may read.

On Windows these modes mean nothing, and a file has the rights of the folder that it is in.
"""

import contextlib
import os
import stat
from pathlib import Path

FILE_MODE, FOLDER_MODE = 0o600, 0o700


def opener(path: str | Path, flags: int) -> int:
    """Open a file for `open(..., opener=)`. If it is new, it is private from the start."""
    return os.open(path, flags, FILE_MODE)


def tighten(path: Path) -> None:
    """Take all rights to a file from other users, if it exists and is ours to change."""
    with contextlib.suppress(OSError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
            path.chmod(mode & 0o700)


def ensure(path: Path) -> None:
    """Create an empty private file, or tighten the one that is there.

    A file that exists is never opened, because closing it would drop SQLite's locks on it.
    """
    try:
        os.close(opener(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
    except FileExistsError:
        tighten(path)


def make_folder(path: Path) -> None:
    """Create a folder and those above it that are missing, each for its owner alone."""
    missing = [folder for folder in (path, *path.parents) if not folder.is_dir()]
    for folder in reversed(missing):
        folder.mkdir(FOLDER_MODE, exist_ok=True)
