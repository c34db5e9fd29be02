"""This module gives advice on a `move` method that returned something else than a legal move."""

import ast
import inspect
import numbers
import re
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import NamedTuple

from arena.submissions.mistakes.listing import Function, Listing, indentation, listing_of
from arena.text import shorten

MOST_EDITS = 4
_COUNTS_MOVES = re.compile(r"len\(|arg(max|min)|index|idx")
_NO_MOVE = re.compile(r"""^f?['"]|^\.\.\.$|\.(append|add|sort|update|remove)\(""")
_FALLS_BACK = "The code below plays the first legal move whenever yours is not legal."


class _Cure(NamedTuple):
    """A _Cure has a reason, and the lines that replace a `return`.

    In the lines, VALUE stands for the author's expression and VIEW for their name of the view.
    """

    reason: str
    lines: tuple[str, ...] = ()


def _if_legal(reason: str, text: str) -> _Cure:
    check = "return wanted if wanted in VIEW.moves else VIEW.moves[0]"
    return _Cure(f"{reason} {_FALLS_BACK}", (f"wanted = {text}", check))


def _with_words(reason: str, words: str) -> _Cure:
    fitting = "fitting = [move for move in VIEW.moves if words <= set(move.split())]"
    choice = "return fitting[0] if fitting else VIEW.moves[0]"
    return _Cure(f"{reason} {_FALLS_BACK}", (f"words = {words}", fitting, choice))


def _moves_with(words: Sequence[str], moves: Sequence[str]) -> list[str]:
    return [move for move in moves if words and set(words) <= set(move.split())]


def _for_number(number: int, moves: Sequence[str], typed: str) -> _Cure:
    fitting = _moves_with([str(number)], moves)
    is_index = -len(moves) <= number < len(moves)
    if is_index and (not fitting or _COUNTS_MOVES.search(typed)):
        reason = f"A number is not a move. If {number} is a place in view.moves, return that item."
        return _Cure(reason, ("return VIEW.moves[int(VALUE)]",))
    reason = f"The number {number} alone is not a move."
    if fitting:
        reason += f" Did you mean {' or '.join(map(_quoted, fitting))}?"
    if is_index:
        reason += " If it is a place in view.moves, return view.moves[...] with it instead."
    return _with_words(reason, "{str(int(VALUE))}")


def _for_parts(answer: Sequence[object], moves: Sequence[str], kind: str) -> _Cure:
    for at, part in enumerate(answer):
        if isinstance(part, str) and part in moves:
            reason = f"This {kind} holds a move, but you must return the move alone."
            return _Cure(reason, (f"return (VALUE)[{at}]",))
    if not answer:
        return _if_legal(f"This {kind} is empty.", "(VALUE or [None])[0]")
    reason = f"A move is one piece of text with spaces between its words, and not a {kind}."
    if " ".join(map(str, answer)) in moves:
        return _if_legal(reason, '" ".join(map(str, VALUE))')
    return _with_words(reason, "{str(part).lower() for part in (VALUE)}")


def _for_text(answer: str, moves: Sequence[str]) -> _Cure:
    words = re.findall(r"[^\W\d_]+|\d+", answer[:100].lower())
    fitting = _moves_with(words, moves)
    if not fitting:
        return _if_legal("Not every move is legal in every position.", "VALUE")
    reason = f"The text must match exactly. Did you mean {' or '.join(map(_quoted, fitting))}?"
    if "".join(words) == answer.lower() and len(words) > 1:
        return _Cure(f"{reason} Put a space between the words.")
    marks = sorted(set(re.findall(r"[^\w\s]|_", answer[:100])))
    spaced = "".join(f'.replace({mark!r}, " ")' for mark in marks)
    return _with_words(reason, f"set((VALUE).lower(){spaced}.split())")


def _cure(answer: object, moves: Sequence[str], typed: str) -> _Cure:
    if isinstance(answer, str):
        return _for_text(answer, moves)
    if answer is None:
        return _if_legal("The value after `return` was None.", "VALUE")
    if type(answer).__name__ in ("bool", "bool_"):
        reason = "True and False are not moves. Use your condition to choose between two moves."
        return _Cure(reason, ("return VIEW.moves[0] if VALUE else VIEW.moves[-1]",))
    if isinstance(answer, numbers.Real) and float(answer).is_integer():
        return _for_number(int(float(answer)), moves, typed)
    if isinstance(answer, numbers.Real):
        return _Cure("This looks like the score of a move. Return the move that has that score.")
    if isinstance(answer, tuple | list):
        return _for_parts(answer[:100], moves, type(answer).__name__)
    if isinstance(answer, dict):
        reason = "A move is one piece of text, and not a dictionary."
        return _with_words(reason, "{str(part).lower() for part in (VALUE).values()}")
    if inspect.isgenerator(answer):
        return _Cure("Use `return` instead of `yield`, and return one move.")
    if inspect.iscoroutine(answer):
        return _Cure("Remove the word `async` before `def`.")
    if callable(answer):
        return _Cure("You returned a function. Call it, with its arguments in brackets.")
    return _Cure("")


