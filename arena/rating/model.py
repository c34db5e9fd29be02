"""This module finds the maximum of the Bradley-Terry likelihood. Strengths are in log odds."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np

from arena.rating import matrices
from arena.rating.deals import Array, Deals, chance_of

ELO = 400 / log(10)
"""One unit of log odds is this many Elo points."""
PRIOR_PRECISION = (ELO / 1000) ** 2
"""Before any game, ratings are assumed to have a standard deviation of 1000 points."""
_SOLVED_DIRECTLY = 300


class Meetings(NamedTuple):
    """Meetings holds the results of each pair of bots that has met, sorted by `first`, `second`."""

    bots: int
    first: Array
    second: Array
    points: Array
    """This counts the games in which the first bot finished ahead, with a half for each tie."""
    met: Array

    @classmethod
    def of(cls, deals: Sequence[Deals], bots: int) -> "Meetings":
        parts = [(np.zeros(0, np.intp), np.zeros(0), np.zeros(0))]
        for chunk in deals:
            first, second = chunk.pairs()
            won = chunk.halves / 2
            points = np.where(first < second, won, chunk.games - won).ravel()
            parts.append(_summed(pair_keys(chunk, bots), points, np.full(len(points), chunk.games)))
            if sum(len(part[0]) for part in parts[1:]) > 2 * len(parts[0][0]) + 100_000:
                parts = [_summed(*map(np.concatenate, zip(*parts)))]
        keys, points, met = _summed(*map(np.concatenate, zip(*parts)))
        points = np.clip(points, 0, met)  # Taking out luck can push them out of range.
        return cls(bots, keys // max(bots, 1), keys % max(bots, 1), points, met)

    def by_bot(self, of_first: Array, of_second: Array) -> Array:
        """Return each bot's total of the values given for the first and second bot of pairs."""
        total = np.bincount(self.first, of_first, self.bots)
        return total + np.bincount(self.second, of_second, self.bots)

    def of_bot(self, bot: int) -> dict[int, tuple[float, int]]:
        """Return, for each opponent of a bot, the bot's share of the points and their games."""
        has_bot = (self.first == bot) | (self.second == bot)
        is_first, met = self.first[has_bot] == bot, self.met[has_bot]
        shares = np.where(is_first, self.points[has_bot], met - self.points[has_bot]) / met
        others = np.where(is_first, self.second[has_bot], self.first[has_bot])
        return dict(zip(others.tolist(), zip(shares.tolist(), met.astype(int).tolist())))

    def among(self, bots: Sequence[int]) -> tuple[Array, Array]:
        """Return the points and the games among these bots, as matrices by bot and opponent."""
        place = np.full(self.bots, -1)
        place[list(bots)] = np.arange(len(bots))
        kept = (place[self.first] >= 0) & (place[self.second] >= 0)
        first, second = place[self.first[kept]], place[self.second[kept]]
        points = np.zeros((len(bots), len(bots)))
        points[first, second] = self.points[kept]
        points[second, first] = (self.met - self.points)[kept]
        return points, points + points.T


def pair_keys(chunk: Deals, bots: int) -> Array:
    """Return a number for each deal and pair that identifies the two bots, in either order."""
    first, second = chunk.pairs()
    keys: Array = np.minimum(first, second).astype(np.intp) * bots + np.maximum(first, second)
    return keys.ravel()


def _summed(keys: Array, points: Array, met: Array) -> tuple[Array, Array, Array]:
    distinct, at = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(at, points, len(distinct)), np.bincount(at, met, len(distinct))


