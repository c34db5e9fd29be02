"""This module gives advice on code that needs its author's computer: its files, or its cores."""

import ast
import os
import re
import textwrap
from itertools import islice
from pathlib import Path, PureWindowsPath

from arena.errors import nearest
from arena.submissions.mistakes.listing import Node, indentation, replacement
from arena.submissions.mistakes.mishap import Mishap
from arena.submissions.working_copy import MOST_COPIED_MB

HOME_PATH = re.compile(r"[A-Za-z]:[^ ]|\\\\|~[/\\]|/(Users|home|content|kaggle|Volumes|mnt)/")
_TYPED_PATH = re.compile(r"""(["'])[A-Za-z]:\\[^"']*\1""")
_HAND_IN = "Put the file beside your bot, hand both in, and open the file by its name alone."
TOO_LARGE_TO_CHANGE = (
    f"A bot can change only its smallest files, up to {MOST_COPIED_MB} MB in all. "
    "Save under a new name."
)


def _file_name(typed: str) -> str:
    """Return the last part of a path as it was typed, in which a backslash may be doubled."""
    return re.split(r"[/\\]+", typed.strip("\"'"))[-1]


def typed_home_path(mishap: Mishap) -> ast.Constant | None:
    """Return the text in the author's file that begins the missing path on their own computer."""
    if not isinstance(mishap.error, OSError):
        return None
    path = str(mishap.error.filename or mishap.words)
    texts = [node for node in mishap.listing.constants if isinstance(node.value, str)]
    starts = [n for n in texts if HOME_PATH.match(str(n.value)) and path.startswith(str(n.value))]
    return min(starts, key=lambda node: abs(node.lineno - mishap.line), default=None)


def home_path(mishap: Mishap) -> str:
    node = typed_home_path(mishap)
    if node is None:
        return ""
    typed = mishap.listing.text(node)
    reason = f"The path {typed} exists only on your own computer."
    if any("chdir" in ast.unparse(call.func) for call in mishap.nodes(ast.Call)):
        return f"{reason} Remove the call of chdir. {_HAND_IN}"
    if not re.fullmatch(r"""[rR]?(["']).*\.\w+\1""", typed):
        return f"{reason} {_HAND_IN}"
    edit = mishap.listing.edit({node: f'"{_file_name(typed)}"'})
    return f"{reason} {_HAND_IN} {edit}"


def unreadable_home_path(mishap: Mishap) -> str:
    """Return advice on a Windows path whose backslashes make it a syntax error."""
    line = "".join(mishap.listing.lines[mishap.line - 1 : mishap.line])
    found = _TYPED_PATH.search(line)
    if not found:
        return "In text, a backslash begins a special character. Write two to get one."
    mended = line.replace(found[0], f'"{_file_name(found[0])}"')
    return (
        f"Python cannot read the backslashes in {found[0]}, and that path exists only on your own "
        f"computer. {_HAND_IN} {replacement(mishap.line, mishap.line, mended)}"
    )


def notebook_command(mishap: Mishap) -> str:
    line = "".join(mishap.listing.lines[mishap.line - 1 : mishap.line]).strip()
    if not (mishap.file.endswith(".py") and line.startswith(("!", "%", "pip "))):
        return ""
    return f"Line {mishap.line} works only in a notebook or a terminal. Delete it."


def missing_file(mishap: Mishap) -> str:
    path = str(getattr(mishap.error, "filename", None) or mishap.words.removesuffix(" not found."))
    name, root = PureWindowsPath(path).name, mishap.root
    paths = islice(root.rglob("*"), 500) if root and root.is_dir() else ()
    files = {file.name: file for file in sorted(paths) if file.is_file() and file.suffix != ".py"}
    near = nearest(name, files)
    if not (near and root):
        return (
            f'No file "{name}" was handed in with the bot. Hand in a folder or a zip with both. '
            "A file that the bot writes may be gone in its next game."
        )
    place = files[near].relative_to(root).as_posix()
    typed = [node for node in mishap.listing.constants if node.value == path != place]
    return (
        f'The file that was handed in is "{place}". Capital letters count, and / stands between '
        f"folders. {mishap.listing.edit(dict.fromkeys(typed[:1], repr(place)))}"
    )


def refused_write(mishap: Mishap) -> str:
    """Return advice if the sandbox has kept a bot from writing among its own files."""
    root, filename = mishap.root, getattr(mishap.error, "filename", None)
    if not (root and isinstance(filename, str)):
        return ""
    path = Path(os.path.abspath(filename))
    if root in path.parents and os.path.islink(path):
        return TOO_LARGE_TO_CHANGE
    if (root in path.parents or path.parent == root.parent) and not os.path.lexists(path):
        return f'Save into the current folder instead: use the path "{path.name}" alone.'
    return ""


def pool_of_processes(mishap: Mishap) -> str:
    reason = "Do the work in a plain loop or with `map`, instead of in a pool of processes."
    listing = mishap.listing
    block = listing.statement_at(mishap.line)
    if not (isinstance(block, ast.With) and block.items[0].optional_vars):
        return reason
    pool = ast.unparse(block.items[0].optional_vars)
    inside = [node for statement in block.body for node in ast.walk(statement)]
    changes: dict[Node, str] = {
        node: f"list(map({', '.join(map(listing.text, node.args))}))"
        for node in inside
        if isinstance(node, ast.Call) and ast.unparse(node.func) == f"{pool}.map"
    }
    uses = sum(isinstance(node, ast.Name) and node.id == pool for node in inside)
    if len(changes) != uses or len(block.items) > 1 or not listing.starts_line(block.body[0]):
        return reason
    last = block.end_lineno or block.lineno
    body = textwrap.dedent(listing.rewritten(block.body[0].lineno, last, changes))
    code = textwrap.indent(body, indentation(listing.lines[block.lineno - 1]))
    return f"{reason} {replacement(block.lineno, last, code)}"
