"""Each module here is an output format, and its name is the value of `--format`.

Every format escapes names and messages, since strangers write them.
"""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from arena.standings.lines import Standings

Rows = Sequence[Mapping[str, Any]]
"""Rows are records without nested values, all with the same keys."""
NAMES = tuple(module.name for module in iter_modules(__path__))


class Format(Protocol):
    """A Format is a module that can print standings and rows."""

    def standings(self, standings: "Standings") -> str: ...

    def rows(self, rows: Rows) -> str: ...


def named(name: str) -> Format:
    return import_module(f"{__name__}.{name}")
