"""This module turns a cell into Python whose lines and columns are those that were typed.

IPython's transformer makes a call of each magic. A magic that runs Python, such as `%time`, is then
replaced by that Python, so that its names can be followed.
"""

import ast
import re
import warnings
from typing import Any, NamedTuple

_MOST_CHARACTERS_TRANSFORMED = 4 << 20
"""IPython reads a cell again for each of its magics, so this limits their number times its size."""
_RUNNING_PYTHON = ("time", "timeit", "prun", "capture")
_OPTIONS = re.compile(r"\s*(?:(?:-[nrpslTD]\s*\w+|-[qotc]|--[\w-]+)\s+)*")
_WITHOUT_PERCENT = re.compile(r"(pip|conda|cd|ls|cat|run|time|timeit|matplotlib|load_ext) .*")


class Magic(NamedTuple):
    """A Magic is a call of IPython. The name of a shell command is `!`."""

    name: str
    line: str
    body: str = ""

    @property
    def command(self) -> str:
        """This is the magic as a command line, without its `!` or `%`."""
        return f"{self.name} {self.line}".removeprefix("! ")


def magic_in(node: ast.AST) -> Magic | None:
    """Return the magic that a statement or a call consists of, if it is one."""
    match node.value if isinstance(node, ast.Expr) else node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments):
            texts = [str(text.value) for text in arguments if isinstance(text, ast.Constant)]
            texts = ["!", *texts] if method == "system" else texts
            return Magic(*texts) if len(texts) in (2, 3) else None
    return None


def _transformed(text: str) -> str:
    """Return IPython's translation of a cell, with each line where it was."""
    from IPython.core.inputtransformer2 import TransformerManager

    transformer: Any = TransformerManager()  # type: ignore[no-untyped-call]
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")]
    blank = next((index for index, line in enumerate(lines) if line.strip()), 0)
    for step in transformer.cleanup_transforms + transformer.line_transforms:
        lines = step(lines)
    for _ in range(1 + _MOST_CHARACTERS_TRANSFORMED // len(text)):
        has_changed, changed = transformer.do_one_token_transform(lines)
        if not has_changed:
            return "\n" * blank + "".join(lines)
        after = next((n for n, (old, new) in enumerate(zip(lines, changed), 1) if old != new), 0)
        lines = changed[:after] + ["\n"] * (len(lines) - len(changed)) + changed[after:]
    raise SyntaxError("this cell has too many magics. Split it")


def parse(code: str, file: str, first_line: int = 1) -> ast.Module:
    """Return the tree of plain Python that starts on this line of a file."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse("\n" * (first_line - 1) + code, file)


class _Cell(ast.NodeTransformer):
    """A _Cell parses parts of one cell, and replaces their magics by the Python that they run."""

    def __init__(self, text: str, file: str) -> None:
        self._typed, self._file = text.split("\n"), file

    def statements(self, text: str, first_line: int) -> list[ast.stmt]:
        code = text
        try:
            tree = parse(code, self._file, first_line)
        except SyntaxError:
            code = _transformed(
                f"%{text.strip()}" if _WITHOUT_PERCENT.fullmatch(text.strip()) else text
            )
            try:
                tree = parse(code, self._file, first_line)
            except IndentationError:  # Older Jupyters take off as much as the first line has.
                first = next(line for line in text.split("\n") if line.strip())
                indent = first.removesuffix(first.lstrip())
                code = _transformed("\n".join(s.removeprefix(indent) for s in text.split("\n")))
                tree = parse(code, self._file, first_line)
        self._align(tree, code, first_line)
        if "get_ipython" in code:
            self.generic_visit(tree)
        return tree.body

    def _align(self, tree: ast.Module, code: str, first_line: int) -> None:
        """Move each node right by what was taken from the start of its line, such as a prompt."""
        lines = code.split("\n")
        pairs = zip(self._typed[first_line - 1 : first_line - 1 + len(lines)], lines)
        shifts = {
            number: max(0, typed.encode().find(line.encode()))
            for number, (typed, line) in enumerate(pairs, first_line)
        }
        for node in ast.walk(tree) if any(shifts.values()) else ():
            if "lineno" in (place := vars(node)):
                place["col_offset"] += shifts.get(place["lineno"], 0)
                place["end_col_offset"] += shifts.get(place["end_lineno"], 0)

    def _python_of(self, node: ast.expr) -> list[ast.stmt]:
        magic = magic_in(node)
        if not magic or magic.name not in _RUNNING_PYTHON:
            return []
        if magic.body.strip():
            body = self.statements(magic.body, node.lineno + 1)
        else:
            code = "" if magic.name == "capture" else _OPTIONS.sub("", magic.line, count=1)
            body = self.statements(code, node.lineno)
        if magic.name == "timeit" and body:  # It keeps what it assigns to itself.
            function, call = parse("def _timeit(): pass\n_timeit()", self._file).body
            for made in (*ast.walk(function), *ast.walk(call)):
                ast.copy_location(made, body[0])
            vars(function)["body"] = body
            return [function, call]
        return body

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        return self._python_of(node.value) or node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        match self._python_of(node.value):
            case [ast.Expr(value)]:
                node.value = value
        return node

    def visit(self, node: ast.AST) -> Any:
        return node if isinstance(node, ast.expr) else super().visit(node)


def statements_of(text: str, file: str, first_line: int = 1) -> list[ast.stmt]:
    """Return the statements of a cell, or raise a SyntaxError that has the line as it was typed."""
    try:
        return _Cell("\n" * (first_line - 1) + text, file).statements(text, first_line)
    except SyntaxError as error:
        lines = text.split("\n")
        index = max(0, min((error.lineno or 0) - first_line, len(lines) - 1))
        raise type(error)(error.msg, (file, first_line + index, None, lines[index])) from None
    except (ValueError, RecursionError, MemoryError):
        raise SyntaxError("Python cannot read this cell", (file, first_line, None, "")) from None
