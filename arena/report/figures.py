"""This module words and rounds the figures on a bot's page, so that what is shown adds up."""

from collections.abc import Mapping, Sequence
from math import floor, isclose

from arena.coach.analysis import Analysis


def _apportioned(values: Sequence[float], total: int) -> list[int]:
    """Round the values so that they add up to `total`. The largest remainders are rounded up."""
    whole = [floor(value) for value in values]
    by_remainder = sorted(range(len(values)), key=lambda at: whole[at] - values[at])
    for at in by_remainder[: max(0, total - sum(whole))]:
        whole[at] += 1
    return whole


def costs_of_kinds(analysis: Analysis) -> list[tuple[str, float]]:
    """Return each kind of mistake with its cost, in tenths that add up to the cost of a game."""
    total = round(10 * round(analysis.cost or 0, 1))
    tenths = _apportioned([10 * kind.cost for kind in analysis.kinds], total)
    return [(kind.kind, cost / 10) for kind, cost in zip(analysis.kinds, tenths) if cost]


def percentages(rates: Mapping[str, float]) -> dict[str, int]:
    """Return whole percentages. Neighbouring rates that make up a whole add up to 100."""
    exact = [100 * rate for rate in rates.values()]
    shown = [round(value) for value in exact]
    for start in range(len(exact)):
        for end in range(start + 2, len(exact) + 1):
            if isclose(sum(exact[start:end]), 100):
                shown[start:end] = _apportioned(exact[start:end], 100)
    return dict(zip(rates, shown))


def percentage_points(value: float) -> str:
    return "1 percentage point" if round(value, 1) == 1 else f"{value:.1f} percentage points"


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{ending or 'th'}"
