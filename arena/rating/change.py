"""How ratings changed between two runs."""

from collections.abc import Collection, Mapping

import numpy as np

from arena.rating.deals import Array, add_products, by_deal
from arena.rating.elo import Estimate, Fit


def _shared_noise(new: Fit, old: Fit) -> Array:
    """The covariance between the two runs' ratings that comes from the deals they share."""
    keys, bots, influence = by_deal(new.deals, new.chances)
    old_keys, old_bots, old_influence = by_deal(old.deals, old.chances)
    _, here, there = np.intersect1d(keys, old_keys, return_indices=True)
    noise = np.zeros((len(new.elo), len(old.elo)))
    add_products(noise, bots[here], influence[here], old_bots[there], old_influence[there])
    shared: Array = new.sensitivity @ noise @ old.sensitivity
    return shared


def changes(
    new: Fit, old: Fit, number_in_old: Mapping[int, int], unchanged: Collection[int]
) -> dict[int, Estimate]:
    """Each bot's gain, relative to the mean of the unchanged bots that it is connected to."""
    if not (new.deals and old.deals):
        return {}
    shared = _shared_noise(new, old)
    gains = {}
    for bot, was in number_in_old.items():
        peers = [
            peer
            for peer in unchanged
            if new.group[peer] == new.group[bot]
            and old.group[number_in_old[peer]] == old.group[was]
        ]
        if not peers:
            continue
        now, then = np.zeros(len(new.elo)), np.zeros(len(old.elo))
        now[peers] = then[[number_in_old[peer] for peer in peers]] = -1 / len(peers)
        now[bot] += 1
        then[was] += 1
        variance = now @ new.covariance @ now + then @ old.covariance @ then
        gains[bot] = Estimate.around(
            float(now @ new.elo - then @ old.elo), float(variance - 2 * now @ shared @ then)
        )
    return gains
