"""This module rates bots by their mean scores, in a game that is played for points.

Each of a bot's tables counts alike, however many deals it has so far. A deal is one observation,
since its games share their luck, and the noise is measured within tables.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from arena.rating.deals import Array
from arena.rating.elo import Estimate

SCORE_DECIMALS = 6
"""Bots whose means agree to so many decimals share a place."""
_SMALL_SAMPLE = 1.4
"""An error grows by this over its degrees of freedom, which is close to Student's distribution."""


def counted(ranks: Array, scores: Array) -> Array:
    """Return `games.state.counted_scores` for many games. The last axis has the seats."""
    at_least_as_good = (ranks[..., None, :] <= ranks[..., :, None]).sum(axis=-1)
    return np.take_along_axis(-np.sort(-scores, axis=-1), at_least_as_good - 1, axis=-1)


class ScoredDeals(NamedTuple):
    tables: Array
    """This holds each deal's table, as any whole number."""
    bots: Array
    scores: Array
    """This holds, by deal and member, the mean over the deal's games."""
    squares: float
    """This sums the squared distances of all scores from the mean of their game."""


class MeanScores:
    """MeanScores have the `means` of so many bots, and their `covariance`."""

    def __init__(self, deals: Sequence[ScoredDeals], bots: int) -> None:
        self.means, self.covariance = np.zeros(bots), np.zeros((bots, bots))
        if not deals:
            return
        tables, members, scores = (np.concatenate([one[at] for one in deals]) for at in range(3))
        _, first, table, sizes = np.unique(tables, True, True, True)
        at_tables = (
            np.stack([np.bincount(table, column) for column in scores.T], 1) / sizes[:, None]
        )

        def by_bot(by_table: Array) -> Array:
            values = np.broadcast_to(by_table, at_tables.shape).ravel()
            return np.bincount(members[first].ravel(), values, bots)

        seats = by_bot(np.ones(1)).clip(1)
        self.means = by_bot(at_tables) / seats
        size = sizes[table, None]
        errors = (scores - at_tables[table]) / seats[members] / np.sqrt(size * (size - 1).clip(1))
        pairs = members[:, :, None].astype(int) * bots + members[:, None, :]
        products = errors[:, :, None] * errors[:, None, :]
        covariance = np.bincount(pairs.ravel(), products.ravel(), bots * bots).reshape(bots, bots)
        # One more deal of typical noise keeps a few equal deals from looking certain. A table with
        # a single deal shows no noise of its own, and gets the typical one in full.
        typical = (
            scores.var() + sum(one.squares for one in deals) / scores.size / scores.shape[1] ** 2
        )
        freedom, alone = by_bot(sizes[:, None] - 1.0), by_bot(sizes[:, None] == 1)
        unseen = by_bot(1 / sizes[:, None]) / (freedom + 1) + alone * freedom / (freedom + 1)
        widening = 1 + _SMALL_SAMPLE / (freedom + 1)
        covariance += np.diag(typical * unseen / seats**2)
        self.covariance = covariance * np.outer(widening, widening)

    def rating(self, bot: int) -> Estimate:
        return Estimate.around(self.means[bot], self.covariance[bot, bot])

    def _lead(self, bot: int, other: int) -> tuple[float, float]:
        shared = self.covariance
        variance = shared[bot, bot] + shared[other, other] - 2 * shared[bot, other]
        return float(self.means[bot] - self.means[other]), max(float(variance), 1e-18)

    def leads_over(self, pairs: Sequence[tuple[int, int]]) -> list[Estimate]:
        return [Estimate.around(*self._lead(*pair)) for pair in pairs]

    def clarities(self, pairs: Sequence[tuple[int, int]]) -> list[float]:
        """Return by how many standard errors the first bot of each pair leads the second."""
        return [lead / sqrt(variance) for lead, variance in (self._lead(*pair) for pair in pairs)]
