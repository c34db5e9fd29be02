"""A Mishap is an error together with all that advice on it may need to know."""

import ast
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from arena.submissions.mistakes.listing import Listing, listing_of

N = TypeVar("N", bound=ast.expr)


class Mishap(NamedTuple):
    """A Mishap is an error at the last line of its author's code that was running."""

    error: BaseException
    words: str
    file: str
    line: int
    variables: Mapping[str, object]
    """These are the local variables at that line."""
    packages: frozenset[str]
    """The traceback leads through these top-level modules and packages."""
    root: Path | None
    view: object
    """This is the view that the bot was asked about, or the Encoding of an array bot's rows."""

    @property
    def listing(self) -> Listing:
        return listing_of(self.file)

    def nodes(self, kind: type[N]) -> Iterator[N]:
        """Yield the expressions of one kind in the statement that failed."""
        return (node for node in self.listing.nodes_at(self.line) if isinstance(node, kind))