class Model:
    """A Model is the likelihood of the meetings, as a function of the bots' strengths.

    A bot's strength is its `offset` plus the unknown in its `slot`. Bots that share a slot keep
    their distance, as anchors do.
    """

    def __init__(self, meetings: Meetings, slot: Array, offset: Array) -> None:
        self.meetings, self.offset = meetings, offset
        self.slot = np.unique(slot, return_inverse=True)[1]
        self.first, self.second = self.slot[meetings.first], self.slot[meetings.second]
        self.prior = PRIOR_PRECISION * np.bincount(self.slot)
        self.size = len(self.prior)

    def levelling(self, bot: int, other: int) -> "Model":
        """Return a model in which these two bots are equally strong."""
        moved = self.slot == self.slot[other]
        offset = self.offset + moved * (self.offset[bot] - self.offset[other])
        return Model(self.meetings, np.where(moved, self.slot[bot], self.slot), offset)

    def groups(self) -> Array:
        """Return, for each bot, the lowest-numbered bot that games or a slot connect it to."""
        label = np.full(self.size, len(self.slot))
        np.minimum.at(label, self.slot, np.arange(len(self.slot)))
        while (label[self.first] != label[self.second]).any():
            first, second = label[self.first], label[self.second]
            np.minimum.at(label, self.slot[np.maximum(first, second)], np.minimum(first, second))
            while ((leaders := label[self.slot[label]]) != label).any():
                label = leaders
        groups: Array = label[self.slot]
        return groups

    def leads(self, strength: Array) -> Array:
        leads: Array = strength[self.meetings.first] - strength[self.meetings.second]
        return leads

    def weights(self, strength: Array) -> Array:
        """Return the variance that each pair's points would have if all games were independent."""
        chances = chance_of(self.leads(strength))
        weights: Array = self.meetings.met * chances * (1 - chances) * (self.first != self.second)
        return weights

    def misfit(self, strength: Array) -> float:
        """Return minus twice the logarithm of the likelihood times the prior."""
        leads, meetings = self.leads(strength), self.meetings
        loss = meetings.met @ np.logaddexp(0, leads) - meetings.points @ leads
        return float(2 * loss + PRIOR_PRECISION * strength @ strength)

    def diagonal(self, weights: Array) -> Array:
        """Return the diagonal of the information matrix."""
        ends = np.bincount(self.first, weights, self.size) + self.prior
        diagonal: Array = ends + np.bincount(self.second, weights, self.size)
        return diagonal

    def information(self, weights: Array, kind: type = np.float64) -> Array:
        matrix: Array = np.zeros((self.size, self.size), kind)
        for cells in ((self.first, self.second), (self.second, self.first)):
            np.subtract.at(
                matrix.reshape(-1), cells[0] * self.size + cells[1], weights.astype(kind)
            )
        matrix[np.diag_indices(self.size)] = self.diagonal(weights)
        return matrix

    def _solve(self, weights: Array, slope: Array) -> Array:
        if self.size <= _SOLVED_DIRECTLY:
            return np.linalg.solve(self.information(weights), slope)

        def times(x: Array) -> Array:
            flow = weights * (x[self.first] - x[self.second])
            outflow = np.bincount(self.first, flow, self.size)
            product: Array = outflow - np.bincount(self.second, flow, self.size) + self.prior * x
            return product

        return matrices.conjugate_gradients(times, self.diagonal(weights), slope)

    def most_likely(self, near: Array | None = None) -> Array:
        """Return the most likely strength of each bot, by Newton's method from the guess `near`."""
        pairs, strength = self.meetings, self.offset.astype(float)
        if near is not None:
            shifts = np.bincount(self.slot, near - strength) / np.bincount(self.slot)
            strength += shifts[self.slot]
        misfit = self.misfit(strength)
        for _ in range(200):
            excess = pairs.points - pairs.met * chance_of(self.leads(strength))
            by_bot = pairs.by_bot(excess, -excess) - PRIOR_PRECISION * strength
            slope = np.bincount(self.slot, by_bot)
            step = self._solve(self.weights(strength), slope)[self.slot]
            while (after := self.misfit(strength + step)) > misfit * (1 + 1e-12):
                step /= 2
            strength, misfit = strength + step, after
            if np.abs(step).max(initial=0) < 1e-6:
                break
        return strength
