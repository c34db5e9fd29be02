"""This module words changes to an author's code so that each can be pasted as it is.

An edit is a line that says where the code goes, an empty line, and the code.
"""

import ast
import contextlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from arena.submissions import notebooks
from arena.submissions.blame import portable
from arena.submissions.errors import LoadError
from arena.text import decode

_MAGIC = re.compile(r"^[%!].*", re.M)
_REPLACED_BASE = re.compile(r"object|(arena\.)?(Array)?Bot")


class Edit(NamedTuple):
    line: float
    """This is the place of the edit in its file, by which several edits are put in order."""
    instruction: str
    code: str


Flaw = tuple[str, list[Edit]]
"""A Flaw is a sentence that gives a cause, and the edits that remove it."""


class Definition(NamedTuple):
    """A Definition is a class or a function as its author wrote it."""

    node: ast.ClassDef | ast.FunctionDef
    file: str
    """Messages call the file, or the notebook's cell, by this name."""
    lines: list[str]

    @property
    def indent(self) -> str:
        return self.lines[self.node.lineno - 1][: self.node.col_offset]

    @property
    def methods(self) -> dict[str, "Definition"]:
        functions = (node for node in self.node.body if isinstance(node, ast.FunctionDef))
        return {node.name: self._replace(node=node) for node in functions}

    @property
    def parameters(self) -> list[str]:
        """These are the parameters that a call of the function has to give."""
        if isinstance(self.node, ast.ClassDef):
            return []
        names = [argument.arg for argument in (*self.node.args.posonlyargs, *self.node.args.args)]
        return names[: len(names) - len(self.node.args.defaults)]

    @property
    def _body_indent(self) -> str:
        first = self.node.body[0]
        before = self.lines[first.lineno - 1][: first.col_offset]
        return before if before.isspace() else f"{self.indent}    "

    def _header(self) -> tuple[int, str]:
        """Return the last line of the header, and any code that follows the header on that line."""
        first = self.node.body[0]
        line = self.lines[first.lineno - 1].encode()
        if line[: first.col_offset].strip():
            return first.lineno, line[first.col_offset :].decode()
        last = _first_line(first) - 1
        while self.lines[last - 1].strip()[:1] in ("", "#"):
            last -= 1
        return last, ""

    def _replacing(self, first: int, last: int, code: Iterable[str]) -> Edit:
        lines = f"line {first}" if first == last else f"lines {first} to {last}"
        return Edit(first, f"Replace {lines} of {self.file} with:", "\n".join(code))

    def replaced_by(self, code: str) -> Edit:
        return self._replacing(_first_line(self.node), self.node.end_lineno or 0, [code])

    def with_header(self, header: str) -> Edit:
        last, rest = self._header()
        body = [self._body_indent + rest] if rest else []
        return self._replacing(self.node.lineno, last, [self.indent + header, *body])

    def with_kind_and_header(self, kind: list[str], header: str) -> Edit:
        """Return the edit that gives a method this header, and the decorators of its `kind`."""
        others = [f"@{ast.unparse(node)}" for node in self.node.decorator_list]
        others = [line for line in others if line not in ("@classmethod", "@staticmethod")]
        above = [self.indent + line for line in (*kind, *others)]
        code = self.with_header(header).code
        return self._replacing(_first_line(self.node), self._header()[0], [*above, code])

    def with_base(self, base: str) -> list[Edit]:
        """Return the edits that make a class inherit from this one of Arena's two base classes."""
        assert isinstance(self.node, ast.ClassDef)
        bases = [ast.unparse(node) for node in self.node.bases]
        bases = [name for name in bases if not _REPLACED_BASE.fullmatch(name)]
        bases += [f"arena.{base}", *map(ast.unparse, self.node.keywords)]
        header = self.with_header(f"class {self.node.name}({', '.join(bases)}):")
        before = self.lines[: self.node.lineno]
        return [header] if "import arena" in before else [header, self.above("import arena")]

    def with_statement(self, statement: ast.stmt, code: str) -> Edit:
        """Return the edit that replaces a statement of the body."""
        last = statement.end_lineno or 0
        return self._replacing(statement.lineno, last, [self._body_indent + code])

    def below_header(self, code: str) -> Edit:
        """Return the edit that makes the code the start of the body, after any docstring."""
        has_docstring = ast.get_docstring(self.node) is not None
        line = (has_docstring and self.node.body[0].end_lineno) or self._header()[0]
        lines = [self._body_indent + text for text in code.split("\n")]
        return Edit(line + 0.5, f"Add this after line {line} of {self.file}:", "\n".join(lines))

    def above(self, code: str) -> Edit:
        line = _first_line(self.node)
        return Edit(line - 0.5, f"Add this before line {line} of {self.file}:", self.indent + code)


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _texts(path: Path) -> Iterator[tuple[str, str]]:
    with contextlib.suppress(OSError, LoadError):
        if path.suffix.lower() == ".ipynb":
            for number, code in notebooks.code_cells(path).items():
                yield f"[cell {number}]", code
        else:
            yield "", decode(path.read_bytes()) or ""


def definitions(path: Path, root: Path | None) -> dict[str, Definition]:
    """Return the last top-level definition of each name in a file of the submission `root`."""
    found = {}
    for cell, text in _texts(path):
        with contextlib.suppress(SyntaxError, ValueError, RecursionError):
            file, lines = portable(str(path), root) + cell, text.split("\n")
            for node in ast.parse(_MAGIC.sub("", text) if cell else text).body:
                if isinstance(node, ast.ClassDef | ast.FunctionDef):
                    found[node.name] = Definition(node, file, lines)
    return found


def at_the_end(file: str, code: str) -> Edit:
    place = "as a new last cell of" if file.lower().endswith(".ipynb") else "at the end of"
    return Edit(float("inf"), f"Add this {place} {file}:", code)


def as_advice(edits: Iterable[Edit]) -> str:
    """Return the edits from the bottom up, so that none moves the lines that a later one names."""
    ordered = sorted(edits, key=lambda edit: -edit.line)
    return "\n\n".join(f"{edit.instruction}\n\n{edit.code}" for edit in ordered)
