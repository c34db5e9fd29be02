"""Effects say what running a statement or a function may do."""

import ast
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.submissions.notebooks.references import Reference

LAMBDA = "<lambda>"


class Call(NamedTuple):
    name: str
    receiver: set[Reference] | None
    """This is the object whose method is called. It is None for a plain function."""
    arguments: dict[int | str, set[Reference]]
    is_statement: bool
    """This says that the result is not used, so that the call is made for what it does."""


@dataclass(eq=False)
class Effects:
    """Effects are what a top-level statement or a function's body does, apart from its calls."""

    name: str = ""
    parameters: list[str] = field(default_factory=list)
    reads: set[str] = field(default_factory=set)
    touches: set[str] = field(default_factory=set)
    """These names must exist, but are only written to, as a log is."""
    binds: set[str] = field(default_factory=set)
    """These are global names."""
    replaces: set[str] = field(default_factory=set)
    """These names are bound whichever way the statement goes."""
    local: set[str] = field(default_factory=set)
    changes: set[Reference] = field(default_factory=set)
    caches: set[Reference] = field(default_factory=set)
    """The function keeps its results in these, which makes it faster and no different."""
    aliases: dict[str, set[Reference]] = field(default_factory=lambda: defaultdict(set))
    attributes: set[str] = field(default_factory=set)
    calls: list[Call] = field(default_factory=list)
    file_names: set[str] = field(default_factory=set)
    saves: bool = False
    loads: bool = False
    loops: bool = False
    definitions: dict[str, list["Effects"]] = field(default_factory=dict)
    """This has the body of each function, and the methods of each class, that a statement defines.
    """
    classes: dict[str, set[str]] = field(default_factory=dict)
    """This has the names of the bases of each class that a statement defines."""
    imports: list[ast.Import | ast.ImportFrom] = field(default_factory=list)
    imported: set[str] = field(default_factory=set)

    @property
    def mentioned(self) -> set[str]:
        return self.reads | self.attributes

    def take_in(self, inner: "Effects") -> None:
        """Count what an inner function does as done by the code around it."""
        self.reads |= inner.reads
        self.touches |= inner.touches
        self.attributes |= inner.attributes
        self.file_names |= inner.file_names
        self.changes |= inner.changes | set(map(Reference, inner.binds))
        self.calls += inner.calls
        self.loops |= inner.loops
        self.saves |= inner.saves
        self.loads |= inner.loads
        for name, references in inner.aliases.items():
            self.aliases[name] |= references

    def move_into(self, module: str) -> None:
        """Make a function's global names those of a module, which are written `module:name`."""
        names = (self.reads | self.touches | self.binds) - self.local
        for name in names:
            self.aliases[name].add(Reference(f"{module}:{name}"))
        self.changes |= set(map(Reference, self.binds))
        self.attributes |= self.reads
        self.reads = {f"{module}:{name}" for name in self.reads}
        self.local |= names
        self.binds, self.touches = set(), set()


def file_key(name: str) -> str:
    """Return a file's name without its folder, or the ending that NumPy adds by itself."""
    return re.sub(r"(?s).*[/\\]|\.np[yz]$", "", name[-300:])


def effects_of_broken(text: str) -> Effects:
    """Return what a cell with a syntax error may have been meant to do."""
    text = re.sub(r"#.*", "", text)
    targets = re.findall(r"(?m)^[ \t]*+([\w, ]++)(?::[^=\n]*+)?[-+*/|]?=", text)
    targets += re.findall(r"(?m)^[ \t]*+(?:def|class|import|from \S+ import) (?:([\w, ]++))", text)
    effects = Effects(binds=set(re.findall(r"\w+", " ".join(targets))))
    effects.changes = set(map(Reference, re.findall(r"(?m)^[ \t]*+(\w++)(?:\[|\.\w)", text)))
    if called := re.findall(r"\b(\w++)\(", text):
        effects.reads, effects.attributes = set(re.findall(r"\w+", text)), set(called)
        given = set(map(Reference, effects.reads))
        effects.calls = [Call(name, None, {"**": given}, False) for name in set(called)]
    for name in re.findall(r"\bclass (\w++) ?\([\w.]*Bot\b", text):
        effects.classes[name] = {"Bot"}
    return effects
