"""A field that bots may join, or be replaced in, while its games are played and watched.

Such a tournament may have too few bots for a table, and its config may name bots that are yet to
come. Each set of versions gets dice of its own, since the replays of earlier versions show theirs.
"""

from collections.abc import Iterable, Sequence
from typing import Protocol

from arena.entries.catalog import Catalog
from arena.entries.found import FoundBot
from arena.entries.roster import Person


class Arrivals(Protocol):
    """Arrivals are the bots that have joined an open field, besides those that its config lists."""

    def add(self, catalog: Catalog, roster: Sequence[Person]) -> None:
        """Add the bots to the catalog, which has this roster."""

    def precedences_in(self, field: Iterable[FoundBot]) -> dict[str, int]:
        """Return a number for each of them in the field, which grows when it is sent again."""
