"""This module describes an error in an author's code, in the same words on any machine."""

import re
import sys
import traceback
from pathlib import Path
from types import ModuleType

from arena.faults import Fault
from arena.submissions.refused_writes import advice_on_writing
from arena.system.python import PACKAGE
from arena.text import shorten

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_FOLDERS = re.compile(r"""(?<![^\s'"(\[=])(?:[A-Za-z]:)?[/\\]+(?:[^\s'"/\\]+[/\\]+)+""")


def portable(text: str, root: Path | None, most: int = 400) -> str:
    """Return the text without addresses and absolute paths, which differ between equal games."""
    text = text[: most * 10]
    if root and root.parent.name:
        text = text.replace(str(root.parent / "_")[:-1], "")
    return shorten(_FOLDERS.sub("", _ADDRESS.sub("", text)), most)


def shadowing(folder: Path | None, module: str = "") -> str:
    """Return advice if a file in the folder is named like `module`, or like any standard one."""
    try:
        paths = sorted(folder.iterdir()) if folder else []
    except OSError:
        return ""
    for path in paths:
        name = path.name.removesuffix(".py")
        is_module = name != path.name or (path / "__init__.py").is_file()
        is_known = name in sys.stdlib_module_names or name in ("arena", "numpy")
        if is_module and is_known and module in ("", name):
            return f"{path.name} has the name of Python's own module {name}. Rename it"
    return ""


def _shadowed(error: BaseException, root: Path | None, file: str, kind: str) -> str:
    folders = [Path(file).parent, root] if _is_within(file, root) and Path(file) != root else []
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
        module = error.obj.__name__
    elif isinstance(error, ImportError) and not isinstance(error, ModuleNotFoundError):
        module = error.name or ""
    elif kind == "start" and isinstance(error, AttributeError | ImportError):
        module = ""
    else:
        return ""
    return next(filter(None, (shadowing(folder, module) for folder in folders)), "")


def explain(error: BaseException, root: Path | None, kind: str = "exception") -> Fault:
    """Return the error as a fault, with the traceback of the author's own frames."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if _is_within(frame.filename, root)
        or not (_is_within(frame.filename, PACKAGE) or re.search("^<frozen|pluggy", frame.filename))
    ]
    authors = [frame for frame in frames if _is_within(frame.filename, root)] or frames
    file, line = (authors[-1].filename, authors[-1].lineno) if authors else ("", 0)
    try:
        words = str(error)
    except Exception:
        words = ""
    if isinstance(error, SyntaxError) and _is_within(error.filename or "", root):
        file, line, words = error.filename or "", error.lineno, error.msg
    cause = f"{type(error).__name__}: {words}" if words else type(error).__name__
    if isinstance(error, SystemExit):
        cause = f"called sys.exit({words}) instead of returning"
    elif isinstance(error, EOFError) and "reading a line" in words:
        cause += " (a bot has no keyboard, so remove the input() call)"
    elif isinstance(error, RecursionError):
        cause = "RecursionError: calls are nested too deeply"
    if advice := _shadowed(error, root, file, kind) or advice_on_writing(error, root):
        cause = f"{shorten(cause, 200)} ({advice})"
    lines = "".join(traceback.format_list(frames[-12:]))
    return Fault(
        kind,
        portable(f"{file}:{line}: {cause}" if file else cause, root),
        portable(file, root),
        line or 0,
        type(error).__name__,
        traceback=portable(lines + shorten(cause, 400), root, 4000),
    )


def _is_within(file: str, root: Path | None) -> bool:
    return root is not None and Path(file).is_relative_to(root)
