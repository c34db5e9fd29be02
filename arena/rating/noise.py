"""How much the bots' points vary from one set of deals to another.

Many deals show that themselves. With few, or with a sweep, they cannot, and the model speaks.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arena.rating.deals import Array, Deals, add_products
from arena.rating.model import Model

PRIOR_DEALS = 5
"""The model counts as much as so many evenly matched deals."""
FEW_GAMES = 1.6
"""A few rankings of many players fit too well, as if all were far apart. This allowance, over a
bot's games, was set by simulation.
"""


class Part(NamedTuple):
    """The noise of some deals."""

    chunk: Deals
    seen: Array | None
    """[deal, member]: points beyond expectation, weighted by how far they are trusted."""
    expected: Array
    """[deal, pair]: the variance that the model adds."""


def _evidence(deals: Sequence[Deals], model: Model, strength: Array) -> Array:
    """By bot, its deals, with a lopsided one counting for less."""
    own, weights = model.meetings, model.weights(strength)
    played = sum(
        (np.bincount(c.bots.ravel(), minlength=own.bots) for c in deals), np.zeros(own.bots)
    )
    evenness = 4 * own.by_bot(weights, weights) / np.maximum(own.by_bot(own.met, own.met), 1)
    evidence: Array = played * evenness
    return evidence


def parts(
    deals: Sequence[Deals], model: Model, strength: Array, blind: bool = False
) -> Iterator[Part]:
    """If `blind`, the noise of deals of one game does not depend on who won them."""
    evidence, games = _evidence(deals, model, strength), np.zeros(len(strength))
    for chunk in deals:
        games += chunk.games * np.bincount(chunk.bots.ravel(), minlength=len(games))
    for chunk in deals:
        known = np.maximum(evidence[chunk.bots].min(axis=1, keepdims=True) - 1, 0)
        trust, chances = known / (known + PRIOR_DEALS), chunk.chances(strength)
        # One player's pairs of one game go together. That is so much for equal players.
        variance = chunk.games * chances * (1 - chances) * (chunk.players + 1) / 3
        if chunk.players > 2:
            first, second = chunk.pairs()
            crowding = FEW_GAMES * (chunk.players - 2) / (chunk.players - 1)
            variance *= 1 + crowding * (1 / games[first] + 1 / games[second]) / 2
        if chunk.games == 1 and (blind or chunk.players == 2):
            yield Part(chunk, None, variance * (1 - trust * (chunk.halves == 1)))
        else:
            # The fit has used up one deal's worth of each bot's surprises.
            weight = np.where(known > 0, (known + 1) / (known + PRIOR_DEALS), 0)
            yield Part(chunk, chunk.influence(strength) * np.sqrt(weight), variance * (1 - trust))


def along(noise: Iterator[Part], model: Model, direction: Array) -> float:
    """The variance of the slots' points, summed with these weights."""
    total, by_bot = model.prior @ direction**2, direction[model.slot]
    for chunk, seen, expected in noise:
        first, second = chunk.pairs()
        total += (expected * (by_bot[first] - by_bot[second]) ** 2).sum()
        if seen is not None:
            total += ((seen * by_bot[chunk.bots]).sum(axis=1) ** 2).sum()
    return float(total)


def diagonal(noise: Iterator[Part], model: Model) -> Array:
    """By slot, the variance of its points."""
    total: Array = model.prior.copy()
    for chunk, seen, expected in noise:
        for bots in chunk.pairs():
            np.add.at(total, model.slot[bots].ravel(), expected.ravel())
        if seen is not None:
            np.add.at(total, model.slot[chunk.bots].ravel(), seen.ravel() ** 2)
    return total


def matrix(noise: Iterator[Part], model: Model) -> Array:
    """The covariance of the slots' points."""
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
    """Deals that have keys and equally many players, in one piece."""

    keys: Array
    slots: Array
    influence: Array

    @classmethod
    def of(cls, deals: Sequence[Deals], model: Model, strength: Array) -> "KeyedDeals":
        own = [(c.keys, model.slot[c.bots], c.influence(strength)) for c in deals]
        return cls(*map(np.concatenate, zip(*own)))

    def shared_luck(self, size: int) -> Array:
        """The covariance between deals with the same key, as a bot's versions have."""
        keys, slots, influence = self
        order, alike, total = keys.argsort(), np.arange(len(keys)), np.zeros((size, size))
        for apart in range(1, len(keys)):
            alike = alike[alike + apart < len(keys)]
            alike = alike[keys[order[alike]] == keys[order[alike + apart]]]
            if not len(alike):
                break
            one, other = order[alike], order[alike + apart]
            add_products(total, slots[one], influence[one], slots[other], influence[other])
        return total + total.T
