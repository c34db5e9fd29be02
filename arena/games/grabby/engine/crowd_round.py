"""This module computes the policy of `crowd` for a single round, as a bot needs it.

For a single round, nearly all the time of `CrowdRounds` goes into calling NumPy. This module
reaches the same chances in a third of the calls, and a test checks that the two agree.
"""

from functools import cache, lru_cache, reduce
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import crowd, trio
from arena.games.grabby.engine.crowd import BET_NOISE, FAR, MOST_BUTTONS, CrowdPolicy, CrowdRounds
from arena.games.networks import activations

CACHED_ROUNDS = 4096
"""The caches have room for the rounds of all games that a bot is asked about at once."""


class RoundStart(NamedTuple):
    buttons: list[int]
    features: list[float]
    dials: Array
    """These are the chances of the dials, by player and dial."""
    is_solved: bool


class BetChances(NamedTuple):
    beliefs: Array
    """These are the chances of the dials, given the bets so far, by player and dial."""
    chances: Array
    """These are the chances of the next bet, by the mover's dial and the move."""


@lru_cache(CACHED_ROUNDS)
def start(variant: int, left: tuple[int, ...]) -> RoundStart:
    variants, buttons = np.array([variant]), crowd.within_networks(np.array([left]))
    rounds = CrowdRounds.begin(variants, buttons, float)
    (dials,) = CrowdPolicy(crowd.networks(len(left)).policy).chances(rounds, rounds.network_input())
    (features,) = crowd.position_features(variants, buttons).tolist()
    is_solved = len(left) == 3 and bool(trio.covers(variants, buttons)[0])
    return RoundStart(buttons[0].tolist(), features, dials, is_solved)


@lru_cache(CACHED_ROUNDS)
def step(variant: int, left: tuple[int, ...], bets: tuple[int, ...]) -> BetChances:
    """Return the beliefs and the next bet's chances, once `bets` have been placed."""
    begun, players = start(variant, left), len(left)
    beliefs = begun.dials
    if bets:
        before, last = step(variant, left, bets[:-1]), (len(bets) - 1) % players
        belief = before.beliefs[last] * (before.chances[:, bets[-1]] + BET_NOISE)
        beliefs = before.beliefs.copy()
        beliefs[last] = belief / sum(belief.tolist())
    if len(bets) >= players and left[len(bets) - players] == 1:  # The mover has no second button.
        return BetChances(beliefs, np.ones((4, 3 * players + 2)))
    placed = [*bets, *[3 * players + 1] * (2 * players - len(bets))]
    if not begun.is_solved:
        return BetChances(beliefs, _learnt(begun, placed, len(bets), beliefs))
    (weights,) = trio.weights(np.array([begun.buttons]), np.array([placed]), len(bets))
    totals = weights.sum(axis=1, keepdims=True)
    if totals.all():
        return BetChances(beliefs, weights / totals)
    learnt = _learnt(begun, placed, len(bets), beliefs)
    return BetChances(beliefs, np.divide(weights, totals, out=learnt, where=totals > 0))


@cache
def _bounds() -> Array:
    """Tabulate `crowd.event_bounds` by event and the distances of the two nearest other players."""
    pairs = np.indices((FAR + 1, FAR + 1), np.int8).reshape(1, 2, -1)
    return crowd.event_bounds(pairs).reshape(-1, FAR + 1, FAR + 1)


def _one_of(count: int, which: int) -> list[float]:
    row = [0.0] * (count + 1)
    row[which] = 1.0
    return row[:count]


def _learnt(begun: RoundStart, bets: list[int], at: int, beliefs: Array) -> Array:
    players, buttons = len(beliefs), begun.buttons
    mover, none = at % players, 3 * players + 1
    others = [player for player in range(players) if player != mover]
    rest = reduce(np.convolve, [beliefs[player] for player in others])
    owners = [0] * (none + 1)
    for hole, left in zip(bets[:at], buttons * 2):
        owners[hole] = left
    del owners[none]
    known = beliefs.ravel().tolist()
    row = [
        *begun.features,
        *_one_of(2 * players + 1, at + 1),
        *_one_of(MOST_BUTTONS, buttons[mover] - 1),
        *[2 * chance - 0.5 for chance in known],
        *[4 * chance - 1 for chance in known[4 * mover : 4 * mover + 4]],
        *(6 * rest - 6 / len(rest)).tolist(),
        *[1.0 if left else 0.0 for left in owners],
        *[left / MOST_BUTTONS for left in owners],
        *_one_of(none, bets[mover]),
        *[(hole - 1.5 * players) / players if hole < none else 0.0 for hole in bets],
    ]
    out = activations(crowd.networks(players).policy, np.array(row))[-1]

    _, _, shifts, gaps = crowd.sum_tables(players)
    both = gaps.take(bets, axis=0)
    distances = np.minimum(both[:players], both[players:])
    reach = np.minimum(gaps, distances[mover])
    distances[mover] = FAR
    distances.sort(axis=0)
    events = reach < _bounds()[:, None, distances[0], distances[1]]
    plain = 4 * (none + 1)
    weighted = out[plain : plain + len(events)] @ events.reshape(len(events), -1)
    # The levels are left out, since they add the same to each of a dial's moves.
    logits = (3 * rest @ shifts).reshape(4, -1) @ weighted.reshape(-1, none).T
    logits += out[:plain].reshape(4, -1)
    legal = np.array([*[not left for left in owners], at >= players])
    chances: Array = crowd.softmax(np.where(legal, logits, -1e4)) * legal
    return chances
