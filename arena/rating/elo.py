"""This module fits the Bradley-Terry model and its uncertainty, as docs/ratings.md explains."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from math import copysign, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.rating import matrices, noise
from arena.rating.deals import Array, Deals, chance_of
from arena.rating.model import ELO, Meetings, Model, pair_keys
from arena.rating.profiles import ExactGames, Profiles

MEAN = 1500
Z95 = NormalDist().inv_cdf(0.975)
_LARGE_FIELD = 1000
"""In a field with more bots than this, each bot's noise is judged from its games alone."""
_FEW_BOTS, _FEW_PAIRS = 64, 20_000
"""Up to this many bots and pairs of results, each comparison of two bots gets a separate fit."""


class Estimate(NamedTuple):
    """An Estimate is a value with the ends of its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, variance: float) -> "Estimate":
        reach = Z95 * sqrt(max(variance, 0.0))
        return cls(float(value), float(value - reach), float(value + reach))

    def shifted(self, by: float) -> "Estimate":
        return Estimate(self.value + by, self.low + by, self.high + by)


class Upset(NamedTuple):
    """An Upset means that `bot` does clearly better against `opponent` than their ratings say."""

    bot: int
    opponent: int
    share: float
    expected: float


class Fit:
    """A Fit holds the most likely strengths of bots that are numbered from 0.

    The `anchors` keep the distances between their given ratings, and so share one slot of the
    model.
    """

    def __init__(
        self, deals: Sequence[Deals], bots: int, anchors: Mapping[int, float] | None = None
    ) -> None:
        self.deals, self.meetings = deals, Meetings.of(deals, bots)
        self.met = self.meetings.by_bot(self.meetings.met, self.meetings.met)
        self.anchors = {bot: elo for bot, elo in (anchors or {}).items() if self.met[bot]}
        slot, offset = np.arange(bots), np.zeros(bots)
        for bot, elo in self.anchors.items():
            slot[bot] = min(self.anchors)
            offset[bot] = (elo - sum(self.anchors.values()) / len(self.anchors)) / ELO
        self.model = Model(self.meetings, slot, offset)
        self.group = self.model.groups()
        self.strength = self.model.most_likely()

    @cached_property
    def sensitivity(self) -> Array:
        """Return the matrix of how far each slot's strength moves when any slot gains a point."""
        weights = self.model.weights(self.strength)
        # Single precision is twice as fast, and is enough unless a bot has very many games.
        is_coarse = self.is_large and self.model.diagonal(weights).max() < 3000
        return matrices.invert(self.model.information(weights, np.float32 if is_coarse else float))

    @cached_property
    def _covariance(self) -> Array:
        model = self.model
        points = noise.matrix(noise.parts(self.deals, model, self.strength), model)
        if self.deals and self.deals[0].keys is not None:
            points += noise.KeyedDeals.of(self.deals, model, self.strength).shared_luck(model.size)
        covariance: Array = self.sensitivity @ points @ self.sensitivity
        return covariance

    @cached_property
    def _dispersion(self) -> Array:
        """Return each slot's variance of points, divided by that of independent games."""
        model = self.model
        variance = noise.diagonal(noise.parts(self.deals, model, self.strength), model)
        dispersion: Array = variance / model.diagonal(model.weights(self.strength))
        return dispersion

    def mean_of(self, bots: Sequence[int]) -> Array:
        """Return the weight of each slot in the mean strength of these bots."""
        return np.bincount(self.model.slot[list(bots)], minlength=self.model.size) / len(bots)

    def _profiles(self, bots: Array, rivals: Array, means: Array | None = None) -> Profiles:
        """Return the profiles of each bot's lead over its rival.

        A rival of -1 stands for a mean within the bot's group. `means` holds the weights of all
        those means, which fit in one array because groups share no slot.
        """
        slots, inverse, size = self.model.slot[bots], self.sensitivity, self.model.size
        is_single = rivals >= 0
        rivals = np.where(is_single, self.model.slot[rivals], slots)
        weights = np.zeros(size) if means is None else means
        group_of = np.zeros(size, np.intp)
        group_of[self.model.slot] = self.group

        def variances(matrix: Array, pull: Array) -> Array:
            of_mean = np.bincount(group_of, weights * pull)[group_of[slots]] - 2 * pull[slots]
            of_rival = matrix[rivals, rivals] - 2 * matrix[slots, rivals].astype(float)
            variance = matrix[slots, slots] + np.where(is_single, of_rival, of_mean)
            return np.asarray(np.maximum(variance, 1e-18), float)

        pull = inverse @ weights.astype(inverse.dtype)
        plain = variances(inverse, pull)
        if size <= _LARGE_FIELD:
            dispersion = variances(self._covariance, self._covariance @ weights) / plain
        else:
            dispersion = np.maximum(self._dispersion[slots], self._dispersion[rivals])

        def moves(which: Array, slot: Array) -> Array:
            """Return how far a slot moves for each unit by which a lead changes."""
            back = np.where(is_single[which], inverse[rivals[which], slot], pull[slot])
            moved: Array = (inverse[slots[which], slot] - back) / plain[which]
            return moved

        return Profiles(self._exact_games(slots, rivals, moves), plain, dispersion)

    def _exact_games(
        self, slots: Array, rivals: Array, moves: Callable[[Array, Array], Array]
    ) -> ExactGames:
        return ExactGames.of(self.model, self.strength, slots, rivals, moves)

    def leads_in_groups(
        self, groups: Sequence[Sequence[int]], references: Sequence[Sequence[int]]
    ) -> dict[int, Estimate]:
        """Return each bot's lead in Elo over the mean of its group's reference bots."""
        if not groups:
            return {}
        bots, sizes = np.concatenate(groups), list(map(len, groups))
        means = np.zeros(self.model.size)
        for peers in references:
            np.add.at(means, self.model.slot[list(peers)], 1 / len(peers))
        levels = np.repeat([self.strength[list(peers)].mean() for peers in references], sizes)
        slots = (set(self.model.slot[list(peers)]) for peers in references)
        single = [peers[0] if len(taken) == 1 else -1 for peers, taken in zip(references, slots)]
        rivals, leads = np.repeat(single, sizes), self.strength[bots] - levels
        is_free = (rivals < 0) | (self.model.slot[bots] != self.model.slot[rivals])
        profiles = self._profiles(bots, rivals, means)
        low, high = (leads + is_free * profiles.reach(side * Z95) for side in (-1, 1))
        rows = (ELO * np.stack([leads, low, high], axis=1)).tolist()
        return dict(zip(bots.tolist(), map(Estimate._make, rows)))

    def leads_over(self, pairs: Sequence[tuple[int, int]]) -> list[Estimate]:
        """Return the first bot's lead in Elo over the second, for pairs within one group."""
        if not pairs:
            return []
        bots, rivals = np.array(pairs).T
        leads, profiles = self.strength[bots] - self.strength[rivals], self._profiles(bots, rivals)
        is_free = self.model.slot[bots] != self.model.slot[rivals]
        low, high = (leads + is_free * profiles.reach(side * Z95) for side in (-1, 1))
        return list(map(Estimate._make, (ELO * np.stack([leads, low, high], axis=1)).tolist()))

    def variance(self, weights: Array) -> float:
        """Return the variance of the sum of the slots' strengths with these weights."""
        return float(weights @ self._covariance @ weights)

    def covariance_of(self, bots: Sequence[int]) -> Array:
        """Return the covariances of these bots' strengths."""
        slots = self.model.slot[list(bots)]
        return self._covariance[np.ix_(slots, slots)]

    @property
    def is_large(self) -> bool:
        return self.model.size > _LARGE_FIELD

    def variances_of(self, bots: Sequence[int]) -> Array:
        """Return the variance of each bot's lead over these bots' mean, without the covariances."""
        slots, inverse = self.model.slot[list(bots)], self.sensitivity
        weights = self.mean_of(bots).astype(inverse.dtype)
        pull = inverse @ weights
        plain = inverse[slots, slots] - 2 * pull[slots] + weights @ pull
        variances: Array = np.maximum(plain, 1e-12) * self._dispersion[slots]
        return variances

    def _clarity(self, bot: int, other: int) -> float:
        """Return a bot's lead in standard errors, from how much worse the games fit without it.

        The fit without the lead does not depend on how these two bots did against each other. So
        turning a loss into a win can only raise the result, provided that the noise does not depend
        on who won either.
        """
        model = self.model
        level = model.levelling(bot, other).most_likely(self.strength)
        evidence = sqrt(max(0.0, model.misfit(level) - model.misfit(self.strength)))
        lead = self.mean_of([bot]) - self.mean_of([other])
        direction = np.linalg.solve(model.information(model.weights(level)), lead)
        variance = noise.along(noise.parts(self.deals, model, level, blind=True), model, direction)
        clarity = evidence / sqrt(variance / (lead @ direction))
        return copysign(clarity, self.strength[bot] - self.strength[other])

    def _refits_each_comparison(self) -> bool:
        return self.model.size <= _FEW_BOTS and sum(c.halves.size for c in self.deals) <= _FEW_PAIRS

    def clarities(self, pairs: Sequence[tuple[int, int]]) -> list[float]:
        """Return the first bot's lead in standard errors, for pairs within one group."""
        if not pairs:
            return []
        bots, others = np.array(pairs).T
        leads = self.strength[bots] - self.strength[others]
        is_fixed = self.model.slot[bots] == self.model.slot[others]
        if self._refits_each_comparison():
            errors = [0.0 if fixed else self._clarity(*p) for p, fixed in zip(pairs, is_fixed)]
        else:
            errors = np.sign(leads) * self._profiles(bots, others).errors(-leads * ~is_fixed)
        clarities: list[float] = np.where(is_fixed, np.sign(leads) * 40, errors).tolist()
        return clarities

    def chances_stronger(self, pairs: Sequence[tuple[int, int]]) -> list[float]:
        """Return, for each pair, the chance that the first bot is the stronger."""
        return list(map(NormalDist().cdf, self.clarities(pairs)))

    def upsets(self) -> list[Upset]:
        """Return the pairs whose results the ratings do not explain, the clearest first.

        If the model holds, fewer than 1 run in 100 has any.
        """
        meetings = self.meetings
        keys = meetings.first * meetings.bots + meetings.second
        squares = np.full(len(keys), 2.0)
        for chunk in self.deals:
            at = np.searchsorted(keys, pair_keys(chunk, meetings.bots))
            np.add.at(squares, at, chunk.surprises(self.strength).ravel() ** 2)
        chances = chance_of(self.model.leads(self.strength))
        excess = meetings.points - meetings.met * chances
        clarity = np.abs(excess) / np.sqrt(squares)
        clear = NormalDist().inv_cdf(1 - 0.01 / max(2, 2 * len(keys)))
        unexplained = np.flatnonzero((clarity > clear) & (np.abs(excess) > 0.02 * meetings.met))
        upsets = []
        for at in unexplained[np.argsort(-clarity[unexplained], kind="stable")]:
            first, second = int(meetings.first[at]), int(meetings.second[at])
            share, expected = float(meetings.points[at] / meetings.met[at]), float(chances[at])
            reverse = Upset(second, first, 1 - share, 1 - expected)
            upsets.append(Upset(first, second, share, expected) if excess[at] > 0 else reverse)
        return upsets
