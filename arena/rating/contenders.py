"""This module decides who could still be first, by a rule that holds at all of a playoff's looks.

The strongest bot drops out only if another leads it by chance. The error is divided among the bots
and the looks, so that happens in at most 5% of all playoffs, however long they go on.
"""

from collections.abc import Mapping
from math import ceil
from statistics import NormalDist

from arena.rating.sequential import ERROR

GROWTHS = (1, 1.5, 2.25, 3.5, 5, 7, 10)
"""A playoff looks at the games when its tables have these multiples of their first number."""


def looks(games: int, players: int) -> list[int]:
    """Return the games at each table for each look, in whole deals."""
    return sorted({ceil(games * growth / players) * players for growth in GROWTHS})


def contenders(gaps: Mapping[int, float]) -> list[int]:
    """Return the bots that could be first, given the standard errors by which each is behind."""
    clear = NormalDist().inv_cdf(1 - ERROR / max(2, len(gaps)) / len(GROWTHS))
    return [bot for bot, gap in gaps.items() if gap < clear]
