"""This module puts rated bots into the order of the standings."""

from collections.abc import Mapping, Sequence

import numpy as np

from arena.rating.scale import Scale


def best_first(scale: Scale, merits: Mapping[int, float], names: Sequence[str]) -> list[int]:
    """Return the bots that have a merit. Provisional ones go last, and larger groups first."""
    group, sizes = scale.fit.group.tolist(), np.bincount(scale.fit.group).tolist()

    def order(bot: int) -> tuple[bool, int, int, float, str]:
        return (
            bool(scale.provisional[bot]),
            -sizes[group[bot]],
            group[bot],
            -merits[bot],
            names[bot],
        )

    return sorted(merits, key=order)
