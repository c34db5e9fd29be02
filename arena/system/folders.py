"""Removing what bots leave behind."""

import contextlib
import os
import shutil
from pathlib import Path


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
