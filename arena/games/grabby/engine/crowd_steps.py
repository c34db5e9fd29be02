"""This module follows rounds among three or more through their bets, and remembers each step.

The policy at one step needs the beliefs of the step before it. So the steps that are not yet known
are worked out from the earliest on, with one call of a network for all rounds at the same step.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import crowd
from arena.games.grabby.engine.crowd import CrowdRounds
from arena.games.grabby.engine.crowd_policy import CrowdPolicy

RoundSoFar = tuple[tuple[int, ...], tuple[int, ...]]
"""This holds the players' buttons in round order, and a hole or `no_bet` for each step so far.

The buttons must be within the networks' range.
"""

MOST_STEPS = 1 << 15
"""Beyond this many known steps, the older half is forgotten. A round of 1,024 games has fewer."""
_AT_ONCE = 256
"""The arrays of more rounds than this would not fit a processor's cache."""


class KnownStep(NamedTuple):
    position: Array
    """This and `beliefs` are the round's rows of a CrowdRounds."""
    beliefs: Array
    chances: Array
    """These are the chances of the next bet, by the mover's dial and the move."""


_known: defaultdict[int, dict[RoundSoFar, KnownStep]] = defaultdict(dict)


def follow(variant: int, wanted: Iterable[RoundSoFar]) -> Mapping[RoundSoFar, KnownStep]:
    """Return a mapping that has the wanted steps."""
    if len(_known[variant]) > MOST_STEPS:
        # This makes a new mapping, since another thread may still be reading the old one.
        _known[variant] = dict(list(_known[variant].items())[MOST_STEPS // 2 :])
    known, missing = _known[variant], set[RoundSoFar]()
    for left, bets in wanted:
        while (step := (left, bets)) not in known and step not in missing:
            missing.add(step)
            bets = bets[:-1]
    for alike in at_same_step(missing):
        left, bets = alike[0]
        policy = CrowdPolicy(crowd.networks(len(left)).policy)
        if bets:
            earlier = [(left, bets[:-1]) for left, bets in alike]
            before = [known[step] for step in earlier]
            moves, chances = [bets[-1] for _, bets in alike], [one.chances for one in before]
            rounds = gathered(variant, earlier, before).after(np.array(moves), np.array(chances))
        else:
            rounds = begun(variant, [left for left, _ in alike])
            rounds = rounds.dialled(policy.chances(rounds))
        found = map(KnownStep, rounds.position, rounds.beliefs, policy.chances(rounds))
        known.update(zip(alike, found))
    return known


def at_same_step(steps: Iterable[RoundSoFar]) -> list[list[RoundSoFar]]:
    """Return groups of rounds with equally many players and bets, with the fewest bets first."""
    groups: defaultdict[tuple[int, int], list[RoundSoFar]] = defaultdict(list)
    for step in steps:
        groups[len(step[1]), len(step[0])].append(step)
    return [
        alike[at : at + _AT_ONCE]
        for _, alike in sorted(groups.items())
        for at in range(0, len(alike), _AT_ONCE)
    ]


def begun(variant: int, buttons: Sequence[tuple[int, ...]]) -> CrowdRounds:
    return CrowdRounds.begin(np.full(len(buttons), variant), np.array(buttons), float)


def gathered(variant: int, alike: Sequence[RoundSoFar], known: Sequence[KnownStep]) -> CrowdRounds:
    """Return as arrays some rounds that are at the same step, given what is `known` of each."""
    players, step = map(len, alike[0])
    unplaced = (3 * players + 1,) * (2 * players - step)
    numbers = np.array([(variant, *left, *bets, *unplaced) for left, bets in alike])
    positions, beliefs, _ = zip(*known)
    buttons, bets = numbers[:, 1 : 1 + players], numbers[:, 1 + players :]
    return CrowdRounds(numbers[:, 0], buttons, np.array(positions), bets, np.array(beliefs), step)
