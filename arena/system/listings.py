"""A listing names files and the digests of their content. This module writes such files out."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.errors import InputError
from arena.system import private_files


class File(NamedTuple):
    """A File is one line of a listing. Without a digest, it is an empty folder or a link."""

    name: str
    """The name is relative and has slashes. A listing of a single file has the one name "."."""
    digest: str
    executable: bool = False
    link: str = ""


def make_link(path: Path, text: str) -> None:
    try:
        path.symlink_to(text)
    except OSError:  # Windows lets few users make links.
        if (path.parent / text).is_file():
            shutil.copy(path.parent / text, path)


def restore(files: Sequence[File], target: Path, content: Callable[[str], Iterable[bytes]]) -> None:
    """Write files out for their owner alone, given their content by digest.

    Raise InputError if a name leads out of the target.
    """
    if not files:
        private_files.make_folder(target)
    # Links come last, so that nothing is written through one.
    for file in sorted(files, key=lambda file: bool(file.link)):
        path = target.joinpath(*PurePosixPath(file.name).parts)
        if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(target)):
            raise InputError(f"{file.name}: this path leads out of its submission's folder.")
        private_files.make_folder(path.parent)
        if file.link:
            make_link(path, file.link)
        elif file.digest:
            with open(path, "wb", opener=private_files.opener) as out:
                out.writelines(content(file.digest))
            if file.executable:
                path.chmod(path.stat().st_mode | 0o100)
        else:
            private_files.make_folder(path)
