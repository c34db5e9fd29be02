"""This module runs a notebook as a module, leaving out magics, trial runs and all that its bot does
not need.
"""

import __future__

import ast
import linecache
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType

import msgspec

from arena.errors import InputError
from arena.submissions.errors import LoadError
from arena.text import read_text

MOST_MEGABYTES = 100
_PYTHON_MAGIC = re.compile(r"%%(time|capture|prun|(write)?file\s.*\.py)\b")
_MAGIC_LINE = re.compile(r"^([ \t]*)(?:[%!?].*|[\w, ]+=[ \t]*[%!].*|[\w.]+\?+[ \t]*)$", re.M)
_PLAYING = {"play_game", "run_config", "load_games", "load_standings", "pettingzoo", "input"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def code_cells(path: Path) -> dict[int, str]:
    """Return the Python code of a notebook by cell number. All cells count, from 1."""
    try:
        notebook = msgspec.json.decode(read_text(path, MOST_MEGABYTES), type=_Notebook)
    except (InputError, ValueError, RecursionError):
        raise LoadError(
            f"{path.name}: is not a Jupyter notebook of up to {MOST_MEGABYTES} MB. Save it again"
        ) from None
    cells = {}
    for number, cell in enumerate(notebook.cells, 1):
        code = "".join(cell.source).replace("\r\n", "\n")
        start = code.lstrip()
        is_other_language = start.startswith("%%") and not _PYTHON_MAGIC.match(start)
        if cell.cell_type == "code" and not is_other_language:
            cells[number] = code
    return cells


@dataclass
class _Statement:
    """A _Statement is a top-level statement of a cell, with the global names that it involves."""

    node: ast.stmt
    file: str
    uses: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    """The statement may alter the objects with these names. A definition does so when called."""
    plays: bool = False

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, _DEFINITIONS)

    @property
    def is_future(self) -> bool:
        return isinstance(self.node, ast.ImportFrom) and self.node.module == "__future__"

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def _root_name(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _analyse(node: ast.stmt, file: str) -> _Statement:
    statement = _Statement(node, file)
    top = symtable.symtable(ast.unparse(node), file, "exec")
    scopes = [top]
    for scope in scopes:
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            name = symbol.get_name()
            is_written = symbol.is_assigned() or symbol.is_imported()
            if symbol.is_referenced() and (symbol.is_global() or scope.get_type() != "function"):
                statement.uses.add(name)
            if is_written and scope is top:
                statement.binds.add(name)
            elif is_written and symbol.is_declared_global():
                statement.changes.add(name)
    for inner in ast.walk(node):
        if isinstance(inner, ast.Attribute | ast.Subscript) and not isinstance(inner.ctx, ast.Load):
            statement.changes.add(_root_name(inner))
        elif isinstance(inner, ast.Expr) and isinstance(inner.value, ast.Call):
            if isinstance(inner.value.func, ast.Attribute):
                statement.changes.add(f"{_root_name(inner.value.func)}.")
        elif isinstance(inner, ast.Attribute):
            asks_a_bot = inner.attr == "move" and not isinstance(node, ast.ClassDef)
            statement.plays |= inner.attr in _PLAYING - {"input"} or asks_a_bot
    statement.plays |= bool(statement.uses & _PLAYING)
    return statement


def _statements(path: Path) -> Iterator[_Statement]:
    for number, code in code_cells(path).items():
        file = f"{path}[cell {number}]"
        linecache.cache[file] = len(code), None, code.splitlines(keepends=True), file
        try:
            try:
                tree = ast.parse(code, file)
            except SyntaxError:
                tree = ast.parse(_MAGIC_LINE.sub(r"\1pass", code), file)
            yield from [_analyse(node, file) for node in tree.body]
        except SyntaxError:
            if re.search(r"^(def|class) ", code, re.M):  # Any other cell was only a failed try.
                raise


def _without_trials(statements: list[_Statement]) -> list[_Statement]:
    """Return the statements that neither play games nor use the results of one that does.

    This also completes each statement's `changes` with those of the functions that it calls.
    """
    kept: list[_Statement] = []
    tainted: set[str] = set()
    functions: dict[str, _Statement] = {}
    variables: set[str] = set()
    for statement in statements:
        called = [functions[name] for name in statement.uses & functions.keys()]
        if not isinstance(statement.node, ast.ClassDef):
            statement.plays |= any(function.plays for function in called)
            for function in called:  # It may alter globals, or its arguments.
                given = {f"{name}." for name in statement.uses} if function.changes else set()
                statement.changes |= function.changes | given
        if isinstance(statement.node, ast.FunctionDef):
            functions[statement.node.name] = statement
        if not statement.is_definition:
            if statement.plays or statement.uses & tainted:
                tainted |= statement.binds - variables
                continue
            # Calling a method alters a variable, but `time.sleep(9)` does not alter `time`.
            statement.changes |= {name for name in variables if f"{name}." in statement.changes}
        tainted -= statement.binds
        if not (statement.is_definition or statement.is_import):
            variables |= statement.binds
        kept.append(statement)
    return kept


def _is_needed(statement: _Statement, needed: set[str], defined: set[str]) -> bool:
    node = statement.node
    if statement.is_future or (isinstance(node, ast.ImportFrom) and node.names[0].name == "*"):
        return True
    if isinstance(node, _DEFINITIONS):  # A decorator in the notebook may register it.
        marks = (mark.func if isinstance(mark, ast.Call) else mark for mark in node.decorator_list)
        return node.name in needed or any(_root_name(mark) in defined for mark in marks)
    return bool((statement.binds | statement.changes) & needed)


def _needed(path: Path) -> list[_Statement]:
    """Return, in order, the statements that the hook needs or, without a hook, that the classes
    need.
    """
    statements = _without_trials(list(_statements(path)))
    definitions = [statement for statement in statements if statement.is_definition]
    defined = {name for definition in definitions for name in definition.binds}
    needed = {"arena_bots"}
    if "arena_bots" not in defined:
        nodes = (definition.node for definition in definitions)
        needed |= {node.name for node in nodes if isinstance(node, ast.ClassDef)}
    needed_before = 0
    while len(needed) > needed_before:
        needed_before = len(needed)
        for statement in statements:
            if _is_needed(statement, needed, defined):
                needed |= statement.uses
    return [statement for statement in statements if _is_needed(statement, needed, defined)]


def needed_statements(path: Path) -> list[ast.stmt]:
    return [statement.node for statement in _needed(path)]


def compiled(path: Path) -> Iterator[CodeType]:
    flags = 0
    for statement in _needed(path):
        if statement.is_future:
            flags = __future__.annotations.compiler_flag
        else:
            module = ast.Module([statement.node], [])
            yield compile(module, statement.file, "exec", flags, dont_inherit=True)
