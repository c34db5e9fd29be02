"""This module reads the equilibrium of Grabby between two, and prices each move against it.

A position is the token holder's buttons and the other's. The axes of a whole round are both
dials, both first bets and both second bets, the holder's first each time. A hit always removes a
button. `training/grabby.py` solves for the tables.
"""

from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.rules import Rules, View

Pair = tuple[int, int]

MOST_BUTTONS = 8
PASS = 7
"""The column of `pass` follows those of the seven holes."""
VARIANTS = (Rules(), Rules(miss="nearest"), Rules(miss="nearest", lone_button="safe"))
ROUND = (4, 4, 7, 7, 8, 8)
OUTCOMES = list(product((0, 1), repeat=3))
"""An outcome is the buttons lost by the holder and by the other, and whether the token passes."""
ILLEGAL = len(OUTCOMES)
_TREMBLE = 1e-9
"""A move that the equilibrium never makes gets this chance, so that beliefs exist after it."""


def variant(rules: Rules) -> int:
    """Return the index of these rules in VARIANTS.

    Between two players `two_nearest` spares both, so `lone_button` then changes nothing.
    """
    return 0 if rules.miss == "two_nearest" else 1 if rules.lone_button == "lost" else 2


def within_tables(pair: Pair) -> Pair:
    """Reduce buttons beyond the tables' range to a position with the same lead and fewer."""
    excess = max(0, max(pair) - MOST_BUTTONS)
    holder, other = (max(min(left, 2), left - excess) for left in pair)
    return holder, other


@cache
def _outcomes(rules: Rules, pair: Pair) -> Array:
    dial, other_dial, first, other_first, second, other_second = np.ix_(*map(np.arange, ROUND))

    def distance(one: Array, two: Array) -> Array:
        total = dial + other_dial
        nearer: Array = np.minimum(abs(one - total), np.where(two == PASS, 9, abs(two - total)))
        return nearer

    def loses(gap: Array, rival: Array, two: Array) -> Array:
        is_exposed = (rules.miss == "nearest") & ((two != PASS) | (rules.lone_button == "lost"))
        lost: Array = (gap > rival) & ((rival == 0) | is_exposed)
        return lost

    def is_legal(two: Array, buttons: int, *taken: Array) -> Array:
        is_free = np.all(np.broadcast_arrays(*(two != hole for hole in taken)), axis=0)
        legal: Array = (two == PASS) | (is_free & (buttons > 1))
        return legal

    holder, rival = distance(first, second), distance(other_first, other_second)
    index = (
        4 * loses(holder, rival, second) + 2 * loses(rival, holder, other_second) + (rival < holder)
    )
    legal = (first != other_first) & is_legal(second, pair[0], first, other_first)
    legal = legal & is_legal(other_second, pair[1], first, other_first, second)
    return np.where(legal, index, ILLEGAL)


def outcomes(rules: Rules, pair: Pair) -> Array:
    """Return an array that gives, for every way to play a round, its index in OUTCOMES."""
    return _outcomes(rules, (min(pair[0], 2), min(pair[1], 2)))


def payoffs(pair: Pair, values: dict[Pair, float]) -> Array:
    """Return the holder's chance to win after each outcome."""
    chances = []
    for holder_loss, other_loss, passes in OUTCOMES:
        holder, other = pair[0] - holder_loss, pair[1] - other_loss
        if not (holder and other):
            chances.append(float(holder > 0))
        else:
            chances.append(1 - values[other, holder] if passes else values[holder, other])
    return np.array([*chances, 0.0])


@cache
def tables() -> dict[str, Array]:
    """Load a table for each role and phase, with the weights of the moves.

    Its axes are the variant, the position, what the mover knows, and the move.
    """
    with np.load(Path(__file__).with_name("duel.npz")) as file:
        return dict(file)


