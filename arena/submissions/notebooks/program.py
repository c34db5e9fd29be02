"""This module lists the statements that "Run All" would run, also those of other files."""

import ast
import contextlib
import copy
import linecache
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from arena.errors import InputError
from arena.submissions.notebooks.reading import MOST_MEGABYTES_OF_CODE, typed_cells
from arena.submissions.notebooks.transforming import magic_in, parse, statements_of
from arena.text import read_text

_WRITES = re.compile(r"\s*%%(?:write)?file[ \t]+(.*)\n?")
_APPENDS = re.compile(r"(?:^|\s)(?:-a|--append)(?=\s|$)")
_RUNS = re.compile(r"""(?:run|! *python3?) +(?:-\w+ +)*(?:["']([^"']+)|(\S+))""")
_OFFERS_A_BOT = re.compile(r"^[ \t>]*(?:def arena_bots\b|class \w+ ?\([\w.]*Bot\b)", re.M)
_IMPORTS = re.compile(r"(?:^|;)[ \t]*(?:from|import)[ \t]+([\w., ]+)", re.M)


@dataclass
class Statement:
    """A Statement is a top-level statement, or a whole cell that has a syntax error."""

    node: ast.stmt
    file: str
    """Tracebacks show this name, which for a cell ends in its number."""
    cell: int
    text: str
    """This is the statement's first line, or all of a cell that has an error."""
    error: SyntaxError | None = None
    writes: str = ""
    """This is the name of the data file that a `%%writefile` writes."""
    has_guard: bool = False
    """This says that the statement's cell may have a `__main__` guard."""


