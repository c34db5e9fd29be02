"""A notebook as a module: what its bot needs counts, and magics and trial runs do not."""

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
    """One at the top of a cell, with the global names that it has to do with."""

    node: ast.stmt
    file: str
    uses: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    """Those whose object it may alter. For a definition: when it is called."""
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
            if re.search(r"^(def|class) ", code, re.M):  # any other cell was only a failed try
                raise


def _without_trials(statements: list[_Statement]) -> list[_Statement]:
    """A trial plays games, or uses what a trial made. Also settles what each statement changes."""
    kept: list[_Statement] = []
    tainted: set[str] = set()
    functions: dict[str, _Statement] = {}
    variables: set[str] = set()
    for one in statements:
        called = [functions[name] for name in one.uses & functions.keys()]
        if not isinstance(one.node, ast.ClassDef):
            one.plays |= any(function.plays for function in called)
            for function in called:  # which may alter globals, or what it is given
                given = {f"{name}." for name in one.uses} if function.changes else set()
                one.changes |= function.changes | given
        if isinstance(one.node, ast.FunctionDef):
            functions[one.node.name] = one
        if not one.is_definition:
            if one.plays or one.uses & tainted:
                tainted |= one.binds - variables
                continue
            # Calling a method alters a variable, but `time.sleep(9)` does not alter `time`.
            one.changes |= {name for name in variables if f"{name}." in one.changes}
        tainted -= one.binds
        if not (one.is_definition or one.is_import):
            variables |= one.binds
        kept.append(one)
    return kept


def _is_needed(one: _Statement, needed: set[str], defined: set[str]) -> bool:
    node = one.node
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        return True
    if isinstance(node, _DEFINITIONS):  # a decorator of the notebook's may register it
        marks = (mark.func if isinstance(mark, ast.Call) else mark for mark in node.decorator_list)
        return node.name in needed or any(_root_name(mark) in defined for mark in marks)
    return bool((one.binds | one.changes) & needed)


def _needed(path: Path) -> list[_Statement]:
    """In order, the statements on which the hook depends or, if it is missing, the classes do."""
    statements = _without_trials(list(_statements(path)))
    defined = {name for one in statements if one.is_definition for name in one.binds}
    needed = {"arena_bots"}
    if "arena_bots" not in defined:
        needed |= {one.node.name for one in statements if isinstance(one.node, ast.ClassDef)}
    known = 0
    while len(needed) > known:
        known = len(needed)
        for one in statements:
            if _is_needed(one, needed, defined):
                needed |= one.uses
    return [one for one in statements if one.is_future or _is_needed(one, needed, defined)]


def needed_statements(path: Path) -> list[ast.stmt]:
    return [one.node for one in _needed(path)]


def compiled(path: Path) -> Iterator[CodeType]:
    flags = 0
    for one in _needed(path):
        if one.is_future:
            flags = __future__.annotations.compiler_flag
        else:
            yield compile(ast.Module([one.node], []), one.file, "exec", flags, dont_inherit=True)