def _quoted(move: str) -> str:
    return f'"{move}"'


def _returns(node: ast.AST) -> Iterator[ast.Return]:
    """Yield a function's `return` statements, without those of the functions inside it."""
    for part in ast.iter_child_nodes(node):
        if isinstance(part, ast.Return):
            yield part
        elif not isinstance(part, Function | ast.expr):
            yield from _returns(part)


def _suspects(function: Function, answer: object) -> list[ast.Return]:
    """Return the statements that evidently return this kind of answer, or the only one that can."""
    kinds: dict[type, type] = {ast.Tuple: tuple, ast.List: list, ast.Dict: dict, ast.JoinedStr: str}
    evident, possible = [], []
    for statement in _returns(function):
        value = statement.value or ast.Constant(None)
        kind = type(value.value) if isinstance(value, ast.Constant) else kinds.get(type(value))
        if kind is type(answer):
            evident.append(statement)
        elif not kind and not re.search(
            r"\.moves\[[^:]*\]$|choice\(\w+\.moves\)$", ast.unparse(value)
        ):
            possible.append(statement)
    return evident or (possible if len(possible) == 1 else [])


def _filled(line: str, listing: Listing, statement: ast.Return, view: str) -> str:
    """Return a line of a cure with the author's expression, in brackets if it needs them."""
    value = statement.value or ast.Constant(None)
    typed = listing.text(value) if statement.value else "None"
    is_bracketed = isinstance(value, ast.Tuple) and typed == f"({typed[1:-1]})"
    is_atom = isinstance(value, ast.Name | ast.Call | ast.Subscript | ast.Attribute | ast.Constant)
    is_atom |= isinstance(value, ast.List | ast.Dict | ast.JoinedStr)
    if not is_atom or "\n" in typed:
        typed = ast.unparse(value) if is_bracketed else f"({typed})"
    line = re.sub(r"(?<![\w)])\(VALUE\)", "VALUE", line)
    return line.replace("VIEW", view).replace("VALUE", typed)


def _edit(listing: Listing, statement: ast.Return, cure: _Cure, view: str) -> str:
    indent = indentation(listing.lines[statement.lineno - 1])
    between = f"\n{indent}" if listing.starts_line(statement) else "; "
    lines = [_filled(line, listing, statement, view) for line in cure.lines]
    return listing.edit({statement: between.join(lines)})


def _missing_return(listing: Listing, function: Function, view: str) -> str:
    last = function.body[-1]
    value = last.value if isinstance(last, ast.Expr) else None
    if isinstance(value, ast.Call) and ast.unparse(value.func) == "print" and value.args:
        value = value.args[-1]
    if value and not list(_returns(function)) and not _NO_MOVE.search(ast.unparse(value)):
        edit = listing.edit({last: f"return {listing.text(value)}"})
        return f"Arena gets your move only through `return`. {edit}"
    indent = indentation(listing.lines[last.lineno - 1])
    code = f"{indent}return {view}.moves[0]"
    if isinstance(last, ast.Assign) and not list(_returns(function)):
        code = f"{indent}return {listing.text(last.targets[0])}"
    return (
        "The method came to its end without a `return`. Each way through it needs one. "
        f"Add this after line {last.end_lineno}:\n\n{code}\n"
    )


def advice_on_answer(answer: object, moves: Sequence[str], code: CodeType | None) -> str:
    """Return what to write in the method with this code, so that it returns a legal move."""
    listing = listing_of(code.co_filename if code else "")
    function = listing.function_at(code.co_firstlineno) if code else None
    view = function.args.args[-1].arg if function and function.args.args else "view"
    suspects = _suspects(function, answer) if function else []
    has_bare_return = any(statement.value is None for statement in suspects)
    can_run_out = function and not isinstance(function.body[-1], ast.Return)
    if answer is None and function and can_run_out and not has_bare_return:
        return _missing_return(listing, function, view)
    cure = _cure(answer, moves, " ".join(map(listing.text, suspects)))
    examples = shorten(", ".join(map(_quoted, moves)), 200)
    words = f"Return one of view.moves, which here were {examples}.\n{cure.reason}"
    # The last line comes first, so that an edit does not change the numbers of the next.
    edited = suspects[::-1][:MOST_EDITS] if cure.lines else []
    if not edited:
        return words.removesuffix(_FALLS_BACK)
    return "\n".join([words, *(_edit(listing, statement, cure, view) for statement in edited)])
