"""A round is the games that can be planned only when earlier ones are known."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from arena.execution.batch import Table
from arena.execution.scheduler import Scheduler
from arena.store.records import Tournament
from arena.tournament.storing import Round, StoredTables

Retry = Literal["all", "changed", "none"]
"""Retry says which games with faults are played again.

"changed" means those of bots whose limits have changed, and those of withdrawn bots that were sent
to an open field again.
"""


class GameCounts(NamedTuple):
    """GameCounts tell how far some rounds have come."""

    played: int
    """This many games have been played since the rounds were resumed."""
    expected: float
    """This is what `played` is likely to be when the present round ends."""
    planned: int
    """The rounds so far have this many games, whether they are stored or not."""
    to_play: int
    """The present round lacked this many games when it began."""
    in_later_rounds: int
    """The rounds after the present one have at most this many games."""


class Rounds(ABC):
    """Rounds are a part of a run that plans each round from the games of those before it.

    A round may depend on nothing but the plan and those games. Then a seed means the same rounds
    with any workers, and an interrupted run finds its place again from the store.
    """

    name: str
    """This names the rounds in a count of games."""

    @abstractmethod
    def resume(self, retry: Retry) -> None:
        """Take up the games that the store has. This is called once, before any are played."""

    @property
    @abstractmethod
    def schedulers(self) -> Sequence[Scheduler]:
        """These schedulers want the games that the present round lacks."""

    @property
    @abstractmethod
    def must_advance(self) -> bool:
        """This is true if the present round has all its games, and another may follow."""

    @abstractmethod
    def advance(self) -> None:
        """Begin the next round, or note that there is none."""

    @property
    @abstractmethod
    def counts(self) -> GameCounts: ...

    @abstractmethod
    def describe_in(self, tournaments: dict[str, Tournament]) -> None:
        """Put what is known so far into the run's tournaments, which are given by name."""


class DerivedRounds(Rounds):
    """DerivedRounds work out each round from the store, once other rounds are over."""

    def __init__(self, tables: StoredTables, most_games: int) -> None:
        self._tables, self._most_games = tables, most_games
        self._retry: Retry = "none"
        self._round: Round | None = None
        self._played_before = self._planned = 0
        self.is_over = False

    @property
    @abstractmethod
    def can_begin(self) -> bool:
        """This is true once the rounds that these depend on are over."""

    @abstractmethod
    def next_games(self) -> Mapping[Table, range]:
        """Take in the games so far, and return those of the next round, or none at the end."""

    def table(self, position: int, members: Iterable[int]) -> Table:
        """Return the table of these bots of the plan, and make its stored games count."""
        tables = self._tables
        bots = tuple(tables.ids[member] for member in sorted(members))
        if tables.writer.place_if_outside(position, bots) and self._retry != "none":
            tables.writer.reopen_faults(self._retry == "all", bots)
        return tables.table(position, bots)

    def resume(self, retry: Retry) -> None:
        self._retry = retry

    @property
    def schedulers(self) -> Sequence[Scheduler]:
        return [self._round] if self._round and not self._round.finished else []

    @property
    def must_advance(self) -> bool:
        return not self.is_over and (self._round.is_complete if self._round else self.can_begin)

    def advance(self) -> None:
        self._played_before += self._round.played if self._round else 0
        games = self.next_games()
        self._round, self.is_over = Round(self._tables, games), not games
        self._planned += sum(map(len, games.values()))

    @property
    def counts(self) -> GameCounts:
        played, to_play = (self._round.played, self._round.to_play) if self._round else (0, 0)
        later = 0 if self.is_over else max(0, self._most_games - self._planned)
        before = self._played_before
        return GameCounts(before + played, before + to_play, self._planned, to_play, later)
