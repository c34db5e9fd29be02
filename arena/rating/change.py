"""This module estimates how ratings changed between two runs."""

from collections.abc import Collection, Mapping, Sequence
from math import sqrt

import numpy as np

from arena.rating.deals import Array, add_products
from arena.rating.elo import Estimate, Fit
from arena.rating.noise import KeyedDeals
from arena.rating.scale import Scale


def _shared_noise(new: Fit, old: Fit) -> Array:
    """Return the covariance of two runs' strengths that comes from the deals that they share."""
    now, then = (KeyedDeals.of(fit.deals, fit.model, fit.strength) for fit in (new, old))
    _, here, there = np.intersect1d(now.keys, then.keys, return_indices=True)
    noise = np.zeros((new.model.size, old.model.size))
    add_products(
        noise, now.slots[here], now.influence[here], then.slots[there], then.influence[there]
    )
    shared: Array = new.sensitivity @ noise @ old.sensitivity
    return shared


def _difference(now: Estimate, then: Estimate, correlation: float) -> Estimate:
    """Return the gain from `then` to `now`, with its interval.

    The two intervals may be asymmetric, so each bound combines the two ends that move the gain in
    its direction.
    """

    def reach(first: float, second: float) -> float:
        return sqrt(max(0.0, first**2 + second**2 - 2 * correlation * first * second))

    gain = now.value - then.value
    down = reach(now.value - now.low, then.high - then.value)
    return Estimate(gain, gain - down, gain + reach(now.high - now.value, then.value - then.low))


def _peers(
    new: Scale, old: Scale, bots: Sequence[int], was: Mapping[int, int], unchanged: Collection[int]
) -> list[int]:
    peers = [bot for bot in bots if bot in unchanged]
    steady = [bot for bot in peers if new.well_measured[bot] and old.well_measured[was[bot]]]
    sound = [bot for bot in peers if not (new.faulty[bot] or old.faulty[was[bot]])]
    return [bot for bot in bots if bot in new.fit.anchors] or steady or sound or peers


def changes(
    new: Scale, old: Scale, was: Mapping[int, int], unchanged: Collection[int]
) -> dict[int, Estimate]:
    """Return each bot's gain in Elo from the old run to the new one.

    A gain is relative to the anchors, or else to the unchanged bots that games connect the bot to.
    `was` maps a bot's number in the new run to its number in the old one.
    """
    if not (new.fit.deals and old.fit.deals):
        return {}
    shared, gains = _shared_noise(new.fit, old.fit), {}
    together: dict[tuple[int, int], list[int]] = {}
    for bot in was:
        together.setdefault((new.fit.group[bot], old.fit.group[was[bot]]), []).append(bot)
    for bots in together.values():
        if not (peers := _peers(new, old, bots, was, unchanged)):
            continue
        old_peers = [was[peer] for peer in peers]
        now = new.fit.leads_in_groups([bots], [peers])
        then = old.fit.leads_in_groups([[was[bot] for bot in bots]], [old_peers])
        for bot in bots:
            here = new.fit.mean_of([bot]) - new.fit.mean_of(peers)
            there = old.fit.mean_of([was[bot]]) - old.fit.mean_of(old_peers)
            spread = sqrt(max(0.0, new.fit.variance(here) * old.fit.variance(there)))
            correlation = min(1.0, here @ shared @ there / spread) if spread > 1e-15 else 0
            gain = _difference(now[bot], then[was[bot]], correlation)
            gains[bot] = Estimate(0, 0, 0) if bot in new.fit.anchors else gain
    return gains
