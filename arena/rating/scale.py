"""Where 1500 lies: on the mean of the well-measured, unless anchors say otherwise."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from arena.rating.deals import Array
from arena.rating.elo import MEAN, Estimate, Fit

FEWEST_GAMES, ENOUGH_GAMES = 5, 10


def default_min_games(games: Array) -> int:
    """Half as many as those have who play most of the games, within the two bounds."""
    ordered = np.sort(games)
    typical = ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2)] if len(games) else 0
    return int(min(ENOUGH_GAMES, max(FEWEST_GAMES, typical // 2)))


class Reference(NamedTuple):
    """The bots whose mean has this rating."""

    bots: Sequence[int]
    elo: float


class Scale:
    """For the bots that have `games`."""

    def __init__(self, fit: Fit, games: Array, min_games: int | None = None) -> None:
        self.fit, self.games = fit, games
        self.min_games = default_min_games(games) if min_games is None else min_games
        self.provisional = (games > 0) & (games < self.min_games)
        self.well_measured = (fit.points > 0) & (fit.points < fit.met) & ~self.provisional

    def by_group(self, bots: Iterable[int]) -> list[list[int]]:
        groups: defaultdict[int, list[int]] = defaultdict(list)
        for bot in bots:
            groups[self.fit.group[bot]].append(bot)
        return list(groups.values())

    def reference(self, group: Sequence[int]) -> Reference:
        anchors = self.fit.anchors
        if anchor := [bot for bot in group if bot in anchors][:1]:
            return Reference(anchor, anchors[anchor[0]])
        return Reference(self.counted(group), MEAN)

    def counted(self, group: Sequence[int]) -> Sequence[int]:
        well_measured = [bot for bot in group if self.well_measured[bot]]
        return well_measured if len(well_measured) > 1 else group

    def ratings(self) -> dict[int, Estimate]:
        ratings: dict[int, Estimate] = {}
        groups = self.by_group(np.flatnonzero(self.games).tolist())
        references = [self.reference(group) for group in groups]
        leads = self.fit.leads_in_groups(groups, [reference.bots for reference in references])
        for group, reference in zip(groups, references):
            ratings |= {bot: leads[bot].shifted(reference.elo) for bot in group}
        return ratings

    def widest_reach(self) -> float:
        """How far the well-measured bots' intervals go from their ratings."""
        ratings = self.ratings()
        own = (ratings[bot] for group in self.by_group(ratings) for bot in self.counted(group))
        return max((max(r.value - r.low, r.high - r.value) for r in own), default=float("inf"))
