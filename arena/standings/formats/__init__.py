"""Output formats, each a module here whose name is its `--format`.

In every format, what strangers wrote stays text.
"""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from arena.standings.lines import Standings

Rows = Sequence[Mapping[str, Any]]
"""Records without nesting, all with the same keys."""
NAMES = tuple(module.name for module in iter_modules(__path__))


class Format(Protocol):
    """What such a module has."""

    def standings(self, standings: "Standings") -> str: ...

    def rows(self, rows: Rows) -> str: ...


def named(name: str) -> Format:
    return import_module(f"{__name__}.{name}")
