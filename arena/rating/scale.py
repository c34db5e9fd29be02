"""This module places the rating scale. The well-measured bots average 1500, or anchors fix it."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from arena.rating.deals import Array, Deals
from arena.rating.elo import MEAN, Estimate, Fit

FEWEST_GAMES, ENOUGH_GAMES = 5, 10


def default_min_games(games: Array) -> int:
    """Return how many games a bot needs for a rating that is not provisional.

    That is half the games of a typical bot, held between FEWEST_GAMES and ENOUGH_GAMES.
    """
    ordered = np.sort(games)
    typical = ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2)] if len(games) else 0
    return int(min(ENOUGH_GAMES, max(FEWEST_GAMES, typical // 2)))


def _mostly_fault(deals: Sequence[Deals], bots: int) -> Array:
    """Return, for each bot, whether it faults in most of its games.

    A bot that faults early ends games before its opponents can fault. So once such bots are
    found, the others are judged again on the tables without them.
    """
    faulty = np.zeros(bots, bool)
    while any(chunk.faults is not None for chunk in deals):
        games, faults = np.zeros((2, bots))
        for chunk in deals:
            counts = ~faulty[chunk.bots].any(axis=1)
            members = chunk.bots[counts].ravel()
            games += chunk.games * np.bincount(members, minlength=bots)
            if chunk.faults is not None:
                faults += np.bincount(members, chunk.faults[counts].ravel(), bots)
        if not (newly_faulty := faults > games / 2).any():
            break
        faulty |= newly_faulty
    return faulty


def _wins_and_loses(fit: Fit, among: Array) -> Array:
    """Return, for each bot, whether it both takes and drops points in the pairs `among` some bots.

    Wins against a bot that faults would otherwise bring one that loses all else into the mean.
    """
    pairs = fit.meetings
    counts = among[pairs.first] & among[pairs.second]
    taken, dropped = pairs.points * counts, (pairs.met - pairs.points) * counts
    does_both: Array = (pairs.by_bot(taken, dropped) > 0) & (pairs.by_bot(dropped, taken) > 0)
    return does_both


class Reference(NamedTuple):
    """A Reference is the bots whose mean rating is fixed at `elo`."""

    bots: Sequence[int]
    elo: float


class Scale:
    """A Scale turns the strengths of a fit into ratings, for the bots that have `games`."""

    def __init__(self, fit: Fit, games: Array, min_games: int | None = None) -> None:
        self.fit, self.games = fit, games
        self.min_games = default_min_games(games) if min_games is None else min_games
        self.provisional = (games > 0) & (games < self.min_games)
        self.faulty = _mostly_fault(fit.deals, len(games))
        """This says for each bot whether it faults in most of its games."""
        self.well_measured = _wins_and_loses(fit, among=~self.faulty) & ~self.provisional

    def with_fit(self, fit: Fit) -> "Scale":
        """Return the scale of another fit of the same games, with the same bots in its mean."""
        scale = copy.copy(self)
        scale.fit = fit
        return scale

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
        """Return the bots of a group whose mean is 1500."""
        well_measured = [bot for bot in group if self.well_measured[bot]]
        if len(well_measured) > 1:
            return well_measured
        return [bot for bot in group if not self.faulty[bot]] or group

    def ratings(self) -> dict[int, Estimate]:
        return self._ratings(self.by_group(np.flatnonzero(self.games).tolist()))

    def _ratings(self, groups: Sequence[Sequence[int]]) -> dict[int, Estimate]:
        ratings: dict[int, Estimate] = {}
        references = [self.reference(group) for group in groups]
        leads = self.fit.leads_in_groups(groups, [reference.bots for reference in references])
        for group, reference in zip(groups, references):
            ratings |= {bot: leads[bot].shifted(reference.elo) for bot in group}
        return ratings

    def widest_reach(self, among: Array) -> float:
        """Return the farthest that an interval would reach if only the bots `among` were rated.

        `among` is a mask over the bots. Only those that make up the mean are looked at. With no bot
        in the mask, the answer is 0.
        """
        groups = self.by_group(np.flatnonzero(among).tolist())
        ratings = self._ratings(groups)
        counted = (ratings[bot] for group in groups for bot in self.counted(group))
        return max((max(r.value - r.low, r.high - r.value) for r in counted), default=0.0)
