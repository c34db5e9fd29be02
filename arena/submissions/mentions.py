"""This module reads from Python code, without running it, which modules and paths it names."""

import ast
import functools
import itertools
import posixpath
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

GAP = "\0"
"""In a mention, this stands for a part that is known only when the code runs."""
_MOST_PARSED, _LONGEST_LINE, _LONGEST_PATH = 500_000, 2000, 300
_MOST_VALUES, _DEEPEST = 64, 40
_MAGIC = re.compile(r"^([ \t]*)(?:%%?time[ \t]+|[%!][%a-zA-Z].*)", re.M)
_USES_FILES = re.compile(r"[%!](unzip|tar|cp|mv) ")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%(?:\(\w*\))?[-0-9.]*[sdifr]")
_TELLING_LINE = re.compile(r"""import|__file__|open|load|Path|join|\.[a-zA-Z]\w*["']""")
_FILE_NAME = re.compile(r"[/\\]|.\.\w+$")
_JOINS = {"join", "joinpath", "Path", "PurePath"}
_KEEPS = {"str", "fspath", "resolve", "absolute", "abspath", "realpath", "normpath", "as_posix"}
_GLOBS = {"glob", "iglob", "rglob"}
_LISTS = {"listdir", "scandir", "iterdir", "walk"}
_READS = re.compile(r"open|load|read|from_?(file|pretrained)|connect", re.I)
_OPENS_NOTHING = {"mkdir", "makedirs", "isdir", "is_dir", "exists", "print"}


class Mention(NamedTuple):
    """A Mention is text that may be a relative path. It begins with "./" if it starts at the
    submission's top, as a path does that is built from `__file__`.
    """

    text: str
    is_path: bool = False
    """This is true if the code uses the text as a path, so it may mean a folder."""
    is_glob: bool = False


class Import(NamedTuple):
    module: str
    level: int
    """This is the number of dots before a relative import."""


class Mentioned(NamedTuple):
    """These are the imports and the paths of each file, and all the strings in the files."""

    imports: list[tuple[str, Import]]
    paths: list[tuple[str, Mention]]
    strings: frozenset[str]


def _parsed(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code) if len(code) <= _MOST_PARSED else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _tree(code: str) -> ast.Module:
    """Return the code's tree or, if it is broken or huge, that of the lines that stand alone."""
    if tree := _parsed(code) or _parsed(code := _MAGIC.sub(_without_magic, code)):
        return tree
    lines = (line.strip() for line in code.splitlines() if len(line) < _LONGEST_LINE)
    telling = itertools.islice(filter(_TELLING_LINE.search, lines), 5000)
    trees = (_parsed(f"{line} pass" if line.endswith(":") else line) for line in telling)
    return ast.Module([node for tree in trees if tree for node in tree.body], [])


def _without_magic(match: re.Match[str]) -> str:
    """Return Python in place of a magic. A command such as `!unzip` still names its files."""
    if _USES_FILES.match(command := match[0].strip()):
        return match[1] + repr([word.strip("\"'") for word in command.split()[1:]])
    return match[1] if command.endswith("%time") else f"{match[1]}pass"


def _last_name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def _imports(node: ast.AST) -> Iterator[Import]:
    match node:
        case ast.Import(names):
            yield from (Import(alias.name, 0) for alias in names)
        case ast.ImportFrom(module, names, level):
            yield from (Import(f"{module or ''}.{alias.name}".strip("."), level) for alias in names)
        case ast.Call(function, [ast.Constant(str(module)), *_]):
            if _last_name(function) in ("import_module", "__import__"):
                yield Import(module.lstrip("."), len(module) - len(module.lstrip(".")))


def _combined(parts: Iterable[list[Mention]], separator: str) -> list[Mention]:
    """Return the texts that come of joining one value of each part."""
    return [
        Mention(
            separator.join(part.text for part in choice)[: _LONGEST_PATH + 1],
            bool(separator) or any(part.is_path for part in choice),
        )
        for choice in itertools.islice(itertools.product(*parts), _MOST_VALUES)
    ]


def _paths(values: list[Mention], ending: str = "") -> list[Mention]:
    return [Mention(value.text + ending, True) for value in values]


_UNKNOWN = [Mention(GAP)]


