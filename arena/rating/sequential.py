"""This module decides between two bots, with an interval that is valid whenever play stops.

A share of the points is ruled out only if two tests agree. The first is the asymptotic confidence
sequence of Waudby-Smith, Arbour, Sinha, Kennedy and Ramdas, which uses the variance seen so far. It
cannot allow for a rare disaster that has not happened yet. So the second test bets against the
share, in the manner of Waudby-Smith and Ramdas, and must multiply its stake twentyfold, although
any deal could be lost outright.
"""

from collections import defaultdict
from math import floor, log, log10, sqrt
from typing import Literal

import numpy as np

from arena.rating.elo import Z95
from arena.rating.units import ELO, POINTS

Verdict = Literal["better", "worse", "same", "undecided"]
Requirement = Literal["better", "not-worse"]

ERROR = 0.05
FIRST_LOOK = 16
"""This many deals are played before the first verdict."""
_NOMINAL_ERROR = 0.025
"""The asymptotic test is run at this error rate, since skewed results make it err more often."""
_TIGHTEST_AT = 300
_MIXING = (-2 * log(_NOMINAL_ERROR) + log(1 - 2 * log(_NOMINAL_ERROR))) / _TIGHTEST_AT
_PRIOR_SQUARES = 0.1
_UNSEEN_SQUARES = 0.9
"""This is added to the squares of a test of fixed length, to allow for unseen lost deals."""
_STAKES = 0.99 / 2.0 ** np.arange(10)
"""Each bettor would lose this share of their wealth on a deal that is lost outright."""
_WEALTH = np.array([0.5, *[0.5 / 9] * 9])
_STEPS = 256
"""A share is split between two neighbours on a grid of this many steps.

The split can only lower the bettors' gains.
"""


def elo_of(share: float) -> float:
    """Return the lead in Elo that gives this share of the points, held within ±1200."""
    share = min(max(share, 1 / 1001), 1000 / 1001)
    return 400 * log10(share / (1 - share))


def share_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


class ShareSequence:
    """A ShareSequence tests a bot's share of the points, deal by deal in the schedule's order.

    If a `length` was fixed beforehand, the interval after that many deals is an ordinary one.
    """

    unit, usual_margin = ELO, 10.0

    def __init__(self, length: int | None = None) -> None:
        self.length = length
        self._begin()

    def _begin(self) -> None:
        self.deals = 0
        self.mean = self._squares = self._reach = 0.0
        self._grid: defaultdict[int, float] = defaultdict(float)

    def _lead_of(self, share: float) -> float:
        return elo_of(share)

    def _share_of(self, lead: float) -> float:
        return share_of(lead)

    @property
    def merit(self) -> float:
        """This is the mean of what was added, so it compares between sequences."""
        return self.mean

    def add(self, share: float, /) -> None:
        self.deals += 1
        gap = share - self.mean
        self.mean += gap / self.deals
        self._squares += gap * (share - self.mean)
        below = floor(share * _STEPS)
        self._grid[below] += below + 1 - share * _STEPS
        self._grid[below + 1] += share * _STEPS - below
        self._reach = self._half_width()

    def _half_width(self) -> float:
        """Return how far the asymptotic interval reaches on each side of the mean."""
        n = self.deals
        if n == self.length:
            return Z95 * sqrt(self._squares + _UNSEEN_SQUARES) / n
        spread = n * _MIXING + 1
        width = sqrt(2 * spread / (n * n * _MIXING) * log(sqrt(spread) / _NOMINAL_ERROR))
        return sqrt((self._squares + _PRIOR_SQUARES) / n) * width

    def _is_beyond(self, share: float, side: int) -> bool:
        """Return whether the true share is known to be above (`side` 1) or below (-1) this one."""
        if not self.deals or side * (self.mean - share) <= self._reach:
            return False
        if self.deals == self.length:
            return True
        seen, times = np.array(list(self._grid.items())).T
        gains = side * (seen / _STEPS - share) / (share if side > 0 else 1 - share)
        growth = np.log(np.maximum(1 + _STAKES[:, None] * gains, 1e-9)) @ times
        return bool(_WEALTH @ np.exp(np.minimum(growth, 100)) >= 1 / ERROR)

    def _bound(self, side: int) -> float:
        beyond, within = float(side < 0), min(max(self.mean, 0.0), 1.0)
        for _ in range(24):
            middle = (beyond + within) / 2
            beyond, within = (middle, within) if self._is_beyond(middle, side) else (beyond, middle)
        return within

    def interval(self) -> tuple[float, float, float]:
        """Return the lead in the `unit`, with the low and the high end of its interval."""
        shares = (self.mean, self._bound(1), self._bound(-1)) if self.deals else (0.5, 0, 1)
        lead, low, high = map(self._lead_of, shares)
        return lead, low, high

    def verdict(self, margin: float) -> Verdict:
        most = self._share_of(margin)
        sides = (1, -1) if self.mean < 0.5 else (-1, 1)  # The nearer side fails sooner.
        if all(self._is_beyond(1 - most if side > 0 else most, side) for side in sides):
            return "same"
        if self._is_beyond(0.5, 1):
            return "better"
        return "worse" if self._is_beyond(0.5, -1) else "undecided"

    def shows(self, requirement: Requirement, margin: float) -> bool | None:
        """Return True if a requirement is shown, False if it is ruled out, and else None.

        A lead that is known to be less than the margin rules out "better", as it does in a verdict.
        Otherwise two equal bots would never settle the question.
        """
        needed = 0 if requirement == "better" else -margin
        hopeless = margin if requirement == "better" else -margin
        if self._is_beyond(self._share_of(hopeless), -1):
            return False
        return self._is_beyond(self._share_of(needed), 1) or None


class ScoreSequence(ShareSequence):
    """A ScoreSequence tests a bot's lead in points over the mean of its table.

    A lead is turned into a share on the scale of the largest that any game has had so far. So the
    test allows for a disaster of that size, and begins anew from all deals when it meets a larger.
    """

    unit = POINTS

    def __init__(self, length: int | None = None) -> None:
        super().__init__(length)
        self._leads, self._largest = list[float](), 0.0

    def _lead_of(self, share: float) -> float:
        return (2 * share - 1) * self._largest

    def _share_of(self, lead: float) -> float:
        return min(0.999, max(0.001, 0.5 + lead / 2 / self._largest)) if self._largest else 0.5

    @property
    def usual_margin(self) -> float:  # type: ignore[override]
        return float(f"{self._largest / 100:.2g}")

    @property
    def merit(self) -> float:
        return self._lead_of(self.mean)

    def allow_for(self, lead: float) -> None:
        """Take note of one game's lead, before its deal is added."""
        if abs(lead) > self._largest:
            self._largest = abs(lead)
            self._begin()
            for earlier in self._leads:
                super().add(self._share_of(earlier))

    def add(self, lead: float, /) -> None:
        self.allow_for(lead)
        self._leads.append(lead)
        super().add(self._share_of(lead))
