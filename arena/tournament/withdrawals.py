"""Deciding which bots are withdrawn.

Games are counted in schedule order, whatever order they finish in. So the decision is the same
with any workers, and after any interruption.
"""

from collections import Counter, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.faults import Fault

FAULTS, SHARE = 10, 0.01
"""So many fatal faults withdraw a bot, once they are also over this share of its games."""


class Strike(NamedTuple):
    """A fatal fault."""

    number: int
    """The game's."""
    bot: int
    fault: Fault


class Withdrawal(NamedTuple):
    faults: int
    reason: str
    first: Fault | None = None


@dataclass
class Span:
    """Consecutive games of one table."""

    bots: tuple[int, ...]
    numbers: range
    missing: set[int]
    fatal: list[Strike] = field(default_factory=list)


class Withdrawals:
    def __init__(self) -> None:
        self.withdrawn: dict[int, Withdrawal] = {}
        self._open: deque[Span] = deque()
        self._games: Counter[int] = Counter()
        self._faults: Counter[int] = Counter()
        self._first: dict[int, Fault] = {}

    @property
    def is_waiting(self) -> bool:
        return bool(self._open)

    def append(self, span: Span) -> None:
        self._open.append(span)
        self.advance()

    def advance(self) -> None:
        """Count every game up to the first that is still to be played."""
        while self._open:
            span = self._open[0]
            known = min(span.missing, default=span.numbers.stop)
            span.fatal.sort(key=lambda strike: (strike.number, strike.bot))
            while span.fatal and span.fatal[0].number < known and self._counts(span):
                number = span.fatal[0].number
                self._count_games(span, number + 1)
                while span.fatal and span.fatal[0].number == number:
                    self._count_fault(span.fatal.pop(0))
            if self._counts(span):
                self._count_games(span, known)
                if span.missing:
                    return
            self._open.popleft()

    def _counts(self, span: Span) -> bool:
        return self.withdrawn.keys().isdisjoint(span.bots)

    def _count_games(self, span: Span, until: int) -> None:
        for bot in span.bots:
            self._games[bot] += until - span.numbers.start
        span.numbers = range(until, span.numbers.stop)

    def _count_fault(self, strike: Strike) -> None:
        _, bot, fault = strike
        first = self._first.setdefault(bot, fault)
        self._faults[bot] += 1
        faults, games = self._faults[bot], self._games[bot]
        if faults >= FAULTS and faults > SHARE * games:
            reason = f"withdrawn after {faults} faults in {games:,} games."
            self.withdrawn[bot] = Withdrawal(faults, f"{reason} The first: {first.message}", first)
