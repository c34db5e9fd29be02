"""This module decides which bots are withdrawn.

Games are counted in schedule order, whatever order they finish in. So the decision is the same with
any workers, and after any interruption.
"""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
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
    counted: int = 0
    """This many of the slice's games, from the first on, have been counted toward withdrawals."""
    _played: int = 0

    def tick_off(self, number: int) -> None:
        self._played |= 1 << (number - self.numbers.start)

    def lacks(self, number: int) -> bool:
        return number in self.numbers and not self._played >> (number - self.numbers.start) & 1

    @property
    def first_missing(self) -> int:
        return self.numbers.start + (~self._played & (self._played + 1)).bit_length() - 1

    @property
    def is_complete(self) -> bool:
        return self._played.bit_count() == len(self.numbers)

    def missing(self) -> Sequence[int]:
        if not self._played:
            return self.numbers
        return [number for at, number in enumerate(self.numbers) if not self._played >> at & 1]


def are_too_many(faults: int, games: int) -> bool:
    return faults >= FAULTS and faults > SHARE * games


class Withdrawals:
    def __init__(self) -> None:
        self.withdrawn: dict[int, Withdrawal] = {}
        self._open: deque[TableSlice] = deque()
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
            part.fatal.sort(key=lambda strike: (strike.number, strike.bot))
            while part.fatal and part.fatal[0].number < played_until and self._counts(part):
                number = part.fatal[0].number
                self._count_games(part, number + 1)
                while part.fatal and part.fatal[0].number == number:
                    self._count_fault(part.fatal.pop(0))
            if self._counts(part):
                self._count_games(part, played_until)
                if not part.is_complete:
                    return
            self._open.popleft()

    def _counts(self, part: TableSlice) -> bool:
        return self.withdrawn.keys().isdisjoint(part.bots)

    def _count_games(self, part: TableSlice, until: int) -> None:
        for bot in part.bots:
            self._games[bot] += until - part.numbers.start - part.counted
        part.counted = until - part.numbers.start

    def _count_fault(self, strike: Strike) -> None:
        _, bot, fault = strike
        first = self._first.setdefault(bot, fault)
        self._faults[bot] += 1
        faults, games = self._faults[bot], self._games[bot]
        if are_too_many(faults, games):
            reason = f"withdrawn after {faults} faults in {games:,} games."
            self.withdrawn[bot] = Withdrawal(faults, f"{reason} The first: {first.message}", first)
