"""This module hashes code so that copies get equal hashes.

The hash ignores what copying would change: names, comments, layout and the order of the parts.
"""

import ast
import hashlib
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath

from arena.submissions import notebooks
from arena.submissions.entry_files import is_test
from arena.submissions.errors import LoadError
from arena.submissions.outline import CODE, outline

_PROGRAMS = (".js", ".mjs", ".ts", ".java", ".kt", ".c", ".h", ".cpp", ".rs", ".go", ".cs")
_TOKEN = re.compile(r"""//[^\n]*|/\*(?:.*?\*/|.*)|"(?:\\.|[^"\\\n])*"|[A-Za-z_$][\w$]*|\S""", re.S)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_GIVEN = {"move", "prepare", "game", "rng", "rules", "__init__"}
"""Arena fixes these names, so a copy cannot change them."""


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _is_idle(node: ast.AST) -> bool:
    """Return whether a node is a docstring or sets a bot's name. Neither affects play."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        is_name = isinstance(target, ast.Name) and target.id == "name"
        return is_name and isinstance(node.value, ast.Constant)
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


class _Anonymous(ast.NodeTransformer):
    """_Anonymous numbers the author's `defined` names in a statement, in the order of use."""

    def __init__(self, defined: set[str], imported: Mapping[str, str], modules: set[str]) -> None:
        self._defined, self._imported, self._modules = defined, imported, modules
        self._numbers: dict[str, str] = {}

    def _name(self, name: str) -> str:
        name = self._imported.get(name, name)
        if name in self._defined:
            return self._numbers.setdefault(name, f"_{len(self._numbers)}")
        return name

    def visit(self, node: ast.AST) -> ast.AST | None:
        if _is_idle(node) or isinstance(node, ast.Import | ast.ImportFrom):
            return None
        if isinstance(node, ast.AnnAssign) and node.value:
            node = ast.Assign([node.target], node.value)
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            base = node.value.id
            if base in self._modules:  # This makes `import x` equal `from x import y`.
                node = ast.Name(node.attr, node.ctx)
            elif base in ("self", "cls"):
                node.attr = self._name(f".{node.attr}").lstrip(".")
        if isinstance(node, ast.Name):
            node.id = self._name(node.id)
        elif isinstance(node, ast.arg):
            node.arg, node.annotation = self._name(node.arg), None
        elif isinstance(node, ast.keyword) and node.arg:
            node.arg = "_"
        elif isinstance(node, ast.Global | ast.Nonlocal):
            node.names = list(map(self._name, node.names))
        elif isinstance(node, _DEFINITIONS):
            node.name = node.name if node.name in _GIVEN else "_"
            vars(node)["returns"] = None
        return self.generic_visit(node)


def _python_parts(statements: list[ast.stmt]) -> Iterator[str]:
    defined: set[str] = set()
    imported: dict[str, str] = {}
    modules: set[str] = set()
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Import):
            modules.update(alias.asname or alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            imported |= {alias.asname: alias.name for alias in node.names if alias.asname}
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            defined.add(node.id)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            defined.add(node.attr)
        elif isinstance(node, ast.arg):
            defined.add(node.arg)
        elif isinstance(node, _DEFINITIONS):
            defined.add(node.name)
    defined |= {f".{name}" for name in defined - _GIVEN}
    for statement in statements:
        is_hook = isinstance(statement, ast.FunctionDef) and statement.name == "arena_bots"
        is_trial = isinstance(statement, ast.If) and "__main__" in ast.dump(statement.test)
        if not (is_hook or is_trial):
            anonymous = _Anonymous(defined, imported, modules).visit(statement)
            yield from [ast.dump(anonymous)] if anonymous else []


def _program_part(text: str) -> str:
    numbers: dict[str, int] = {}
    tokens = (token for token in _TOKEN.findall(text) if not token.startswith(("//", "/*")))
    return " ".join(
        f"_{numbers.setdefault(token, len(numbers))}" if token.isidentifier() else token
        for token in tokens
    )


def _signature(parts: Iterable[str]) -> str | None:
    hashes = sorted(map(_hash, parts))
    return _hash(" ".join(hashes)) if hashes else None


def of_text(code: str) -> str | None:
    return _signature(_python_parts(ast.parse(code).body))


def of_starter(files: Mapping[str, str]) -> str | None:
    """Return the hash of a folder with these texts, which are given by their files' names."""
    if "bot.py" in files:
        return of_text(files["bot.py"])
    return _signature(_program_part(files[name]) for name in files if name.endswith(_PROGRAMS))


def _files_used(root: Path, entry: Path) -> list[Path]:
    """Return a program's source files, or a Python bot's entry file and all that it imports."""
    paths = [
        path
        for path in sorted(root.rglob("*"))
        if path.is_file() and not is_test(PurePosixPath(path.relative_to(root).as_posix()))
    ]
    if entry.suffix.lower() not in CODE:
        return [path for path in paths if path.suffix.lower() in (".py", *_PROGRAMS)]
    used = [entry]
    for file in used:
        imports = outline(file).imports
        for path in paths:
            names = {path.stem, *path.relative_to(root).parts}
            if path.suffix == ".py" and path not in used and imports & names:
                used.append(path)
    return used


def of_bot(root: Path, entry: Path) -> str | None:
    """Return a hash that is equal for copies of a bot's code, or None if it cannot be read."""
    statements: list[ast.stmt] = []
    programs = []
    try:
        with warnings.catch_warnings(action="ignore"):
            for path in _files_used(root, entry):
                if path.suffix.lower() == ".ipynb":
                    statements += notebooks.needed_statements(path)
                elif path.suffix.lower() == ".py":
                    statements += ast.parse(outline(path).text).body
                else:
                    programs.append(_program_part(outline(path).text))
            return _signature([*_python_parts(statements), *programs])
    except (SyntaxError, ValueError, RecursionError, MemoryError, LoadError):
        return None
