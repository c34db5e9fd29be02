"""Solve two-player Grabby exactly, a round at a time, from the fewest buttons up.

A round is a zero-sum game whose payoffs are the values of the positions that follow, and is solved
as a sequence-form linear program. `arena/games/grabby/engine/duel.py` explains the positions and
the axes.
"""

from itertools import product
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from arena.games.arrays import Array
from arena.games.grabby import Rules
from arena.games.grabby.engine.duel import (
    ILLEGAL,
    MOST_BUTTONS,
    ROUND,
    VARIANTS,
    Pair,
    outcomes,
    payoffs,
)


def _sequences(levels: list[Array]) -> tuple[list[Array], Any]:
    """Number one player's legal sequences, and constrain each decision's to sum to its parent's.

    In a level's mask, the last axis is the move and the leading axes are the parent sequence.
    """
    numbers: list[Array] = []
    entries = [(0, 0, 1)]
    row = count = 1
    for legal in levels:
        numbered = np.where(legal, count - 1 + np.cumsum(legal).reshape(legal.shape), -1)
        for known in map(tuple, np.argwhere(legal.any(axis=-1))):
            parent = numbers[-1][known[: numbers[-1].ndim]] if numbers else 0
            entries += [(row, parent, -1), *((row, n, 1) for n in numbered[known][legal[known]])]
            row += 1
        count += int(legal.sum())
        numbers.append(numbered)
    rows, columns, signs = zip(*entries)
    return numbers, sparse.csr_array((signs, (rows, columns)), shape=(row, count))


def solve_round(table: Array, payoff: Array) -> tuple[dict[str, Array], Array]:
    """Return an equilibrium's chances for each decision, and each outcome's chance under it."""
    legal = table != ILLEGAL
    holder, holder_sums = _sequences(
        [np.ones(4, bool), np.ones((4, 7), bool), legal.any(axis=(1, 5))]
    )
    other, other_sums = _sequences([np.ones(4, bool), legal.any(axis=(0, 4, 5)), legal.any(axis=0)])
    holder_leaf = np.broadcast_to(holder[-1][:, None, ..., None], ROUND)[legal]
    other_leaf = np.broadcast_to(other[-1], ROUND)[legal]
    width, duals = holder_sums.shape[1], other_sums.shape[0]
    gain = sparse.csr_array(
        (payoff[table[legal]], (other_leaf, holder_leaf)), shape=(other_sums.shape[1], width)
    )
    solution = linprog(
        -np.eye(1, width + duals, width)[0],
        A_ub=sparse.hstack([-gain, other_sums.T]),
        b_ub=np.zeros(gain.shape[0]),
        A_eq=sparse.hstack([holder_sums, sparse.csr_array((holder_sums.shape[0], duals))]),
        b_eq=np.eye(1, holder_sums.shape[0])[0],
        bounds=[(0, None)] * width + [(None, None)] * duals,
    )
    holder_plan, other_plan = solution.x[:width], -solution.ineqlin.marginals
    strategy = {}
    for role, levels, plan in (("holder", holder, holder_plan), ("other", other, other_plan)):
        for phase, numbers in zip(("dial", "first", "second"), levels):
            weights = np.where((numbers >= 0) & (plan[numbers] > 1e-12), plan[numbers], 0)
            strategy[f"{role}_{phase}"] = weights / (weights.sum(-1, keepdims=True) + 1e-300)
    reach = holder_plan[holder_leaf] * other_plan[other_leaf]
    return strategy, np.bincount(table[legal], reach, ILLEGAL + 1)


def solve(rules: Rules, most: int) -> tuple[dict[Pair, dict[str, Array]], dict[Pair, float]]:
    """Return the strategies and the holder's chance to win, for up to `most` buttons each."""
    pairs = sorted(product(range(1, most + 1), repeat=2), key=sum)
    values = {(holder, other): holder / (holder + other) for holder, other in pairs}
    strategies: dict[Pair, dict[str, Array]] = {}
    for holder, other in pairs:
        if holder > other:
            continue
        # A miss can repeat the position with either holder, so the two are solved together.
        linked = sorted({(holder, other), (other, holder)})
        for _ in range(30):
            before = [values[pair] for pair in linked]
            chances = {}
            for pair in linked:
                strategies[pair], chances[pair] = solve_round(
                    outcomes(rules, pair), payoffs(pair, values)
                )
            for pair in linked * 100:
                values[pair] = float(chances[pair] @ payoffs(pair, values))
            if np.allclose(before, [values[pair] for pair in linked], rtol=0, atol=1e-6):
                break
    return strategies, values


def solve_all() -> dict[str, Array]:
    """Return the champion's tables, by variant of the rules and both players' buttons."""
    solved = [solve(rules, MOST_BUTTONS)[0] for rules in VARIANTS]
    counts = range(1, MOST_BUTTONS + 1)
    return {
        name: np.round(
            np.array([[[each[a, b][name] for b in counts] for a in counts] for each in solved])
            * 65535
        ).astype(np.uint16)
        for name in solved[0][1, 1]
    }
