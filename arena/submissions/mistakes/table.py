"""This module lists the errors that beginners often make, each with its advice."""

import re
from collections.abc import Callable
from typing import NamedTuple

from arena.submissions.mistakes import batches, names, surroundings, views
from arena.submissions.mistakes.mishap import Mishap

TOO_SLOW = (
    "Look for a loop that never ends, such as a `while` whose condition stays true. To see the "
    "lines where the time goes, add --profile to `arena check`. If the bot searches, let it stop "
    "when self.time_left() runs low."
)
"""This is the advice for a Python bot that ran out of time for a move."""


class KnownError(NamedTuple):
    """A KnownError gives advice on errors of one class whose message has a pattern.

    If it lists `packages`, the error must have come from one of them. A function that returns no
    advice leaves the error to the later rows.
    """

    kind: type[BaseException]
    pattern: str
    advice: str | Callable[[Mishap], str]
    packages: tuple[str, ...] = ()


_NO_SCREEN = (
    "A bot has no screen. Remove the windows and the plots, with their imports, or put them under "
    '`if __name__ == "__main__":`, which Arena does not run.'
)
_KNOWN = (
    KnownError(SyntaxError, "unicodeescape", surroundings.unreadable_home_path),
    KnownError(SyntaxError, "invalid syntax", surroundings.notebook_command),
    KnownError(
        UnicodeDecodeError,
        "'utf-8' codec",
        'The file is not in UTF-8. If it was saved on Windows, add encoding="cp1252" where you '
        'open it. If it is not text, such as a pickle, open it with the mode "rb".',
    ),
    KnownError(TabError, "", "The file mixes tabs and spaces. Indent with spaces alone."),
    KnownError(
        IndentationError,
        "",
        "The lines of one block must begin in the same column. After a line that ends with a "
        "colon, indent by four more spaces.",
    ),
    KnownError(
        SyntaxError,
        "invalid (non-printable )?character",
        "This character may have come from a web page or a PDF. Delete it and type it again.",
    ),
    KnownError(SyntaxError, "expected ':'", "Add a colon where the mark is, at the line's end."),
    KnownError(SyntaxError, "never closed", "Add the closing bracket for the one that is marked."),
    KnownError(SyntaxError, "'return' outside", "Indent this line, so that it is in the method."),
    KnownError(OSError, "", surroundings.home_path),
    KnownError(
        Exception, "(?i)permi|pickle|child", surroundings.pool_of_processes, ("multiprocessing",)
    ),
    KnownError(
        OSError,
        "",
        "A bot has no network. Download what it needs at home, and hand that in as a file.",
        ("socket", "urllib", "http", "requests", "httpx", "ssl"),
    ),
    KnownError(Exception, "", _NO_SCREEN, ("tkinter", "turtle", "pygame")),
    KnownError(Exception, "(?i)display|backend", _NO_SCREEN, ("matplotlib",)),
    KnownError(ImportError, "tkinter|turtle|pygame|matplotlib|seaborn", _NO_SCREEN),
    KnownError(FileNotFoundError, "", surroundings.missing_file),
    KnownError(PermissionError, "", surroundings.refused_write),
    KnownError(Exception, "write a readonly database", surroundings.TOO_LARGE_TO_CHANGE),
    KnownError(
        PermissionError,
        ": '",
        "A bot can read only the files that were handed in with it, and write only to its "
        'current folder. Open a file by its name alone, as in open("table.txt").',
    ),
    KnownError(
        EOFError,
        "reading a line",
        "Nobody types while a bot plays. Work the move out from the view, and return it. "
        "To play by hand, use `arena play`.",
    ),
    KnownError(SystemExit, "", "Remove the call that exits. Arena ends the game by itself."),
    KnownError(AttributeError, "has no attribute", batches.missing_attribute),
    KnownError(NameError, "name 'self' is not", batches.missing_self),
    KnownError(TypeError, "missing 1 required positional argument: 'self'", batches.missing_self),
    KnownError(ValueError, "truth value of an array", batches.array_as_condition),
    KnownError(Exception, "(?i)shape|dimension|out of bounds for axis", batches.wrong_size),
    KnownError(AttributeError, "^'tuple' object", views.changed_tuple),
    KnownError(TypeError, "^'tuple' object does.* item", views.changed_tuple),
    KnownError(AttributeError, "^immutable type", views.changed_field),
    KnownError(
        TypeError, "subscriptable|iterable|item assignment|no len", views.used_as_dictionary
    ),
    KnownError(AttributeError, "'(get|keys|items|values)'$", views.used_as_dictionary),
    KnownError(AttributeError, "has no attribute", views.unknown_field),
    KnownError(AttributeError, "has no attribute", names.unknown_attribute),
    KnownError(TypeError, "is not callable", views.called_field),
    KnownError(TypeError, r'concatenate (tuple|list) \(not "(list|tuple)', views.tuple_and_list),
    KnownError(TypeError, r"\bMove\b", views.parts_of_a_move),
    KnownError(ValueError, "values to unpack|invalid literal for int", views.unpacked_move),
    KnownError(
        TypeError,
        "^tuple indices must be integers",
        "Only a whole number can stand in the square brackets. To ask whether a move is legal, "
        "write `move in view.moves`.",
    ),
    KnownError(TypeError, r"^object.__init__\(\) takes", names.arguments_for_base),
    KnownError(TypeError, "positional argument", names.wrong_parameters),
    KnownError(
        UnboundLocalError,
        "",
        "The variable has no value yet. Give it one before the `if` or the loop that sets it. To "
        "remember it from move to move, keep it on `self`, and set it first in __init__.",
    ),
    KnownError(NameError, "is not defined", names.unknown_name),
    KnownError(
        Exception,
        "empty sequence|argument is empty",
        "In this position your list is empty. Test for that, and then return another legal move, "
        "such as view.moves[0].",
    ),
    KnownError(
        IndexError,
        "out of range",
        "In this position the sequence is shorter than you expect, and it may be empty. "
        "Check its len() first. Its first item has the index 0.",
    ),
    KnownError(
        KeyError,
        "",
        "The dictionary does not have this key. Its method get(key, default) returns a value of "
        "your choice in that case.",
    ),
    KnownError(
        TypeError,
        "unhashable type: 'list'",
        "A list cannot be the key of a dictionary. Turn it into a tuple with tuple(...).",
    ),
    KnownError(
        RecursionError,
        "",
        "A function calls itself without end. Give it a case in which it returns at once, such as "
        "a limit on the depth.",
    ),
)


def advice_on_error(mishap: Mishap) -> str:
    """Return the advice of the first row that fits the error, or "" if none does."""
    for known in _KNOWN:
        is_from_there = not known.packages or not mishap.packages.isdisjoint(known.packages)
        is_kind = isinstance(mishap.error, known.kind)
        if is_kind and is_from_there and re.search(known.pattern, mishap.words[:1000]):
            advice = known.advice if isinstance(known.advice, str) else known.advice(mishap)
            if advice:
                return advice
    return ""