def _apart(node: ast.stmt) -> list[ast.stmt]:
    """Return one import for each module that a statement imports, or else the statement."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    return [node]


def _as_main(node: ast.stmt) -> ast.stmt:
    """Make the `__main__` guards in a statement true, though its module has another name."""
    for inner in ast.walk(node):
        match inner:
            case ast.Compare(ast.Name("__name__")):
                inner.left = ast.copy_location(ast.Constant("__main__"), inner.left)
    return node


class Program:
    """A Program holds a notebook's statements in order, and the Python files that it writes.

    The `cells` are read from the path, unless they are given.
    """

    def __init__(self, path: Path, cells: dict[int, str] | None = None) -> None:
        self.path = path
        self.written: dict[str, list[Statement]] = {}
        """This has the statements of each Python file that the cells write, by its module."""
        self._running, self._with_bot = {path}, set[str]()
        self._first: list[Statement] = []
        """These come from files that Jupyter keeps apart, so the cells' own names must win."""
        cells = cells or typed_cells(path)
        code = "\n".join(cells.values())
        self._imported = set(re.findall(r"\w+", " ".join(_IMPORTS.findall(code))))
        self._imported |= {PurePosixPath(a or b).stem for a, b in _RUNS.findall(code)}
        in_cells = list(self._of_notebook(path, cells))
        self.statements = self._first + in_cells
        self.bot_module = ""
        """This names the written module that has the bot, if the cells only import that."""
        if not any(_OFFERS_A_BOT.search(t) for t in cells.values() if not _WRITES.match(t)):
            self._import_written_bot()

    def _import_written_bot(self) -> None:
        for module, statements in reversed(self.written.items()):
            offering = [s for s in statements if _OFFERS_A_BOT.search(s.text)]
            if offering and module in self._imported:
                self.bot_module = module
                node = parse(f"from {module} import *", offering[0].file).body[0]
                self.statements.append(Statement(node, offering[0].file, offering[0].cell, ""))
                return

    def _of_notebook(
        self, path: Path, cells: dict[int, str], run_by: int = 0
    ) -> Iterator[Statement]:
        for number, text in cells.items():
            file, cell = f"{path}[cell {number}]", run_by or number
            linecache.cache[file] = len(text), None, [f"{s}\n" for s in text.split("\n")], file
            if header := _WRITES.match(text):
                yield from self._writing(header, file, cell)
            else:
                yield from self._running_as_main(self._parsed(text, file, cell))

    def _parsed(self, text: str, file: str, cell: int, first_line: int = 1) -> list[Statement]:
        try:
            nodes = statements_of(text, file, first_line)
        except SyntaxError as error:
            return [Statement(ast.Pass(), file, cell, text, error)]
        lines, has_guard = text.split("\n"), "__main__" in text
        return [
            Statement(
                part,
                file,
                cell,
                lines[min(node.lineno - first_line, len(lines) - 1)],
                has_guard=has_guard,
            )
            for node in nodes
            for part in _apart(node)
        ]

    def _writing(self, header: re.Match[str], file: str, cell: int) -> Iterator[Statement]:
        """Yield the writing of a file. Python that no cell imports or runs counts as a cell too."""
        name = PurePosixPath(_APPENDS.sub("", header[1]).strip(" \t\"'")).as_posix()
        name = PurePosixPath(name).name if name.startswith("/") else name
        body, appends = header.string[header.end() :], bool(_APPENDS.search(header[1]))
        if not name.endswith(".py"):
            call = parse(f"get_ipython().write_file({name!r}, {body!r}, {appends})", file).body[0]
            yield Statement(call, file, cell, header[0], writes=name)
            return
        module = name.removesuffix(".py").replace("/", ".")
        statements = self._parsed(body, file, cell, header[0].count("\n") + 1)
        if not appends:
            self.written.pop(module, None)
        self.written.setdefault(module, []).extend(statements)
        if _OFFERS_A_BOT.search(body):
            self._with_bot.add(module)
        if module.rpartition(".")[2] not in self._imported:
            yield from self._as_a_file(statements, module)

    def _as_a_file(self, statements: list[Statement], module: str) -> list[Statement]:
        """Return the statements of a file that has the bot, and put those of another one first."""
        if module in self._with_bot:
            return statements
        self._first += statements
        return []

    def _running_as_main(self, statements: list[Statement]) -> Iterator[Statement]:
        for statement in statements:
            magic = magic_in(statement.node)
            command = magic and _RUNS.match(f"{magic.name} {magic.line}")
            name = PurePosixPath(command[1] or command[2]).as_posix() if command else ""
            path = self.path.parent / name
            module = name.removesuffix(".py").replace("/", ".")
            if not name or path in self._running:
                if statement.has_guard:
                    _as_main(statement.node)
                yield statement
                continue
            self._running.add(path)  # Each file runs once, so that the work stays bounded.
            if name.endswith(".ipynb") and self._holds(path):
                yield from self._of_notebook(path, typed_cells(path), statement.cell)
                continue
            script = [
                copy.deepcopy(one) if one.has_guard else one
                for one in self.module(module, statement.cell)
            ]
            script = list(self._running_as_main(script or [statement]))
            yield from self._as_a_file(script, module) if magic and magic.name == "!" else script

    def _holds(self, path: Path) -> bool:
        return ".." not in path.parts[len(self.path.parent.parts) :] and (
            path.is_relative_to(self.path.parent) and os.path.isfile(path)
        )

    def module(self, name: str, cell: int = 0) -> list[Statement]:
        """Return the statements of one of the author's modules, and none for any other."""
        if name in self.written:
            return self.written[name]
        stem = name.replace(".", "/")
        paths = (self.path.parent / f"{stem}{ending}" for ending in (".py", "/__init__.py"))
        for path in filter(self._holds, paths):
            with contextlib.suppress(InputError):
                return self._parsed(read_text(path, MOST_MEGABYTES_OF_CODE), str(path), cell)
        return []

    def files_handed_in(self) -> set[str]:
        """Return the names of the files in the notebook's folder and below it."""
        return {name for _, _, names in os.walk(self.path.parent) for name in names}
