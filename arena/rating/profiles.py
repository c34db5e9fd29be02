"""This module measures how much worse the games fit as a lead moves away from its estimate.

When a bot has won every game, the fit worsens steeply on one side and hardly on the other, so a
parabola will not do. The games of the two bots are therefore computed exactly, and only the other
games as a parabola.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arena.rating.deals import Array, chance_of
from arena.rating.model import Model


def occurrences(values: Array, wanted: Array, size: int) -> tuple[Array, Array]:
    """List each place of a wanted value, as its index in `wanted` and its index in `values`.

    All values are below `size`.
    """
    order, counts = values.argsort(), np.bincount(values, minlength=size)
    which = np.repeat(np.arange(len(wanted)), counts[wanted])
    within = np.arange(len(which)) - (counts[wanted].cumsum() - counts[wanted])[which]
    return which, order[(counts.cumsum() - counts)[wanted][which] + within]


def _pairs_of(model: Model, slots: Array) -> tuple[Array, Array]:
    """List each pair that one of these slots is in, as the index in `slots` and the pair."""
    which, ends = occurrences(np.concatenate([model.first, model.second]), slots, model.size)
    return which, ends % max(len(model.first), 1)


class ExactGames(NamedTuple):
    """ExactGames lists, for several leads, the pairs whose likelihood is computed exactly."""

    which: Array
    """This is the number of the lead that each pair is listed for."""
    rates: Array
    """This is how far the pair's lead moves for each unit by which that lead changes."""
    leads: Array
    met: Array

    @classmethod
    def of(
        cls,
        model: Model,
        strength: Array,
        slots: Array,
        rivals: Array,
        moves: Callable[[Array, Array], Array],
    ) -> "ExactGames":
        """Return the pairs of each lead's slot and rival, which is the same slot for a mean."""
        which, pairs = _pairs_of(model, slots)
        # An anchor is everybody's rival, and may have met everybody.
        counts = np.bincount(np.append(model.first, model.second), minlength=model.size)
        if counts[rivals].sum() <= 2 * len(which) + 100_000:
            more, theirs = _pairs_of(model, rivals)
            is_new = (model.first[theirs] != slots[more]) & (model.second[theirs] != slots[more])
            which, pairs = np.append(which, more[is_new]), np.append(pairs, theirs[is_new])
        rates = moves(which, model.first[pairs]) - moves(which, model.second[pairs])
        return cls(which, rates, model.leads(strength)[pairs], model.meetings.met[pairs])


class Profiles:
    """Profiles holds the likelihood of several leads, each as a function of a change to it.

    `variance` is the lead's variance if games were independent, and `dispersion` is the factor that
    corrects it.
    """

    def __init__(self, exact: ExactGames, variance: Array, dispersion: Array) -> None:
        self._which, self._rates, self._leads, self._met = exact
        self._variance, self._dispersion = variance, dispersion
        self._chances, self._loss = chance_of(self._leads), np.logaddexp(0, self._leads)
        exact_curvature = self._sum(self._chances * (1 - self._chances) * self._rates**2)
        self._rest = np.maximum(1 / variance - exact_curvature, 1e-9 / variance)

    def _sum(self, by_game: Array) -> Array:
        return np.bincount(self._which, self._met * by_game, len(self._variance))

    def _misfit(self, change: Array) -> tuple[Array, Array]:
        """Return how much the misfit grows when each lead changes, and the slope of that growth."""
        shift = self._rates * change[self._which]
        loss = np.logaddexp(0, self._leads + shift) - self._loss - self._chances * shift
        slope = (chance_of(self._leads + shift) - self._chances) * self._rates
        misfit = 2 * self._sum(loss) + self._rest * change**2
        return np.maximum(misfit, 1e-300), 2 * (self._sum(slope) + self._rest * change)

    def errors(self, change: Array) -> Array:
        """Return how many standard errors each lead's change amounts to."""
        errors: Array = np.sqrt(self._misfit(change)[0] / self._dispersion)
        return errors

    def reach(self, errors: float) -> Array:
        """Return the change to each lead that amounts to this signed number of standard errors."""
        goal = errors**2 * self._dispersion
        change: Array = errors * np.sqrt(self._variance * self._dispersion)
        # This is Newton's method on the logarithms, in which a parabola is a line.
        for _ in range(50):
            misfit, slope = self._misfit(change)
            power = np.clip(slope * change / misfit, 1, None)
            step = np.where(self._variance > 1e-12, np.log(goal / misfit) / power, 0)
            change *= np.exp(np.clip(step, -1, 1))
            if np.abs(step).max(initial=0) < 1e-5:
                break
        return change
