"""Effects say what running a statement or a function may do."""

import ast
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.submissions.notebooks.references import Referent

LAMBDA = "<lambda>"


class Call(NamedTuple):
    name: str
    receiver: set[Referent] | None
    """This is the object whose method is called. It is None for a plain function."""
    arguments: dict[int | str, set[Referent]]
    is_statement: bool
    """This says that the result is not used, so that the call is made for what it does."""


@dataclass(eq=False)
class Effects:
    """Effects are what a top-level statement or a function's body does, apart from its calls."""

    name: str = ""
    parameters: list[str] = field(default_factory=list)
    packed: set[str] = field(default_factory=set)
    """These parameters take any number of arguments."""
    takes_self: bool = False
    defers: bool = False
    """The function returns code that runs later, as a generator or an inner function does."""
    reads: set[str] = field(default_factory=set)
    touches: set[str] = field(default_factory=set)
    """These names must exist, but are only written to, as a log is."""
    binds: set[str] = field(default_factory=set)
    """These are global names."""
    replaces: set[str] = field(default_factory=set)
    """These names are bound whichever way the statement goes."""
    local: set[str] = field(default_factory=set)
    changes: set[Referent] = field(default_factory=set)
    doubtful: set[Referent] = field(default_factory=set)
    """These changes do not count in a game, where they most likely fill a cache or add a score."""
    changed_by_inner: set[str] = field(default_factory=set)
    updates: set[str] = field(default_factory=set)
    """A function applies `+=` or the like to these global names."""
    aliases: dict[str, set[Referent]] = field(default_factory=lambda: defaultdict(set))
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

    def is_private(self, name: str) -> bool:
        """Return whether a name here never stands for the object that it had before this code."""
        is_new = not self.name and name in self.binds
        return name in self.local or (
            is_new and name not in self.reads and name not in self.touches
        )

    @property
    def mentioned(self) -> set[str]:
        return self.reads | self.attributes

    def take_in(self, inner: "Effects") -> None:
        """Count what an inner function does as done by the code around it."""
        self.reads |= inner.reads
        self.touches |= inner.touches
        self.attributes |= inner.attributes
        self.file_names |= inner.file_names
        self.changes |= inner.changes | set(map(Referent, inner.binds))
        self.changed_by_inner |= {name for name, _ in inner.changes} - inner.local
        self.doubtful |= inner.doubtful
        self.updates |= inner.updates
        self.calls += inner.calls
        self.loops |= inner.loops
        self.saves |= inner.saves
        self.loads |= inner.loads
        for name, references in inner.aliases.items():
            self.aliases[name] |= references

    def move_into(self, module: str) -> None:
        """Make a function's global names those of a module, which are written `module:name`."""
        names = (self.reads | self.touches | self.binds | self.updates) - self.local
        for name in names:
            self.aliases[name].add(Referent(f"{module}:{name}"))
        self.changes |= set(map(Referent, self.binds))
        self.attributes |= self.reads
        self.reads = {f"{module}:{name}" for name in self.reads}
        self.local |= names
        self.binds, self.touches = set(), set()