def _plans(rules: int, pair: Pair) -> tuple[Array, Array]:
    """Return each player's chance of making their moves, for every way to play a round."""
    legal = outcomes(VARIANTS[rules], pair) != ILLEGAL

    def chances(name: str, allowed: Array | bool = True) -> Array:
        weights = (tables()[name][rules, pair[0] - 1, pair[1] - 1] / 65535 + _TREMBLE) * allowed
        shares: Array = weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-300)
        return shares

    holder = chances("holder_dial")[:, None] * chances("holder_first")
    holder = holder[..., None, None] * chances("holder_second", legal.any(axis=(1, 5)))
    other = chances("other_dial")[:, None, None] * chances("other_first", legal.any(axis=(0, 4, 5)))
    other = other[..., None, None] * chances("other_second", legal.any(axis=0))
    return holder[:, None, ..., None], other[None]


@cache
def _values(rules: int, most: int) -> dict[Pair, float]:
    values = dict(_values(rules, most - 1)) if most > 1 else {}
    for least in range(1, most + 1):
        # A miss can repeat the position with either holder, so the two are found together.
        chances = {}
        for pair in ((least, most), (most, least)):
            holder, other = _plans(rules, pair)
            table = outcomes(VARIANTS[rules], pair).ravel()
            chances[pair], values[pair] = np.bincount(table, (holder * other).ravel(), 9), 0.5
        for pair in [*chances] * 40:
            values[pair] = float(chances[pair] @ payoffs(pair, values))
    return values


def value(rules: Rules, pair: Pair) -> float:
    """Return the holder's chance to win at the start of a round."""
    if not all(pair):
        return float(pair[0] > 0)
    pair = within_tables(pair)
    return _values(variant(rules), max(pair))[pair]


@cache
def _worths(rules: int, pair: Pair) -> dict[str, Array]:
    """Return the chance to win after each move and best play, in arrays shaped like the tables."""
    table = outcomes(VARIANTS[rules], pair)
    payoff, legal = payoffs(pair, _values(rules, max(pair)))[table], table != ILLEGAL
    holder, other = (plan * legal for plan in _plans(rules, pair))

    def given(total: Array, chance: Array) -> Array:
        expected: Array = total / np.maximum(chance, 1e-300)
        return expected

    second = (other * payoff).sum(axis=(1, 5))
    first = second.max(axis=3).sum(axis=2)
    found = {
        "holder_second": given(second, other.sum(axis=(1, 5))),
        "holder_first": first,
        "holder_dial": first.max(axis=1),
    }
    second, reach = (holder * (1 - payoff)).sum(axis=0), holder.sum(axis=0)
    first = second.max(axis=4).sum(axis=3)
    return found | {
        "other_second": given(second, reach),
        "other_first": given(first, reach.max(axis=4).sum(axis=3)),
        "other_dial": first.max(axis=2).sum(axis=1),
    }


class DuelDecision(NamedTuple):
    """A DuelDecision locates a dial or a bet between two players in the tables."""

    table: str
    rules: int
    pair: Pair
    known: tuple[int, ...]
    columns: list[int]
    """These are the table's columns for the legal moves."""

    @classmethod
    def at(cls, view: View, rules: Rules) -> "DuelDecision":
        holder, known = view.token, []
        other = next(seat for seat, left in enumerate(view.buttons) if left and seat != holder)
        if view.dial is not None:
            known += [view.dial, *view.bets[holder][:1], *view.bets[other][:1]]
        if view.phase == "second" and view.seat == other:
            known += view.bets[holder][1:] or [PASS]
        return cls(
            f"{'holder' if view.seat == holder else 'other'}_{view.phase}",
            variant(rules),
            within_tables((view.buttons[holder], view.buttons[other])),
            tuple(known),
            [PASS if move.action == "pass" else move.number for move in view.moves],
        )

    def weights(self) -> list[int]:
        """Return the weight that the equilibrium gives each legal move.

        All are 0 if the mover has already made a move that the equilibrium never makes.
        """
        row = tables()[self.table][self.rules, self.pair[0] - 1, self.pair[1] - 1, *self.known]
        return list(map(row.tolist().__getitem__, self.columns))

    def worths(self) -> list[float]:
        """Return each legal move's chance to win, capped at that of the equilibrium's moves.

        The cap matters after a bet that the equilibrium never makes, since any belief about the
        dial behind that bet is a guess.
        """
        found = _worths(self.rules, self.pair)[self.table][self.known][self.columns].tolist()
        best = min((worth for worth, weight in zip(found, self.weights()) if weight), default=1.0)
        return [min(worth, best) for worth in found]
