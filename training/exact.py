"""This module finds the exact best reply among three, by going through every way to bet."""

from itertools import chain, product
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine.crowd import CrowdRounds
from arena.games.grabby.engine.crowd_policy import CrowdPolicy
from training.outcomes import Outcomes, by_dial, hitter_worths
from training.trio import circles

SWEEPS = 3
"""A miss can leave the same buttons with another holder, so such positions are solved in turn."""


class _Level(NamedTuple):
    mover: int
    firsts: Array
    """Each node has the index at which its moves begin."""
    likelihoods: Array


class RoundTree:
    """A RoundTree is a round as seen by one who knows the champion's policy, but not its dials."""

    def __init__(self, champion: CrowdPolicy, buttons: Array) -> None:
        self._start = start = CrowdRounds.begin(np.array([0]), np.array([buttons]))
        truth = champion.chances(start)
        rounds, self._levels = start.dialled(truth), list[_Level]()
        for step in range(2 * start.players):
            chances, mover = champion.chances(rounds), step % start.players
            parents, moves = np.nonzero(rounds.network_input().legal[:, 0])
            truth = truth[parents]
            truth[:, mover] *= chances[parents, :, moves]
            likelihoods = truth[:, mover].sum(axis=1)
            truth[:, mover] /= np.maximum(likelihoods[:, None], 1e-30)
            rounds = rounds.only(parents).after(moves, chances[parents])
            firsts = np.searchsorted(parents, range(len(chances)))
            self._levels.append(_Level(mover, firsts, likelihoods))
        self._end = rounds._replace(beliefs=truth)

    def best(self, ours: Outcomes) -> Array:
        """Return the most that each player can get if the others are champions."""
        hits, seats = ours.hits(self._start), np.arange(self._start.players)
        after_hit = ours.after_hits(self._start)
        after_hit[:, seats, seats] = hitter_worths(hits).max(axis=2)
        by_sum = ours.by_sum(self._end, after_hit.repeat(len(self._end.bets), axis=0))
        best = by_dial(self._end, by_sum)
        for mover, firsts, likelihoods in reversed(self._levels):
            most = np.maximum.reduceat(best[:, mover], firsts)
            best = np.add.reduceat(best * likelihoods[:, None, None], firsts)
            best[:, mover] = most
        found: Array = best[0].max(axis=1)
        return found


def best_share(champion: CrowdPolicy, values: Array, most: int = 4) -> float:
    """Return how often the best reply finishes ahead of a champion, from `most` buttons each.

    The champion chooses whom to hit by the tabulated `values`.
    """
    ours = Outcomes(3, {3: values}, hitters=Outcomes(3, {3: values}))
    for circle in chain.from_iterable(circles(most)):
        trees = {buttons: RoundTree(champion, np.array(buttons)) for buttons in circle}
        for _, (buttons, tree) in product(range(SWEEPS), trees.items()):
            ours.correct(0, np.array(buttons), best := tree.best(ours))
    return float(best.mean()) / 2
