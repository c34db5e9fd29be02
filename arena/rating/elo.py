"""The Bradley-Terry fit and its uncertainty. docs/ratings.md explains both."""

from collections.abc import Sequence
from math import log, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.rating.deals import Array, Deals, add_products, shared_luck

ELO = 400 / log(10)
"""Elo points per unit of log odds."""
MEAN = 1500
Z95 = NormalDist().inv_cdf(0.975)
PRIOR_PRECISION = (ELO / 1000) ** 2
"""Before any game, ratings are thought to spread by 1000 points."""
PRIOR_DEALS = 2
"""Each bot's variance includes this many imagined deals of pure chance."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, variance: float) -> "Estimate":
        reach = Z95 * sqrt(max(variance, 0.0))
        return cls(float(value), float(value - reach), float(value + reach))


class Upset(NamedTuple):
    """`bot` does clearly better against `opponent` than their ratings say."""

    bot: int
    opponent: int
    share: float
    expected: float


def _laplacian(weights: Array) -> Array:
    laplacian: Array = np.diag(weights.sum(axis=1)) - weights
    return laplacian


def _chances(strength: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh((strength[:, None] - strength[None, :]) / 2)
    return chances


def _groups(met: Array) -> Array:
    """For each bot, the lowest-numbered bot that games connect it to."""
    group = np.full(len(met), -1)
    for start in range(len(met)):
        frontier = np.array([start] if group[start] < 0 else [], int)
        while len(frontier):
            group[frontier] = start
            frontier = np.flatnonzero(met[frontier].any(axis=0) & (group < 0))
    return group


class Fit:
    """Ratings for bots numbered from 0. Each group of connected bots has the mean 1500."""

    def __init__(self, deals: Sequence[Deals], bots: int) -> None:
        self.deals = deals
        self.points = np.zeros((bots, bots))
        """[bot, opponent]: games finished ahead, with a half for each finished level."""
        played = np.zeros(bots)
        for chunk in deals:
            first, second = chunk.pairs()
            np.add.at(self.points, (first, second), chunk.halves / 2)
            np.add.at(self.points, (second, first), chunk.games - chunk.halves / 2)
            played += np.bincount(chunk.bots.ravel(), minlength=bots)
        self.met = self.points + self.points.T
        self.group = _groups(self.met)
        strength, information = self._most_likely()
        self.elo = MEAN + ELO * strength
        self.chances = _chances(strength)
        self.sensitivity = ELO * np.linalg.inv(information)
        """How many Elo points each bot moves for a point more of any bot's."""
        self.covariance = self.sensitivity @ self._noise(played) @ self.sensitivity

    def _most_likely(self) -> tuple[Array, Array]:
        strength = np.zeros(len(self.met))
        for _ in range(200):
            chances = _chances(strength)
            slope = (self.points - self.met * chances).sum(axis=1) - PRIOR_PRECISION * strength
            information = _laplacian(self.met * chances * chances.T)
            information[np.diag_indices_from(information)] += PRIOR_PRECISION
            step = np.linalg.solve(information, slope)
            longest = float(np.abs(step).max(initial=0))
            strength += step / max(1.0, longest)
            if longest < 1e-7:
                break
        return strength, information

    def _noise(self, played: Array) -> Array:
        """The covariance of the bots' points, as the deals show it, plus both priors."""
        per_deal = 1 / np.maximum(played, 1)
        imagined = PRIOR_DEALS / 4 * (per_deal[:, None] + per_deal) / 2
        # Near a perfect score, that alone would exceed all the noise that the model allows.
        noise = _laplacian(self.met * np.minimum(imagined, 2 * self.chances * self.chances.T))
        together = self.group[:, None] == self.group
        noise += PRIOR_PRECISION * (np.eye(len(played)) - together / together.sum(axis=1))
        for chunk in self.deals:
            influence = chunk.influence(self.chances)
            add_products(noise, chunk.bots, influence, chunk.bots, influence)
        return noise + shared_luck(self.deals, self.chances)

    def rating(self, bot: int) -> Estimate:
        return Estimate.around(self.elo[bot], self.covariance[bot, bot])

    def lead_over(self, bot: int, others: Sequence[int]) -> Estimate:
        """By how much a bot is stronger than the mean of some of its group."""
        c = self.covariance
        variance = c[bot, bot] - 2 * c[bot, others].mean() + c[np.ix_(others, others)].mean()
        return Estimate.around(self.elo[bot] - self.elo[others].mean(), variance)

    def lead(self, bot: int, other: int) -> Estimate:
        """By how much one bot is stronger than another of its group."""
        c = self.covariance
        variance = c[bot, bot] + c[other, other] - 2 * c[bot, other]
        return Estimate.around(self.elo[bot] - self.elo[other], variance if bot != other else 0)

    def chance_stronger(self, bot: int, other: int) -> float:
        lead = self.lead(bot, other)
        return NormalDist().cdf(Z95 * lead.value / (lead.high - lead.value))

    def upsets(self) -> list[Upset]:
        """Clearest first. Where the model holds, fewer than 1 run in 100 shows any."""
        squares = np.zeros_like(self.met)
        for chunk in self.deals:
            np.add.at(squares, chunk.pairs(), chunk.surprises(self.chances) ** 2)
        excess = self.points - self.met * self.chances
        clarity = excess / np.sqrt(squares + squares.T + PRIOR_DEALS)
        clear = NormalDist().inv_cdf(1 - 0.01 / max(2, int(np.count_nonzero(self.met))))
        found = np.argwhere((clarity > clear) & (excess > 0.02 * self.met))
        return [
            Upset(a, b, float(self.points[a, b] / self.met[a, b]), float(self.chances[a, b]))
            for a, b in sorted(found.tolist(), key=lambda pair: -clarity[*pair])
        ]
