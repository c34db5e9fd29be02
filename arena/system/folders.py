"""This module walks and removes folders that bots have filled.

A bot may nest folders deeper than a path can name, take permissions away, and swap a folder for a
link while it is being walked. So the walk goes by descriptors, and never follows a link.
"""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class FolderItem(NamedTuple):
    """A FolderItem is a file, link or folder. Pass it to `os` as `name`, with `dir_fd=inside`."""

    name: str
    inside: int | None
    status: os.stat_result


class _Level(NamedTuple):
    """A _Level is a folder that the walk has entered, with the names still to be visited in it."""

    name: str
    status: os.stat_result
    pending: list[str]


def _open_folder(name: str, inside: int | None) -> int:
    flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
    try:
        return os.open(name, flags, dir_fd=inside)
    except PermissionError:
        with contextlib.suppress(NotImplementedError, ValueError):  # It may have become a link.
            os.chmod(name, stat.S_IRWXU, dir_fd=inside, follow_symlinks=False)
        return os.open(name, flags, dir_fd=inside)


def _enter(name: str, inside: int | None) -> tuple[int, _Level]:
    """Open a folder, and give its owner all rights to it."""
    handle = _open_folder(name, inside)
    try:
        status = os.fstat(handle)
        if status.st_mode & stat.S_IRWXU != stat.S_IRWXU:
            os.fchmod(handle, stat.S_IRWXU)
        return handle, _Level(name, status, os.listdir(handle))
    except OSError:
        os.close(handle)
        raise


def _walk_by_descriptors(folder: Path) -> Iterator[FolderItem]:
    """Walk with one folder open at a time, so that depth costs no descriptors."""
    here, top = _enter(str(folder), None)
    levels = [top]
    try:
        while len(levels) > 1 or top.pending:
            if not levels[-1].pending:
                left, above = levels.pop(), _open_folder("..", here)
                os.close(here)
                here = above
                if not os.path.samestat(os.fstat(here), levels[-1].status):
                    return  # The folder was moved meanwhile, so the way up leads elsewhere.
                yield FolderItem(left.name, here, left.status)
                continue
            name = levels[-1].pending.pop()
            try:
                status = os.stat(name, dir_fd=here, follow_symlinks=False)
                if stat.S_ISDIR(status.st_mode):
                    below, level = _enter(name, here)
                    os.close(here)
                    here = below
                    levels.append(level)
                    continue
            except OSError:  # It has gone since the folder was listed.
                continue
            yield FolderItem(name, here, status)
    finally:
        os.close(here)


def _walk_by_paths(folder: Path) -> Iterator[FolderItem]:
    """Walk on Windows, which cannot open a folder."""
    for parent, folders, files in os.walk(folder, topdown=False):
        for path in (os.path.join(parent, name) for name in (*files, *folders)):
            with contextlib.suppress(OSError):
                yield FolderItem(path, None, os.lstat(path))


def walk(folder: Path) -> Iterator[FolderItem]:
    """Yield all that lies below a folder, and each folder after what it holds."""
    has_descriptors = os.open in os.supports_dir_fd
    with contextlib.suppress(OSError):
        yield from _walk_by_descriptors(folder) if has_descriptors else _walk_by_paths(folder)


def empty_folder(folder: Path) -> None:
    """Delete what a folder holds, as far as that is possible."""
    for name, inside, status in walk(folder):
        remove = os.rmdir if stat.S_ISDIR(status.st_mode) else os.unlink
        with contextlib.suppress(OSError):
            remove(name, dir_fd=inside)


def remove_folder(folder: Path) -> None:
    """Delete a folder with all that it holds, as far as that is possible."""
    empty_folder(folder)
    with contextlib.suppress(OSError):
        folder.rmdir()
