"""This module defines whom a note on copies is about, and the figure that it gives."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from arena.store.games import StoredGame
from arena.submissions.likeness import CodeTraits


class Suspect(NamedTuple):
    """A Suspect is an entrant's bot in one tournament, whether or not anything is found."""

    name: str
    entrant: int
    bot: str
    code: CodeTraits
    games: Callable[[], Iterable[StoredGame]]


class Agreement(NamedTuple):
    """An Agreement counts the decisions that were compared, and those that were the same."""

    same: int = 0
    compared: int = 0

    @property
    def share(self) -> float:
        return self.same / max(1, self.compared)

    def __str__(self) -> str:
        return f"{100 * self.same // max(1, self.compared)}% of {self.compared:,} decisions"
