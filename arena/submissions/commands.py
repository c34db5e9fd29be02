"""This module reads a program's command, and explains why one does not start."""

import errno
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from arena.config.yaml_tree import Node
from arena.submissions import files
from arena.submissions.blame import shadowing
from arena.system import toolchains
from arena.text import shorten

_SHELLS = ("sh", "bash", "dash", "zsh")
_CRLF = "has Windows line ends (CRLF). Save it with LF line ends"


def split(command: str | list[str], node: Node) -> tuple[str, ...]:
    if isinstance(command, str) and "'" not in command:
        command = re.sub(r"(?<!\\)\\(?=[\w.])", r"\\\\", command)  # This keeps .\bot.exe whole.
    try:
        words = shlex.split(command) if isinstance(command, str) else command
    except ValueError as error:
        raise node.error(f"command: {error}.") from None
    if not words or not words[0]:
        raise node.error("command is empty. Write it as in [node, bot.js].")
    return tuple(words)


def _paths(command: Sequence[str], start: Path) -> Iterator[tuple[int, str, Path]]:
    """Yield the index, any `--option=` and the path of each word that is absolute or has `..`."""
    for at, word in enumerate(command):
        option, text = re.findall(r"^(-[\w-]+=)?(.*)", word, re.DOTALL)[0]
        if os.path.isabs(text) or text.startswith(("../", "..\\")):
            yield at, option, Path(os.path.normpath(start / text))


def relocated(command: Sequence[str], root: Path, start: Path) -> tuple[str, ...]:
    """Return the command with paths that work from any copy of `root`."""
    words = list(command)
    for at, option, path in _paths(command, start):
        if path.is_relative_to(root):
            words[at] = f"{option}./{Path(os.path.relpath(path, start)).as_posix()}"
        elif os.path.exists(path) and not os.path.isabs(command[at].removeprefix(option)):
            words[at] = f"{option}{path}"
    return tuple(words)


def outside_files(command: Sequence[str]) -> list[Path]:
    """Return the files outside its folder that a relocated command names."""
    return [
        path
        for at, option, path in _paths(command, Path())
        if path.is_absolute() and os.path.isfile(path) and os.access(path, os.R_OK)
        if 0 < path.stat().st_size <= files.MOST_MEGABYTES << 20
    ]


def program(command: Sequence[str], start: Path, search_path: str) -> str:
    """Return the program to run. Windows would look in Arena's folder, and on Arena's PATH."""
    word = command[0].replace("\\", "/") if command[0].startswith(".") else command[0]
    if sys.platform != "win32":
        return word
    if word.lower().removesuffix(".exe") in ("python", "python3"):
        return sys.executable
    has_folder = os.path.dirname(word)
    for ending in ("", ".exe", ".cmd", ".bat"):
        if (start / f"{word}{ending}").is_file() and (has_folder or ending or "." in word):
            return os.path.normpath(start / f"{word}{ending}")
    return word if has_folder else shutil.which(word, path=search_path) or word


def _first_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(2000) if path.is_file() else b""
    except OSError:
        return b""


def _about_script(path: Path, search_path: str) -> str:
    line, ends, _ = _first_bytes(path).partition(b"\n")
    if line.startswith(b"\xef\xbb\xbf#!"):
        return "starts with a byte order mark. Save it as UTF-8 without one"
    if not line.startswith(b"#!"):
        return ""
    if ends and line.endswith(b"\r"):
        return _CRLF
    words = [word for word in os.fsdecode(line[2:]).split() if not word.startswith("-")]
    for word in words[: 2 if words and words[0].endswith("/env") else 1]:
        if not shutil.which(word, path=search_path):
            return f'needs "{shorten(Path(word).name, 60)}", which is not installed as its #! says'
    return ""


def lacks_run_bit(command: Sequence[str], start: Path) -> bool:
    path = start / command[0]
    return "/" in command[0] and os.path.isfile(path) and not os.access(path, os.X_OK)


def obstacle(command: Sequence[str], start: Path, search_path: str, error_number: int) -> str:
    """Return why a command could not start or, with no `error_number`, ended at once, if known."""
    word, name = command[0], shorten(Path(command[0]).name, 100)
    path = start / word
    if "/" not in word and error_number and os.path.isfile(path):
        return f'it is not on the PATH. For the file beside the bot, write "./{name}"'
    is_missing = error_number and not shutil.which(word, path=search_path)
    if is_missing and (advice := toolchains.how_to_install(word)):
        return f"it {advice}"
    if lacks_run_bit(command, start):
        return f"its run bit is not set. Use chmod +x {name}, or name its interpreter first"
    if "/" in word and (cause := _about_script(path, search_path)):
        return f"{name} {cause}"
    if error_number == errno.ENOEXEC:
        return "this machine cannot run it. A script needs a #! line, and code a build step"
    if error_number == errno.EACCES and os.path.isabs(word) and os.access(path, os.X_OK):
        return "the sandbox hides it. Put it in the bot's folder, or on the PATH"
    if error_number == errno.EACCES and os.path.isfile(path):
        return "its interpreter lies outside the sandbox. Use #!/usr/bin/env"
    if error_number == errno.ENOENT and os.path.isfile(path):
        return "it was built for another system. Add a build step"
    script = start / command[1] if command[1:] else path
    if name in _SHELLS and b"\r\n" in _first_bytes(script):
        return f"{shorten(script.name, 100)} {_CRLF}"
    return shadowing(script.parent) if script.suffix == ".py" and not error_number else ""
