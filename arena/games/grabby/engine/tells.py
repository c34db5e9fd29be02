"""This module measures what a reader, who watches a bot's games, can learn about its dials.

The reader goes through the rounds in order, and guesses each dial before it learns from it. So a
pattern counts only as far as it predicts rounds that were not yet seen.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from operator import mul
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.toolbox import EVEN, even_dials
from arena.games.interface import History, Tell

MOST_ROUNDS = 20_000


class _SeenRound(NamedTuple):
    dial: int
    bet: int
    others: tuple[int, ...]
    """These are the other players' dials, starting with the next in round order."""
    before: list[Hashable]
    """Each item is a clue on which the dial may depend, according to one theory."""
    after: list[Hashable]
    """These are the clues once the first bet has been seen."""


def _rounds(history: History, seat: int) -> Iterator[_SeenRound]:
    earlier: tuple[int, ...] = ()
    for state, step in history:
        if step.seat != seat or state.phase != "first":
            continue
        order, dial, bet = state.order, state.dials[seat], step.move.number
        at, players = order.index(seat), len(order)
        others = tuple(state.dials[other] for other in order[at + 1 :] + order[:at])
        shown = state.last.dials if state.last else ()
        buttons = tuple(min(state.buttons[other], 8) for other in order[:2])
        taken = tuple(state.bets[other] for other in order[max(0, at - 2) : at])
        yield _SeenRound(
            dial,
            bet,
            others,
            [
                *((), earlier[-1:], earlier, min(state.round, 12), state.buttons[seat]),
                *((players, at), (players, at, buttons), shown[:seat] + shown[seat + 1 :]),
            ],
            [(), (players, bet), (players, at, bet), (players, bet, taken), (at, buttons, bet)],
        )
        earlier = (*earlier[-1:], dial)


def _earlier_dials(clues: Sequence[Hashable], dials: Array) -> Array:
    """Count, by round and dial, how often it was dialled in earlier rounds with the same clue."""
    numbers = {clue: number for number, clue in enumerate(dict.fromkeys(clues))}
    cases = np.array([numbers[clue] for clue in clues])
    order = cases.argsort(kind="stable")
    dialled = np.eye(4)[dials[order]]
    before, counts = dialled.cumsum(axis=0) - dialled, np.empty_like(dialled)
    counts[order] = before - before[cases[order].searchsorted(cases[order])]
    return counts


def _beliefs(clues: Sequence[Sequence[Hashable]], priors: Array, dials: Array) -> Array:
    """Return the chances of each round's dial, as they seem before it is shown.

    The reader counts dials under each theory, and trusts the theories that have predicted well.
    """
    counts = np.stack([_earlier_dials(theory, dials) for theory in zip(*clues)], axis=1)
    learnt = (counts + 2 * priors[:, None]) / (counts.sum(axis=2, keepdims=True) + 2)
    opinions = np.concatenate([priors[:, None], learnt], axis=1)
    trusts = [[1 / opinions.shape[1]] * opinions.shape[1]]
    for foreseen in opinions[np.arange(len(dials) - 1), :, dials[:-1]].tolist():
        shares = list(map(mul, trusts[-1], foreseen))
        total = sum(shares)
        # A theory never loses all trust, since one with many cases is slow to learn.
        trusts.append([share / total + 1e-6 for share in shares])
    found: Array = (np.array(trusts)[..., None] * opinions).sum(axis=1)
    return found


def _choices(odds: Array) -> Array:
    """Return the chances of a reader who picks evenly among the likeliest of each row."""
    is_best = odds > odds.max(axis=1, keepdims=True) - 1e-9
    found: Array = is_best / is_best.sum(axis=1, keepdims=True)
    return found


def _guessed(beliefs: Array, dials: Array) -> float:
    return float(_choices(beliefs)[np.arange(len(dials)), dials].mean())


def _hit(beliefs: Array, rounds: Sequence[_SeenRound]) -> float:
    """Return the next player's chance to hit with one button, if all further dials are even."""
    dials, taken, further = np.array(
        [(one.dial, one.bet - one.others[0], len(one.others) - 1) for one in rounds]
    ).T
    hits = 0.0
    for count in set(further.tolist()):
        sums = np.array([np.convolve(dial, even_dials(count)) for dial in np.eye(4)])
        rows = further == count
        is_free = np.arange(sums.shape[1]) != taken[rows, None]
        hits += (_choices(np.where(is_free, beliefs[rows] @ sums, -1)) * sums[dials[rows]]).sum()
    return float(hits) / len(rounds)


def measure(games: Iterable[tuple[History, int]]) -> list[Tell]:
    rounds = list(islice((one for game in games for one in _rounds(*game)), MOST_ROUNDS))
    if not rounds:
        return []
    dials, even = np.array([one.dial for one in rounds]), np.tile(EVEN, (len(rounds), 1))
    before = _beliefs([one.before for one in rounds], even, dials)
    after = _beliefs([one.after for one in rounds], before, dials)
    unseen, seen = _guessed(before, dials), _guessed(after, dials)
    hits, blind = _hit(after, rounds), _hit(even, rounds)
    return [
        Tell("dial", "An observer guesses its dial before any bet", unseen, 0.25),
        Tell("bet", "An observer guesses its dial after its first bet", seen, unseen),
        Tell("reader", "An observer hits the sum with one button", hits, blind),
    ]
