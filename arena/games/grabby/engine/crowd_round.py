"""The policy of `crowd` for one round, as a bot needs it.

For a single round nearly all of `Rounds`'s time goes into calling NumPy, so this reaches the same
chances in a third of the calls. A test holds the two together.
"""

from functools import cache, lru_cache, reduce
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import crowd, trio
from arena.games.grabby.engine.crowd import FAR, MOST_BUTTONS, SLIP, Policy, Rounds
from arena.games.networks import activations

KEPT = 4096
"""Enough for the rounds of the games that a bot is asked about at once."""


class Start(NamedTuple):
    buttons: list[int]
    features: list[float]
    dials: Array
    """[player, dial]"""
    is_solved: bool


class Step(NamedTuple):
    beliefs: Array
    """[player, dial]"""
    chances: Array
    """[dial, move]"""


@lru_cache(KEPT)
def start(variant: int, left: tuple[int, ...]) -> Start:
    variants, buttons = np.array([variant]), crowd.within_networks(np.array([left]))
    rounds = Rounds.begin(variants, buttons, float)
    (dials,) = Policy(crowd.networks(len(left)).policy).chances(rounds, rounds.sight())
    (features,) = crowd.position_features(variants, buttons).tolist()
    is_solved = len(left) == 3 and bool(trio.covers(variants, buttons)[0])
    return Start(buttons[0].tolist(), features, dials, is_solved)


@lru_cache(KEPT)
def step(variant: int, left: tuple[int, ...], bets: tuple[int, ...]) -> Step:
    """After these bets."""
    begun, players = start(variant, left), len(left)
    beliefs = begun.dials
    if bets:
        before, last = step(variant, left, bets[:-1]), (len(bets) - 1) % players
        own = before.beliefs[last] * (before.chances[:, bets[-1]] + SLIP)
        beliefs = before.beliefs.copy()
        beliefs[last] = own / sum(own.tolist())
    if len(bets) >= players and left[len(bets) - players] == 1:  # who has no second bet
        return Step(beliefs, np.ones((4, 3 * players + 2)))
    placed = [*bets, *[3 * players + 1] * (2 * players - len(bets))]
    if not begun.is_solved:
        return Step(beliefs, _learnt(begun, placed, len(bets), beliefs))
    (weights,) = trio.weights(np.array([begun.buttons]), np.array([placed]), len(bets))
    totals = weights.sum(axis=1, keepdims=True)
    if totals.all():
        return Step(beliefs, weights / totals)
    learnt = _learnt(begun, placed, len(bets), beliefs)
    return Step(beliefs, np.divide(weights, totals, out=learnt, where=totals > 0))


@cache
def _bounds() -> Array:
    """[event, distance of the nearest other, of the second nearest]"""
    pairs = np.indices((FAR + 1, FAR + 1), np.int8).reshape(1, 2, -1)
    return crowd.event_bounds(pairs).reshape(-1, FAR + 1, FAR + 1)


def _one_of(count: int, which: int) -> list[float]:
    row = [0.0] * (count + 1)
    row[which] = 1.0
    return row[:count]


def _learnt(begun: Start, bets: list[int], at: int, beliefs: Array) -> Array:
    players, buttons = len(beliefs), begun.buttons
    mover, none = at % players, 3 * players + 1
    others = [player for player in range(players) if player != mover]
    rest = reduce(np.convolve, [beliefs[player] for player in others])
    owners = [0] * (none + 1)
    for hole, own in zip(bets[:at], buttons * 2):
        owners[hole] = own
    del owners[none]
    known = beliefs.ravel().tolist()
    row = [
        *begun.features,
        *_one_of(2 * players + 1, at + 1),
        *_one_of(MOST_BUTTONS, buttons[mover] - 1),
        *[2 * chance - 0.5 for chance in known],
        *[4 * chance - 1 for chance in known[4 * mover : 4 * mover + 4]],
        *(6 * rest - 6 / len(rest)).tolist(),
        *[1.0 if own else 0.0 for own in owners],
        *[own / MOST_BUTTONS for own in owners],
        *_one_of(none, bets[mover]),
        *[(hole - 1.5 * players) / players if hole < none else 0.0 for hole in bets],
    ]
    out = activations(crowd.networks(players).policy, np.array(row))[-1]

    _, _, shifts, gaps = crowd.constants(players)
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
    legal = np.array([*[not own for own in owners], at >= players])
    chances: Array = crowd.softmax(np.where(legal, logits, -1e4)) * legal
    return chances
