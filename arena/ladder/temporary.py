"""A server's temporary folder, and removing those that dead servers left behind.

A process that is killed has its copies removed by a shell that it started. When a service manager
kills that shell too, or the power fails, the next server removes them.
"""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from arena.store.lock import BusyError, only_writer
from arena.system import folders

_PREFIX = "arena-ladder-"


def _folders_of_this_user(pattern: str) -> Iterator[Path]:
    for folder in Path(tempfile.gettempdir()).resolve().glob(pattern):
        with contextlib.suppress(OSError):
            is_ours = not hasattr(os, "getuid") or folder.lstat().st_uid == os.getuid()
            if is_ours and folder.is_dir() and not folder.is_symlink():
                yield folder


def _remove_folders_of_dead_servers() -> None:
    """A server locks its folder before it makes `files` there, and until it ends."""
    for folder in _folders_of_this_user(f"{_PREFIX}*"):
        if (folder / "files").is_dir():
            with contextlib.suppress(BusyError, OSError):
                with only_writer(folder):
                    folders.remove_folder(folder / "files")
                folders.remove_folder(folder)


@contextlib.contextmanager
def temporary_folder_for_children() -> Iterator[None]:
    """Have the processes that are started within the block keep their files in one folder."""
    _remove_folders_of_dead_servers()
    folder, before = Path(tempfile.mkdtemp(prefix=_PREFIX)), os.environ.get("TMPDIR")
    try:
        with only_writer(folder):
            (folder / "files").mkdir()
            os.environ["TMPDIR"] = str(folder / "files")
            yield
    finally:
        os.environ.pop("TMPDIR", None)
        os.environ.update({} if before is None else {"TMPDIR": before})
        folders.remove_folder(folder)
