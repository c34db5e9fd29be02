"""This module finds the equilibrium of greatest entropy of a head-to-head table.

That is the mixture of bots which no single bot beats, and of all such the most even one (Balduzzi
and others, "Re-evaluating evaluation", 2018). Copies of a bot share its weight.
"""

import numpy as np

from arena.rating.deals import Array

_SLACKS = 0.3 ** np.arange(1, 17)
_MOST_STEPS, _SETTLED = 60, 1e-7


def _mixture(leads: Array, prices: Array) -> tuple[Array, float]:
    """Return the mixture that the prices lead to, and the logarithm of its unscaled sum."""
    logits = -prices @ leads
    weights = np.exp(logits - logits.max())
    return weights / weights.sum(), float(logits.max() + np.log(weights.sum()))


def _settle(leads: Array, prices: Array, slack: float) -> Array:
    """Return the prices that minimise the dual for this slack, by Newton's method."""

    def cost(at: Array) -> float:
        return _mixture(leads, at)[1] + slack * float((at - np.log(at)).sum())

    for _ in range(_MOST_STEPS):
        weights, _ = _mixture(leads, prices)
        gains = leads @ weights
        # Slope and curvature are taken for relative changes, since prices span many magnitudes.
        slope = (slack - gains) * prices - slack
        spread = (leads - gains[:, None]) * prices[:, None] * np.sqrt(weights)
        step = np.linalg.solve(spread @ spread.T + slack * np.eye(len(prices)), -slope)
        if -slope @ step < _SETTLED * slack:
            break
        length, before = 1 / max(1, -step.min() / 0.99), cost(prices)
        while length > 1e-9 and cost(prices * (1 + length * step)) > before:
            length /= 2
        prices = prices * (1 + length * step)
    return prices


def equilibrium(shares: Array) -> Array:
    """Return each bot's weight, given each row's share of the points against each column.

    Every equilibrium lies on the edge of the allowed mixtures, where the dual problem has no
    minimum. So a bot may at first beat the mixture by a slack, which then shrinks toward zero.
    """
    leads, prices = (shares - shares.T) / 2, np.ones(len(shares))
    for slack in _SLACKS:
        prices = _settle(leads, prices, slack)
    return _mixture(leads, prices)[0]
