"""This module decides which bots are withdrawn.

Games are counted in schedule order, whatever order they finish in. So the decision is the same with
any workers, and after any interruption.
"""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from arena.faults import Fault

FAULTS, SHARE = 10, 0.01
"""A bot is withdrawn once its fatal faults reach FAULTS and exceed SHARE of its games."""


class Strike(NamedTuple):
    """A Strike is a fatal fault of a bot in the game that has this number."""

    number: int
    bot: int
    fault: Fault


class Withdrawal(NamedTuple):
    faults: int
    reason: str
    first: Fault | None = None


@dataclass(slots=True)
class TableSlice:
    """A TableSlice is a stretch of consecutive games at one table.

    Thousands may be open at once, so each game takes one bit.
    """

    bots: tuple[int, ...]
    numbers: range
    fatal: list[Strike] = field(default_factory=list)
    _played: int = 0

    def tick_off(self, numbers: Iterable[int]) -> None:
        start = self.numbers.start
        self._played |= sum({1 << (number - start) for number in numbers})

    def tick_off_all(self) -> None:
        self._played = (1 << len(self.numbers)) - 1

    @property
    def first_missing(self) -> int:
        return self.numbers.start + (~self._played & (self._played + 1)).bit_length() - 1

    @property
    def is_complete(self) -> bool:
        return self._played.bit_count() == len(self.numbers)

    def missing(self) -> Sequence[int]:
        if not self._played:
            return self.numbers
        if self.is_complete:
            return ()
        return [number for at, number in enumerate(self.numbers) if not self._played >> at & 1]


def are_too_many(faults: int, games: int) -> bool:
    return faults >= FAULTS and faults > SHARE * games


class Withdrawals:
    def __init__(self) -> None:
        self.withdrawn: dict[int, Withdrawal] = {}
        self._open: deque[TableSlice] = deque()
        self._counted = 0
        """This many games of the earliest open slice have been counted."""
        self._games: Counter[int] = Counter()
        self._faults: Counter[int] = Counter()
        self._first: dict[int, Fault] = {}

    @property
    def is_waiting(self) -> bool:
        return bool(self._open)

    def append(self, part: TableSlice) -> None:
        self._open.append(part)
        self.advance()

    def advance(self) -> None:
        """Count every game up to the first that is still to be played."""
        while self._open:
            part = self._open[0]
            played_until = part.first_missing
            uncounted = range(part.numbers.start + self._counted, played_until)
            strikes = [strike for strike in part.fatal if strike.number in uncounted]
            strikes.sort(key=lambda strike: (strike.number, strike.bot))
            for number, of_game in groupby(strikes, lambda strike: strike.number):
                if self._counts(part):
                    self._count_games(part, number + 1)
                    for strike in of_game:
                        self._count_fault(strike)
            if self._counts(part):
                self._count_games(part, played_until)
                if not part.is_complete:
                    return
            self._open.popleft()
            self._counted = 0

    def _counts(self, part: TableSlice) -> bool:
        return self.withdrawn.keys().isdisjoint(part.bots)

    def _count_games(self, part: TableSlice, until: int) -> None:
        for bot in part.bots:
            self._games[bot] += until - part.numbers.start - self._counted
        self._counted = until - part.numbers.start

    def _count_fault(self, strike: Strike) -> None:
        _, bot, fault = strike
        first = self._first.setdefault(bot, fault)
        self._faults[bot] += 1
        faults, games = self._faults[bot], self._games[bot]
        if are_too_many(faults, games):
            reason = f"withdrawn after {faults} faults in {games:,} games."
            self.withdrawn[bot] = Withdrawal(faults, f"{reason} The first: {first.message}", first)
