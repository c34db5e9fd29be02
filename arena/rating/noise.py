"""This module estimates how much the bots' points vary from one set of deals to another.

With many deals, the variance is measured from them. With few deals, or when a bot wins them all, it
is taken from the model.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arena.rating.deals import Array, Deals, add_products
from arena.rating.model import Model

PRIOR_DEALS = 5
"""The model's variance weighs as much as this many evenly matched deals."""
FEW_GAMES = 1.6
"""This allowance, divided by a bot's games, widens the variance of games of three or more.

A few rankings of many players fit too well, as if all were far apart. The value was set by
simulation.
"""


class DealNoise(NamedTuple):
    """DealNoise is the measured and the modelled variation of some deals."""

    chunk: Deals
    seen: Array | None
    """This holds each member's points beyond expectation in each deal, weighted by their trust."""
    expected: Array
    """This holds the variance that the model adds for each deal and pair."""


def _evidence(deals: Sequence[Deals], model: Model, strength: Array) -> Array:
    """Return how many deals each bot has played, with a lopsided deal counting for less."""
    pairs, weights = model.meetings, model.weights(strength)
    played = sum(np.bincount(chunk.bots.ravel(), minlength=pairs.bots) for chunk in deals)
    games = np.maximum(pairs.by_bot(pairs.met, pairs.met), 1)
    evidence: Array = played * (4 * pairs.by_bot(weights, weights) / games)
    return evidence


def parts(
    deals: Sequence[Deals], model: Model, strength: Array, blind: bool = False
) -> Iterator[DealNoise]:
    """Yield the noise of each chunk of deals.

    If `blind`, the noise of deals that have one game does not depend on who won them.
    """
    evidence, games = _evidence(deals, model, strength), np.zeros(len(strength))
    for chunk in deals:
        games += chunk.games * np.bincount(chunk.bots.ravel(), minlength=len(games))
    for chunk in deals:
        spare_deals = np.maximum(evidence[chunk.bots].min(axis=1, keepdims=True) - 1, 0)
        trust, chances = spare_deals / (spare_deals + PRIOR_DEALS), chunk.chances(strength)
        # A player's pairs in one game are correlated. The last factor is exact for equal players.
        variance = chunk.games * chances * (1 - chances) * (chunk.players + 1) / 3
        if chunk.players > 2:
            first, second = chunk.pairs()
            crowding = FEW_GAMES * (chunk.players - 2) / (chunk.players - 1)
            variance *= 1 + crowding * (1 / games[first] + 1 / games[second]) / 2
        if chunk.games == 1 and (blind or chunk.players == 2):
            yield DealNoise(chunk, None, variance * (1 - trust * (chunk.halves == 1)))
        else:
            # The fit has used up one deal's worth of each bot's surprises.
            weight = np.where(spare_deals > 0, (spare_deals + 1) / (spare_deals + PRIOR_DEALS), 0)
            seen = chunk.influence(strength) * np.sqrt(weight)
            yield DealNoise(chunk, seen, variance * (1 - trust))


def along(noise: Iterator[DealNoise], model: Model, direction: Array) -> float:
    """Return the variance of the sum of the slots' points, with `direction` as the weights."""
    total, by_bot = model.prior @ direction**2, direction[model.slot]
    for chunk, seen, expected in noise:
        first, second = chunk.pairs()
        total += (expected * (by_bot[first] - by_bot[second]) ** 2).sum()
        if seen is not None:
            total += ((seen * by_bot[chunk.bots]).sum(axis=1) ** 2).sum()
    return float(total)


def diagonal(noise: Iterator[DealNoise], model: Model) -> Array:
    """Return the variance of each slot's points."""
    total: Array = model.prior.copy()
    for chunk, seen, expected in noise:
        for bots in chunk.pairs():
            np.add.at(total, model.slot[bots].ravel(), expected.ravel())
        if seen is not None:
            np.add.at(total, model.slot[chunk.bots].ravel(), seen.ravel() ** 2)
    return total


def matrix(noise: Iterator[DealNoise], model: Model) -> Array:
    """Return the covariance matrix of the slots' points."""
    total, between = np.diag(model.prior), np.zeros((model.size, model.size))
    for chunk, seen, expected in noise:
        first, second = (model.slot[bots].ravel() for bots in chunk.pairs())
        np.add.at(between.reshape(-1), first * model.size + second, expected.ravel())
        if seen is not None:
            slots = model.slot[chunk.bots]
            add_products(total, slots, seen, slots, seen)
    between += between.T
    covariance: Array = total + np.diag(between.sum(axis=1)) - between
    return covariance


class KeyedDeals(NamedTuple):
    """KeyedDeals joins all chunks of deals that have keys. They must have equally many players."""

    keys: Array
    slots: Array
    influence: Array

    @classmethod
    def of(cls, deals: Sequence[Deals], model: Model, strength: Array) -> "KeyedDeals":
        chunks = [(c.keys, model.slot[c.bots], c.influence(strength)) for c in deals]
        return cls(*map(np.concatenate, zip(*chunks)))

    def shared_luck(self, size: int) -> Array:
        """Return the covariance between deals with the same key, such as a bot's versions play."""
        keys, slots, influence = self
        order, alike, total = keys.argsort(), np.arange(len(keys)), np.zeros((size, size))
        for apart in range(1, len(keys)):
            alike = alike[alike + apart < len(keys)]
            alike = alike[keys[order[alike]] == keys[order[alike + apart]]]
            if not len(alike):
                break
            first, second = order[alike], order[alike + apart]
            add_products(total, slots[first], influence[first], slots[second], influence[second])
        return total + total.T