class _Evaluator:
    """An _Evaluator works out the texts that an expression may give.

    It ignores scopes, so a name stands for all that any of the files assigns to it.
    """

    def __init__(self, nodes: Iterable[tuple[str, ast.AST]]) -> None:
        self.assigned: dict[str, list[tuple[str, ast.expr]]] = {}
        self.parts: set[ast.AST] = set()
        """These expressions are only a part of a longer path."""
        self._known: dict[ast.AST, list[Mention]] = {}
        self._depth = 0
        for file, node in nodes:
            match node:
                case ast.Assign([target, *_], value) | ast.AnnAssign(
                    target, _, ast.expr() as value
                ):
                    self.assigned.setdefault(_last_name(target), []).append((file, value))
                case ast.arguments(args=arguments, defaults=defaults):
                    for argument, value in zip(arguments[::-1], defaults[::-1], strict=False):
                        self.assigned.setdefault(argument.arg, []).append((file, value))
                        # A caller may give it another value.
                        self.assigned[argument.arg].append((file, ast.Constant(None)))
        self.assigned.pop("", None)

    def values(self, file: str, node: ast.AST) -> list[Mention]:
        if node not in self._known and self._depth < _DEEPEST:
            self._known[node] = _UNKNOWN  # A name may be assigned from itself.
            self._depth += 1
            self._known[node] = list(dict.fromkeys(self._evaluate(file, node)))[:_MOST_VALUES]
            self._depth -= 1
        return self._known.get(node) or _UNKNOWN

    def _evaluate(self, file: str, node: ast.AST) -> list[Mention]:
        def part(inner: ast.AST) -> list[Mention]:
            self.parts.add(inner)
            return self.values(file, inner)

        match node:
            case ast.Constant(str(text)) if len(text) <= _LONGEST_PATH:
                return [Mention(text)]
            case ast.Name("__file__"):
                return [Mention(f"./{file}", True)]
            case ast.Attribute(_, "sep"):
                return [Mention("/")]
            case ast.Attribute(ast.Name("os" | "sys"), "path"):
                return _UNKNOWN
            case ast.Attribute(inner, "parent"):
                return _paths(part(inner), "/..")
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(int(up))) if up < 9:
                return _paths(part(inner), "/.." * (up + 1))
            case ast.Name() | ast.Attribute():
                given = self.assigned.get(_last_name(node), [])[:_MOST_VALUES]
                return [value for source in given for value in self.values(*source)]
            case ast.JoinedStr(pieces):
                return _combined(map(part, pieces), "")
            case ast.FormattedValue(inner, _, None):
                return part(inner)
            case ast.IfExp(_, first, second):
                return part(first) + part(second)
            case ast.BinOp(left, ast.Add() | ast.Div() as operator, right):
                separator = "/" if isinstance(operator, ast.Div) else ""
                return _combined([part(left), part(right)], separator)
            case ast.BinOp(form, ast.Mod()) | ast.Call(ast.Attribute(form, "format")):
                return [Mention(_PLACEHOLDER.sub(GAP, value.text)) for value in part(form)]
            case ast.Call(function, arguments):
                return _of_call(function, arguments, part)
        return []


def _of_call(
    function: ast.expr, arguments: list[ast.expr], part: Callable[[ast.AST], list[Mention]]
) -> list[Mention]:
    """Return the paths that a call of `os`, `glob` or `pathlib` gives. `part` evaluates a piece."""
    name, owner = _last_name(function), getattr(function, "value", function)
    first = arguments[0] if arguments else owner
    if name in ("cwd", "getcwd") or (name in _JOINS and not arguments):
        return [Mention(".", True)]
    if name in _JOINS and not isinstance(owner, ast.Constant):
        return _combined(map(part, [owner, *arguments] if name == "joinpath" else arguments), "/")
    if name in _KEEPS:
        return part(first)
    if name == "dirname":
        return _paths(part(first), "/..")
    if name == "with_name":
        return _combined([_paths(part(owner), "/.."), part(first)], "/")
    if name == "with_suffix":
        stems = [Mention(posixpath.splitext(path.text)[0], True) for path in part(owner)]
        return _combined([stems, part(first)], "")
    if name in _LISTS and (name != "walk" or _last_name(owner) == "os"):
        pieces = [part(first), [Mention("*")]]
    elif name in _GLOBS:
        start = [] if _last_name(owner) in _GLOBS else [part(owner)]
        pieces = [*start, *([[Mention("**")]] if name == "rglob" else []), part(first)]
    else:
        return []
    return [Mention(pattern.text, True, True) for pattern in _combined(pieces, "/")]


def _mentions(nodes: list[tuple[str, ast.AST]]) -> Iterator[tuple[str, Mention]]:
    evaluator = _Evaluator(nodes)
    expressions = [
        (file, node, evaluator.values(file, node))
        for file, node in nodes
        if isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store)
    ]
    read = {_last_name(node) for _, node, _ in expressions}
    # What is assigned to a name counts in the places where that name is read.
    passed_over = evaluator.parts | {
        value for name in read for _, value in evaluator.assigned.get(name, ())
    }
    opened: set[ast.AST] = set()
    tested: set[ast.AST] = set()
    for _, node in nodes:
        match node:
            case ast.Expr(ast.Constant() as docstring):
                passed_over.add(docstring)
            case ast.Call(function, arguments) if _last_name(function) in _OPENS_NOTHING:
                tested.update([getattr(function, "value", function), *arguments])
            case ast.Call(ast.Attribute(ast.Attribute(_, "path"), "append" | "insert"), arguments):
                opened.update(arguments)
            case ast.Call(function, arguments) if _READS.search(_last_name(function)):
                opened.update(arguments[:1])
    for file, node, values in expressions:
        for value in () if node in passed_over else values:
            is_path = value.is_path or node in opened
            if is_path or _FILE_NAME.search(value.text):
                yield file, value._replace(is_path=is_path and node not in tested)


@functools.lru_cache(maxsize=32)
def mentioned_in(sources: tuple[tuple[str, str], ...]) -> Mentioned:
    """Return what some files of one submission name, given each one's relative name and code."""
    nodes = [(file, node) for file, code in sources for node in ast.walk(_tree(code))]
    imports = {(file, imported) for file, node in nodes for imported in _imports(node)}
    paths = {pair for pair in _mentions(nodes) if len(pair[1].text) <= _LONGEST_PATH}
    constants = (node.value for _, node in nodes if isinstance(node, ast.Constant))
    strings = frozenset(value for value in constants if isinstance(value, str))
    return Mentioned(sorted(imports), sorted(paths), strings)


def as_regex(text: str) -> re.Pattern[str]:
    """Return a pattern for the file names that one part of a mention may mean, in any case.

    Each gap is a group.
    """
    first, *others = (re.escape(piece) for piece in re.split(f"{GAP}+", text))
    # Atomic groups keep a name with many gaps from taking exponential time.
    middle = "".join(f"(?>(.*?){piece})" for piece in others[:-1])
    return re.compile(first + middle + (f"(.*){others[-1]}" if others else ""), re.I)
