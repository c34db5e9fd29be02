"""Deciding between two bots with an interval that is valid whenever one stops.

The interval is the asymptotic confidence sequence of Waudby-Smith, Arbour, Sinha, Kennedy and
Ramdas, which asks for a finite variance and not for results within 0 and 1.
"""

from math import log, log10, sqrt
from typing import Literal

Verdict = Literal["better", "worse", "same", "undecided"]
ERROR = 0.05
LOOK_EVERY = 16
"""Deals between looks."""
_TIGHTEST_AT = 800
_MIXING = (-2 * log(ERROR) + log(1 - 2 * log(ERROR))) / _TIGHTEST_AT
_PRIOR_SQUARES = 0.5
"""As if two deals had been won or lost outright: a run of equal results is not certainty."""


def elo_of(share: float) -> float:
    """The lead that gives this share of the points, held within 1200 either way."""
    share = min(max(share, 1 / 1001), 1000 / 1001)
    return 400 * log10(share / (1 - share))


class Sequence:
    """A bot's share of the points in each deal, in the order of the schedule."""

    def __init__(self) -> None:
        self.deals = 0
        self._mean = self._squares = 0.0

    def add(self, share: float) -> None:
        self.deals += 1
        gap = share - self._mean
        self._mean += gap / self.deals
        self._squares += gap * (share - self._mean)

    def interval(self) -> tuple[float, float, float]:
        """The lead in Elo, with its low and high bound."""
        n = self.deals
        if not n:
            return 0.0, elo_of(0), elo_of(1)
        spread = n * _MIXING + 1
        width = sqrt(2 * spread / (n * n * _MIXING) * log(sqrt(spread) / ERROR))
        reach = sqrt((self._squares + _PRIOR_SQUARES) / n) * width
        centre = min(max(self._mean, 0.0), 1.0)
        return elo_of(centre), elo_of(centre - reach), elo_of(centre + reach)

    def verdict(self, margin: float) -> Verdict:
        _, low, high = self.interval()
        if -margin <= low and high <= margin:
            return "same"
        return "better" if low > 0 else "worse" if high < 0 else "undecided"
