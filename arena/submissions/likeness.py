"""This module cuts code into fragments that a copy keeps, however it is disguised.

A fragment is a few tokens in a row within one statement. It holds no comment, no name that the
author chose and no ordinary number, so renaming, reordering and added lines leave it as it was.
"""

import ast
import hashlib
import keyword
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.submissions import notebooks
from arena.submissions.entry_files import is_test
from arena.submissions.errors import LoadError
from arena.submissions.outline import CODE, outline

PROGRAMS = (
    *(".js", ".mjs", ".cjs", ".ts", ".java", ".kt", ".scala", ".c", ".h", ".cc", ".cpp", ".hpp"),
    *(".rs", ".go", ".cs", ".swift"),
)
_FRAGMENT_TOKENS, _MOST_TOKENS, _SMALLEST_DATA = 6, 100_000, 200
_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*(?:.*?\*/|.*)""", re.S)
_TOKEN = re.compile(r""""(?:\\.|[^"\\\n])*"|'[^'\n]*'|[^\W\d]\w*|\d[\d.]*|->|[=!<>]=|\S""")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}")
_FIXED_NAMES = frozenset(keyword.kwlist) | {
    *("abs", "all", "any", "enumerate", "len", "max", "min", "range", "set", "sorted", "sum"),
    *("case", "false", "new", "null", "self", "switch", "this", "true", "zip"),
}
_DECLARATIONS = frozenset(("const", "final", "let", "mut", "static", "var"))


class CodeTraits(NamedTuple):
    """CodeTraits are what is compared of a bot's files."""

    fragments: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    """These are the names that occur in the code, outside comments and imports."""
    numbers: frozenset[tuple[str, ...]] = frozenset()
    """These are the numbers of each statement, in their order."""
    data: frozenset[str] = frozenset()
    """These are the hashes of the other files that the code names, such as weights."""


def _is_idle(node: ast.AST) -> bool:
    """Return whether a statement has no bearing on how a bot plays."""
    match node:
        case ast.Import() | ast.ImportFrom() | ast.FunctionDef(name="arena_bots"):
            return True
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
            return True
        case ast.Assign([ast.Name("name" | "game")], ast.Constant()):
            return True
        case ast.If(ast.Compare(ast.Name("__name__"))):
            return True
    return False


class _Bare(ast.NodeTransformer):
    """_Bare removes annotations and idle statements."""

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.AnnAssign) and node.value:
            node = ast.Assign([node.target], node.value, lineno=0)
        if _is_idle(node):
            return ast.Pass()
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        return self.generic_visit(node)


def _python_statements(statements: Iterable[ast.stmt]) -> list[str]:
    return [line for node in statements for line in ast.unparse(_Bare().visit(node)).splitlines()]


def _statements(text: str, suffix: str) -> list[str]:
    if suffix == ".py":
        return _python_statements(ast.parse(text).body)
    return re.split(r"[;{}]", _COMMENT.sub(lambda found: found[1] or " ", text))


def _neutral(tokens: list[str]) -> Iterator[str]:
    """Yield the tokens, with "#" for a number, and with "$" before a name of the author's."""
    for at, token in enumerate(tokens):
        is_member = at > 1 and tokens[at - 1] in (".", "->")
        is_fixed = is_member and (tokens[at - 2] != "self" or token in ("rng", "rules"))
        if token[0].isdigit():
            yield "#"
        elif token.isidentifier() and not (is_fixed or token in _FIXED_NAMES):
            yield f"${token}"
        else:
            yield _PLACEHOLDER.sub("{}", token.replace('"', "'"))


def _fragments(tokens: list[str]) -> Iterator[str]:
    neutral = list(_neutral(tokens))
    for start in range(len(neutral) - _FRAGMENT_TOKENS + 1):
        numbers: dict[str, str] = {}
        yield " ".join(
            numbers.setdefault(token, f"${len(numbers)}") if token[0] == "$" else token
            for token in neutral[start : start + _FRAGMENT_TOKENS]
        )
    # A number with many digits was tuned or learnt, so it is a fragment by itself.
    yield from (t for t in tokens if t[0].isdigit() and len(t.replace(".", "").strip("0")) > 2)


def _traits(statements: Iterable[str]) -> CodeTraits:
    fragments: set[str] = set()
    words: set[str] = set()
    numbers: set[tuple[str, ...]] = set()
    room = _MOST_TOKENS
    for statement in statements:
        tokens = [token for token in _TOKEN.findall(statement) if token not in _DECLARATIONS][:room]
        fragments.update(_fragments(tokens))
        words.update(word for token in tokens if (word := token.strip("'\"")).isidentifier())
        numbers.add(tuple(token for token in tokens if token[0].isdigit()))
        if not (room := room - len(tokens)):
            break
    return CodeTraits(frozenset(fragments), frozenset(words), frozenset(numbers))


def of_texts(files: Mapping[str, str]) -> CodeTraits:
    """Return the traits of the source files among these texts, which are given by file name."""
    return _traits(
        statement
        for name, text in files.items()
        if (suffix := PurePosixPath(name).suffix) in (".py", *PROGRAMS)
        for statement in _statements(text, suffix)
    )


def _sources(root: Path, paths: list[Path], entry: Path) -> list[Path]:
    """Return a program's source files, or a Python bot's entry file and all that it imports."""
    if entry.suffix.lower() not in CODE:
        return [path for path in paths if path.suffix.lower() in (".py", *PROGRAMS)]
    used = [entry]
    for file in used:
        imports = outline(file).imports
        for path in paths:
            names = {path.stem, *path.relative_to(root).parts}
            if path.suffix == ".py" and path not in used and imports & names:
                used.append(path)
    return used


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def of_bot(root: Path, entry: Path) -> CodeTraits:
    """Return the traits of a bot's files. A file that cannot be parsed is left out."""
    paths = [
        path
        for path in sorted(root.rglob("*"))
        if path.is_file() and not is_test(PurePosixPath(path.relative_to(root).as_posix()))
    ]
    statements: list[str] = []
    for path in _sources(root, paths, entry):
        try:
            with warnings.catch_warnings(action="ignore"):
                if path.suffix.lower() == ".ipynb":
                    statements += _python_statements(notebooks.needed_statements(path))
                else:
                    statements += _statements(outline(path).text, path.suffix.lower())
        except (SyntaxError, ValueError, RecursionError, MemoryError, LoadError):
            continue
    names = set(re.findall(r"[\w.-]+", "\n".join(statements)))
    data = (
        _hash(path)
        for path in paths
        if path.name in names and path.suffix.lower() not in (*CODE, *PROGRAMS)
        if path.stat().st_size >= _SMALLEST_DATA
    )
    return _traits(statements)._replace(data=frozenset(data))
