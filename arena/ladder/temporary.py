"""This module gives a server one temporary folder, and removes those of dead servers.

When one of Arena's processes is killed, a shell that it started removes its temporary files. If a
service manager kills that shell too, or the power fails, the files stay until the next server.
"""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from arena.store.lock import BusyError, only_writer
from arena.system import folders

_PREFIX = "arena-ladder-"


def _remove_folders_of_dead_servers() -> None:
    """Remove this user's unlocked folders. A server locks its folder before it makes `files`."""
    for folder in Path(tempfile.gettempdir()).resolve().glob(f"{_PREFIX}*"):
        with contextlib.suppress(BusyError, OSError):
            is_ours = not hasattr(os, "getuid") or folder.lstat().st_uid == os.getuid()
            if is_ours and not folder.is_symlink() and (folder / "files").is_dir():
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
