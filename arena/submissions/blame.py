"""This module describes an error in an author's code, in the same words on any machine."""

import linecache
import re
import reprlib
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from types import ModuleType

from arena.faults import LONGEST_ADVICE, Fault
from arena.submissions.mistakes import batches
from arena.submissions.mistakes.answers import advice_on_answer
from arena.submissions.mistakes.mishap import Mishap
from arena.submissions.mistakes.surroundings import typed_home_path
from arena.submissions.mistakes.table import advice_on_error
from arena.system.python import PACKAGE
from arena.text import shorten

_BRIEF = reprlib.Repr()
# This is long, since a memory address that was cut in two could not be found and removed.
_BRIEF.maxother = 4000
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


def explain(
    error: BaseException,
    root: Path | None,
    kind: str = "exception",
    method: object = None,
    view: object = None,
) -> Fault:
    """Return the error as a fault, with advice and the traceback of the author's own frames.

    `method` is the bot's method that was called with `view`. It is blamed if no line of it ran.
    For an array bot, `view` is the encoding.
    """
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if _is_within(frame.filename, root)
        or not (_is_within(frame.filename, PACKAGE) or re.search("^<frozen|pluggy", frame.filename))
    ]
    authors = [frame for frame in frames if _is_within(frame.filename, root)]
    authors = authors or ([] if _is_within(_place(method)[0], root) else frames)
    file, line = (authors[-1].filename, authors[-1].lineno or 0) if authors else _place(method)
    try:
        words = str(error)
    except Exception:
        words = ""
    lines = _format_frames(frames[-12:], root)
    if isinstance(error, SyntaxError) and _is_within(error.filename or "", root):
        file, line, words = error.filename or "", error.lineno or 0, error.msg
        lines += _format_syntax_error(error, root)
    mishap = _mishap(error, str(words), file, line, root, view)
    cause = _cause(mishap)
    if renaming := _shadowed(error, root, file, kind):
        cause = f"{shorten(cause, 200)} ({renaming})"
    return Fault(
        kind,
        portable(f"{file}:{line}: {cause}" if file else cause, root),
        portable(file, root),
        line,
        type(error).__name__,
        traceback=shorten(lines[-3500:], 3500) + portable(cause, root),
        advice="" if renaming else _advice(partial(advice_on_error, mishap)),
    )


def explain_answer(
    answer: object, moves: Sequence[str], method: object, root: Path | None, name: str = "move"
) -> Fault:
    """Return the fault of a bot whose `method`, of this `name`, gave none of the moves."""
    if answer is None and name == "move":
        words = "move returned None. Is a `return` missing?"
    else:
        try:
            shown = _BRIEF.repr(answer) if type(answer).__module__ == "builtins" else ""
            shown = _BRIEF.repr(str(answer)) if isinstance(answer, str) else shown
        except Exception:
            shown = ""
        words = f"{name} returned {shown or f'a {type(answer).__name__}'}, which is not legal"
    advise = partial(advice_on_answer, answer, moves, getattr(method, "__code__", None))
    if name == "move_many":
        advise = partial(batches.advice_on_item, answer, moves)
    return _illegal(words, method, root, moves, _advice(advise))


def explain_action(
    action: int, actions: Sequence[str], moves: Sequence[str], method: object, root: Path | None
) -> Fault:
    """Return the fault of an array bot that chose an action which is none of the legal `moves`."""
    if action in range(len(actions)):
        words = f'act chose action {action}, "{actions[action]}", which its mask rules out'
    else:
        words = f"act chose action {action}, but the actions are 0 to {len(actions) - 1}"
    advice = f"Choose among the legal actions, as in {batches.BEST_LEGAL}."
    return _illegal(words, method, root, moves, advice)


def explain_return(
    returned: object, wanted: str, method: object, root: Path | None, name: str = "act"
) -> Fault:
    """Return the fault of a `method` for many games that returned something other than `wanted`.

    Only the fault of a call for one game is ever stored, so the words leave out their number.
    """
    advise = batches.advice_on_moves if name == "move_many" else batches.advice_on_actions
    words = f"{name} returned {batches.described(returned)}, but must return {wanted}"
    return _illegal(words, method, root, advice=_advice(partial(advise, returned)))


def _illegal(
    words: str, method: object, root: Path | None, moves: Sequence[str] = (), advice: str = ""
) -> Fault:
    file, line = _place(method)
    return Fault(
        "illegal",
        portable(f"{file}:{line}: {words}" if file else words, root),
        portable(file, root),
        line,
        legal_moves=", ".join(moves)[:1000],
        advice=advice,
    )


def _place(method: object) -> tuple[str, int]:
    code = getattr(method, "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else ("", 0)


def _advice(advise: Callable[[], str]) -> str:
    """Return the advice. If it is too long, leave out its code, which would not work if cut."""
    try:
        advice = advise().rstrip()
    except Exception:  # Advice looks at the bot's own objects, whose methods may raise anything.
        return ""
    if len(advice) > LONGEST_ADVICE:
        advice = re.split(r"Replace line|Add this", advice)[0].rstrip()
    return shorten(advice, LONGEST_ADVICE)


def _mishap(
    error: BaseException, words: str, file: str, line: int, root: Path | None, view: object
) -> Mishap:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    in_file = [frame for frame in frames if frame.f_code.co_filename == file]
    packages = frozenset(str(frame.f_globals.get("__name__")).partition(".")[0] for frame in frames)
    variables = in_file[-1].f_locals if in_file else {}
    return Mishap(error, words, file, line, variables, packages, root, view)


def _cause(mishap: Mishap) -> str:
    error, words, name = mishap.error, mishap.words, type(mishap.error).__name__
    if isinstance(error, SystemExit):
        return f"called sys.exit({words}) instead of returning"
    if isinstance(error, EOFError) and "reading a line" in words:
        return f"{name}: {words} (a bot has no keyboard, so remove the input() call)"
    if isinstance(error, RecursionError):
        return "RecursionError: calls are nested too deeply"
    if isinstance(error, PermissionError) and "multiprocessing" in mishap.packages:
        return f"{name}: `multiprocessing` pools do not work in the sandbox"
    if typed_home_path(mishap):  # The path may name a person, so only the advice shows it.
        return f"{name}: this path exists only on its author's own computer"
    return f"{name}: {words}" if words else name


def _format_frames(frames: list[traceback.FrameSummary], root: Path | None) -> str:
    """Return the frames with portable names of files, and with their lines of code unchanged."""
    for frame in frames:
        frame.filename = portable(frame.filename, root)
    return _cut_long_lines(traceback.format_list(frames))


def _format_syntax_error(error: SyntaxError, root: Path | None) -> str:
    """Return the line that Python could not read, with a mark under the place."""
    file, line = error.filename or "", error.lineno or 0
    text = (error.text or linecache.getline(file, line)).rstrip("\n")
    code = text.lstrip()
    column = (error.offset or 0) - 1 - (len(text) - len(code))
    mark = " " * min(max(column, 0), len(code)) + "^"
    place = f'  File "{portable(file, root)}", line {line}\n'
    return _cut_long_lines([place, f"    {code}\n    {mark}\n" if code else ""])


def _cut_long_lines(parts: list[str]) -> str:
    return "\n".join(shorten(line, 400) for line in "".join(parts).split("\n"))


def _is_within(file: str, root: Path | None) -> bool:
    return root is not None and Path(file).is_relative_to(root)
