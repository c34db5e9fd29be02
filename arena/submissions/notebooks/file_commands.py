"""This module carries out a notebook's commands that arrange its files, such as `!mkdir`.

A bot may depend on them though it reads none of their names. They are done in Python, so that they
work alike on every system.
"""

import os
import re
import shlex
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from arena.submissions import archives

_PLAIN_WORD = re.compile(r"(?![/~])(?!.*\.\.)[\w ./=+()-]+")
"""A plain word is no operator, pattern or variable, and names nothing outside the folder."""


def _make_folders(names: list[str]) -> None:
    for name in names:
        Path(name).mkdir(parents=True, exist_ok=True)


def file_command(line: str) -> Callable[[], object] | None:
    """Return a function that does what the command says, or None if it is not a known command."""
    try:
        words = shlex.split(line, comments=True)
    except ValueError:
        return None
    if not all(map(_PLAIN_WORD.fullmatch, words)):
        return None
    match [word for word in words if not word.startswith("-")]:
        case ["cd", folder]:
            return partial(os.chdir, folder)
        case ["mkdir", *folders] if folders:
            return partial(_make_folders, folders)
        case ["cp", source, target]:
            return partial(shutil.copy, source, target)
        case ["mv", source, target]:
            return partial(shutil.move, source, target)
        case ["unzip", archive, *folder] if len(folder) == ("-d" in words):
            return partial(shutil.unpack_archive, archive, *folder)
        case ["tar", *rest] if re.fullmatch(r"-?\w*x\w*", words[1] if rest else ""):
            names = [word for word in rest if word != words[1]]
            if len(names) == 1 + ("-C" in words) and archives.stem(names[0]):
                return partial(shutil.unpack_archive, *names, filter="data")
    return None


def run_command(line: str) -> None:
    """Carry out a command if it is known. As in Jupyter, a failure is only printed."""
    try:
        if command := file_command(line):
            command()
    except (OSError, ValueError) as error:
        print(f"{line}: {error}")
