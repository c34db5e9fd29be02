"""The Bradley-Terry fit and its uncertainty. docs/ratings.md explains both."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import copysign, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.rating import matrices, noise
from arena.rating.deals import Array, Deals, chance_of
from arena.rating.model import ELO, Meetings, Model, pair_keys
from arena.rating.profiles import Profiles

MEAN = 1500
Z95 = NormalDist().inv_cdf(0.975)
_LARGE_FIELD = 1000
"""Past so many bots, each one's noise is judged from its own games alone."""
_FEW_BOTS, _FEW_PAIRS = 64, 20_000
"""Up to so many bots, and pairs in all deals, each chance gets a fit of its own."""


class Estimate(NamedTuple):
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
    """`bot` does clearly better against `opponent` than their ratings say."""

    bot: int
    opponent: int
    share: float
    expected: float


class Fit:
    """Strengths of bots numbered from 0. The `anchors` keep the distances of their ratings."""

    def __init__(
        self, deals: Sequence[Deals], bots: int, anchors: Mapping[int, float] | None = None
    ) -> None:
        self.deals, self.meetings = deals, Meetings.of(deals, bots)
        own = self.meetings
        self.points = own.by_bot(own.points, own.met - own.points)
        self.met = own.by_bot(own.met, own.met)
        self.anchors = {bot: elo for bot, elo in (anchors or {}).items() if self.met[bot]}
        slot, offset = np.arange(bots), np.zeros(bots)
        for bot, elo in self.anchors.items():
            slot[bot] = min(self.anchors)
            offset[bot] = (elo - sum(self.anchors.values()) / len(self.anchors)) / ELO
        self.model = Model(own, slot, offset)
        self.group = self.model.groups()
        self.strength = self.model.most_likely()

    @cached_property
    def sensitivity(self) -> Array:
        """How far each slot moves for a point more of any slot's."""
        weights = self.model.weights(self.strength)
        # Half the bits are twice as fast, and enough unless somebody has very many games.
        is_coarse = self.model.size > _LARGE_FIELD and self.model.diagonal(weights).max() < 3000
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
        """By slot, the variance of its points over what independent games would have."""
        model = self.model
        variance = noise.diagonal(noise.parts(self.deals, model, self.strength), model)
        dispersion: Array = variance / model.diagonal(model.weights(self.strength))
        return dispersion

    def mean_of(self, bots: Sequence[int]) -> Array:
        """By slot, the weights that give the mean of these bots."""
        return np.bincount(self.model.slot[list(bots)], minlength=self.model.size) / len(bots)

    def _profiles(self, bots: Array, rivals: Array, means: Array | None = None) -> Profiles:
        """Of each bot's lead over its rival or, where that is -1, over a mean within its group.

        `means` has every group's weights, which can share an array because groups share no slot.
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
            found = matrix[slots, slots] + np.where(is_single, of_rival, of_mean)
            return np.asarray(np.maximum(found, 1e-18), float)

        pull = inverse @ weights.astype(inverse.dtype)
        plain = variances(inverse, pull)
        if size <= _LARGE_FIELD:
            dispersion = variances(self._covariance, self._covariance @ weights) / plain
        else:
            dispersion = np.maximum(self._dispersion[slots], self._dispersion[rivals])

        def moves(which: Array, slot: Array) -> Array:
            """How far a slot goes along, for each unit that a lead changes."""
            back = np.where(is_single[which], inverse[rivals[which], slot], pull[slot])
            moved: Array = (inverse[slots[which], slot] - back) / plain[which]
            return moved

        return Profiles(self.model, self.strength, slots, rivals, moves, plain, dispersion)

    def leads_in_groups(
        self, groups: Sequence[Sequence[int]], references: Sequence[Sequence[int]]
    ) -> dict[int, Estimate]:
        """In Elo, by how much each bot is stronger than the mean of its group's reference."""
        if not groups:
            return {}
        bots, sizes = np.concatenate(groups), list(map(len, groups))
        means = np.zeros(self.model.size)
        for own in references:
            np.add.at(means, self.model.slot[list(own)], 1 / len(own))
        levels = np.repeat([self.strength[list(own)].mean() for own in references], sizes)
        single = [own[0] if len(set(self.model.slot[list(own)])) == 1 else -1 for own in references]
        rivals, leads = np.repeat(single, sizes), self.strength[bots] - levels
        is_free = (rivals < 0) | (self.model.slot[bots] != self.model.slot[rivals])
        profiles = self._profiles(bots, rivals, means)
        low, high = (leads + is_free * profiles.reach(side * Z95) for side in (-1, 1))
        rows = (ELO * np.stack([leads, low, high], axis=1)).tolist()
        return dict(zip(bots.tolist(), map(Estimate._make, rows)))

    def variance(self, weights: Array) -> float:
        """Of the slots' strengths, summed with these weights."""
        return float(weights @ self._covariance @ weights)

    def _clarity(self, bot: int, other: int) -> float:
        """The lead in standard errors, by how much worse the games fit without it.

        What they fit without it does not depend on how these two did against each other. So
        turning a loss into a win can only raise this, where the noise is blind too.
        """
        model = self.model
        level = model.levelling(bot, other).most_likely(self.strength)
        evidence = sqrt(max(0.0, model.misfit(level) - model.misfit(self.strength)))
        lead = self.mean_of([bot]) - self.mean_of([other])
        direction = np.linalg.solve(model.information(model.weights(level)), lead)
        variance = noise.along(noise.parts(self.deals, model, level, blind=True), model, direction)
        clarity = evidence / sqrt(variance / (lead @ direction))
        return copysign(clarity, self.strength[bot] - self.strength[other])

    def clarities(self, pairs: Sequence[tuple[int, int]]) -> list[float]:
        """For pairs within a group, the first's lead in standard errors."""
        if not pairs:
            return []
        bots, others = np.array(pairs).T
        leads = self.strength[bots] - self.strength[others]
        is_fixed = self.model.slot[bots] == self.model.slot[others]
        if self.model.size <= _FEW_BOTS and sum(c.halves.size for c in self.deals) <= _FEW_PAIRS:
            found = [0.0 if fixed else self._clarity(*p) for p, fixed in zip(pairs, is_fixed)]
        else:
            found = np.sign(leads) * self._profiles(bots, others).errors(-leads * ~is_fixed)
        clarities: list[float] = np.where(is_fixed, np.sign(leads) * 40, found).tolist()
        return clarities

    def chances_stronger(self, pairs: Sequence[tuple[int, int]]) -> list[float]:
        return list(map(NormalDist().cdf, self.clarities(pairs)))

    def upsets(self) -> list[Upset]:
        """Clearest first. Where the model holds, fewer than 1 run in 100 shows any."""
        own = self.meetings
        keys, squares = own.first * own.bots + own.second, np.full(len(own.met), 2.0)
        for chunk in self.deals:
            at = np.searchsorted(keys, pair_keys(chunk, own.bots))
            np.add.at(squares, at, chunk.surprises(self.strength).ravel() ** 2)
        chances = chance_of(self.model.leads(self.strength))
        excess = own.points - own.met * chances
        clarity = np.abs(excess) / np.sqrt(squares)
        clear = NormalDist().inv_cdf(1 - 0.01 / max(2, 2 * len(keys)))
        found = np.flatnonzero((clarity > clear) & (np.abs(excess) > 0.02 * own.met))
        upsets = []
        for at in found[np.argsort(-clarity[found], kind="stable")]:
            one, other = int(own.first[at]), int(own.second[at])
            share, expected = float(own.points[at] / own.met[at]), float(chances[at])
            reverse = Upset(other, one, 1 - share, 1 - expected)
            upsets.append(Upset(one, other, share, expected) if excess[at] > 0 else reverse)
        return upsets
