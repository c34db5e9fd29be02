"""This module measures how much the bots of a field help and hinder each other by their styles.

That interplay is honest and real, so enough games make it significant. A gain means something only
if it stands out from the interplay as well as from luck.
"""

from typing import NamedTuple

import numpy as np

from arena.rating.deals import Array
from arena.rating.together import Gains

SMALL_FIELD = 8
"""Up to this many bots, there are too few pairs to tell well how much their styles matter."""
_LEAST_OF_PAIR, _LEAST_AT_TABLE, _LEAST_IN_SMALL_FIELD = 0.02, 0.08, 0.12
"""Styles are assumed to move a share by at least these standard deviations."""
_LARGEST_SCORE = 4
"""A score counts as no more than this, so that one pact does not hide another."""


class Interplay(NamedTuple):
    """An Interplay has a value for each of the three columns of Gains."""

    at_table: Array
    """This is the variance that the company at one table adds to a share."""
    of_bot: Array
    """This tells for each bot how widely its pairs' scores scatter. It is at least 1."""

    @classmethod
    def least(cls, bots: int) -> "Interplay":
        at_table = _LEAST_IN_SMALL_FIELD if bots <= SMALL_FIELD else _LEAST_AT_TABLE
        return cls(np.full(3, at_table**2), np.ones((bots, 3)))

    @classmethod
    def among(cls, gains: Gains, bots: int) -> "Interplay":
        """Return the interplay that these pairs show."""
        least, rows = cls.least(bots), gains.has_evidence
        if not rows.any():
            return least
        excess = (gains.table_variances - gains.variances)[rows] * gains.tables[rows, None]
        at_table = np.maximum(excess.mean(axis=0), least.at_table)
        at_table[:2] = at_table[:2].mean()
        scores = least._replace(at_table=at_table).scores(gains)[rows]
        squares = np.minimum(scores**2, _LARGEST_SCORE**2)
        squares[:, :2] = squares[:, :2].mean(axis=1, keepdims=True)
        members = gains.bots[rows].ravel()
        totals = [np.bincount(members, column.repeat(2), bots) for column in squares.T]
        of_bot = np.column_stack(totals) / np.bincount(members, minlength=bots).clip(1)[:, None]
        return cls(at_table, np.sqrt(np.maximum(of_bot, squares.mean(axis=0)).clip(1)))

    def scores(self, gains: Gains) -> Array:
        """Return the gains in standard deviations of luck and interplay together."""
        expected = gains.variances + self.at_table / gains.tables[:, None]
        variances = np.maximum(expected, gains.table_variances) + _LEAST_OF_PAIR**2
        scores: Array = gains.gains / np.sqrt(variances) / self.of_bot[gains.bots].max(axis=1)
        return scores
