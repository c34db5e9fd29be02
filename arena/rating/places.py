"""This module says which places the games allow for each bot, and how likely it is the best.

A bot's range runs from the place below all who are clearly stronger to the place above all who are
clearly weaker. Ranks of sampled strengths would give narrower ranges, but those miss the true place
too often when many bots are about equally strong.
"""

from typing import NamedTuple

import numpy as np

from arena.rating.deals import Array
from arena.rating.elo import Z95
from arena.rating.mean_scores import MeanScores
from arena.rating.scale import Scale

_SAMPLES, _SAMPLES_IN_A_LARGE_GROUP, _SAMPLES_AT_ONCE = 10_000, 2000, 1000
_OUT_OF_REACH = 4.5
"""A bot that is this many standard errors behind another has no chance of being the best."""


class PlaceRange(NamedTuple):
    """A PlaceRange is a 95% range for a bot's place among the bots of its group."""

    low: int
    """This is the best place that the games allow."""
    high: int
    best_chance: float
    """This is the chance that the bot is the strongest of its group."""


def _best_chances(strength: Array, covariance: Array) -> Array:
    """Return how often each bot is the strongest in samples of the strengths, with a fixed seed."""
    variances, axes = np.linalg.eigh(covariance)
    spread = (axes * np.sqrt(variances.clip(0))) @ axes.T
    generator, firsts = np.random.default_rng(0), np.zeros(len(strength))
    for _ in range(_SAMPLES // _SAMPLES_AT_ONCE // 2):
        errors = generator.standard_normal((_SAMPLES_AT_ONCE, len(strength))) @ spread
        for sampled in (strength + errors, strength - errors):
            is_first = sampled >= sampled.max(axis=1, keepdims=True) - 1e-6  # Anchors may be level.
            firsts += (is_first / is_first.sum(axis=1, keepdims=True)).sum(axis=0)
    return firsts / _SAMPLES


def _of_group(strength: Array, covariance: Array) -> list[PlaceRange]:
    variance = covariance.diagonal()
    errors = np.sqrt((variance[:, None] + variance - 2 * covariance).clip(1e-12))
    clarity = (strength[:, None] - strength) / errors
    low = 1 + (clarity < -Z95).sum(axis=1)
    high = len(strength) - (clarity > Z95).sum(axis=1)
    contenders = np.flatnonzero(clarity.min(axis=1) > -_OUT_OF_REACH)
    chances = np.zeros(len(strength))
    chances[contenders] = _best_chances(
        strength[contenders], covariance[np.ix_(contenders, contenders)]
    )
    return list(map(PlaceRange, low.tolist(), high.tolist(), chances.tolist()))


def _of_large_group(strength: Array, variance: Array) -> list[PlaceRange]:
    """Return what `_of_group` does, for bots so many that their errors are taken as independent."""
    low, high, least = np.zeros((3, len(strength)))
    for start in range(0, len(strength), _SAMPLES_AT_ONCE // 4):
        rows = slice(start, start + _SAMPLES_AT_ONCE // 4)
        clarity = (strength[rows, None] - strength) / np.sqrt(variance[rows, None] + variance)
        low[rows], high[rows] = 1 + (clarity < -Z95).sum(1), len(strength) - (clarity > Z95).sum(1)
        least[rows] = clarity.min(axis=1)
    contenders, generator = np.flatnonzero(least > -_OUT_OF_REACH), np.random.default_rng(0)
    firsts = np.zeros(len(strength))
    for _ in range(_SAMPLES_IN_A_LARGE_GROUP // _SAMPLES_AT_ONCE):
        errors = generator.standard_normal((_SAMPLES_AT_ONCE, len(contenders)), np.float32)
        best = (strength[contenders] + errors * np.sqrt(variance[contenders])).argmax(axis=1)
        firsts += np.bincount(contenders[best], minlength=len(strength))
    places = low.astype(int).tolist(), high.astype(int).tolist()
    return list(map(PlaceRange, *places, (firsts / _SAMPLES_IN_A_LARGE_GROUP).tolist()))


def place_ranges(scale: Scale) -> dict[int, PlaceRange]:
    """Return the range of each bot that has games. Bots that never met are placed apart."""
    fit, ranges = scale.fit, dict[int, PlaceRange]()
    for group in scale.by_group(np.flatnonzero(scale.games).tolist()):
        if fit.is_large:
            of_group = _of_large_group(fit.strength[group], fit.variances_of(group))
        else:
            of_group = _of_group(fit.strength[group], fit.covariance_of(group))
        ranges.update(zip(group, of_group))
    return ranges


def ranges_by_score(scale: Scale, scores: MeanScores) -> dict[int, PlaceRange]:
    """Return what `place_ranges` does, in a game that is played for points."""
    ranges = dict[int, PlaceRange]()
    for group in scale.by_group(np.flatnonzero(scale.games).tolist()):
        covariance = scores.covariance[np.ix_(group, group)]
        ranges.update(zip(group, _of_group(scores.means[group], covariance)))
    return ranges
