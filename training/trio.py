"""Solve Grabby among three under the default rules, from the fewest buttons up."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import crowd, round_tables, trio
from training.outcomes import Outcomes
from training.regrets import PLAYERS, Plan, Solver, relevance
from training.stages import checkpointed

Buttons = tuple[int, ...]
LESSONS = (20, 40, 140, 300, 300, 400, 400)
"""Lessons come in blocks of these sizes, and a circle's values are renewed after each block."""
SOLVED_GAIN = 4e-4
"""A round counts as solved once a best reply gains no more than this."""
ROUNDING_STEPS = 255, 255, 32
"""Chances are rounded to this many steps, fewest for second bets, which take most space."""
LEAST_RELEVANCE = 2e-4


class Solved(NamedTuple):
    values: Array
    dials: Array
    keys: Array
    weights: Array


def circles(most: int) -> Iterator[list[list[Buttons]]]:
    """Yield the circles of positions for each total of buttons, from the smallest total up.

    A circle is the same buttons with each holder of the token. A miss can lead from one of its
    positions to another, so their values depend on each other.
    """
    every = list(product(range(1, most + 1), repeat=3))
    for total in range(3, 3 * most + 1):
        found = {frozenset(buttons[at:] + buttons[:at] for at in PLAYERS) for buttons in every}
        yield sorted(sorted(circle) for circle in found if sum(min(circle)) == total)


def _rounded(solver: Solver, policies: list[Plan]) -> list[Plan]:
    weights = [Plan(*map(np.round, map(np.multiply, plan, ROUNDING_STEPS))) for plan in policies]
    rounded = solver.policies(weights)
    for player, plan in enumerate(weights):
        plan.second[:] *= relevance(rounded, player)[:, None] > LEAST_RELEVANCE
    return weights


def _decisions(solver: Solver, weights: list[Plan]) -> Iterator[tuple[Array, Array]]:
    """Yield the keys and the weights of the decisions at each step."""
    for step, (bets, holes) in enumerate(solver.steps):
        by_node = weights[step % 3][1 + step // 3].transpose(2, 1, 0)
        rows = np.zeros((len(bets), trio.NO_BET + 1, 4), np.uint8)
        np.add.at(rows, (np.arange(len(bets))[:, None], holes.T), by_node.astype(np.uint8))
        is_kept = rows.any(axis=1) & (len(holes) > 1)
        keys = trio.keys(np.array([solver.buttons]), bets, step)
        yield keys[is_kept], rows.transpose(0, 2, 1)[is_kept]


def solve(circle: list[Buttons], values: Array, effort: float) -> list[Solved]:
    """Solve the positions of one circle. The tabulated `values` are final for fewer buttons."""
    outcomes, solvers = Outcomes(3, {3: values}), [Solver(buttons) for buttons in circle]
    best = {solver: solver.average() for solver in solvers}
    for lessons, solver in product(LESSONS, solvers):
        solver.price(outcomes)
        if solver.gain(best[solver]) > SOLVED_GAIN:
            solver.learn(max(1, round(effort * lessons)))
            best[solver] = min(solver.average(), best[solver], key=solver.gain)
        outcomes.correct(0, np.array(solver.buttons), solver.values(best[solver]))
    found = []
    for solver, policies in best.items():
        keys, weights = map(np.concatenate, zip(*_decisions(solver, _rounded(solver, policies))))
        dials = np.array([plan.dial.ravel() for plan in policies])
        found.append(Solved(solver.values(policies), dials, keys, weights))
    return found


def solve_all(
    pool: Executor,
    folder: Path,
    effort: float,
    say: Callable[[str], object],
    most: int = trio.MOST_BUTTONS,
) -> dict[str, Array]:
    values = np.ones((len(crowd.VARIANTS), *[round_tables.MOST_BUTTONS] * 3, 3))
    dials, parts = np.zeros((*[most] * 3, 3, 4)), []
    for level in circles(most):
        paths = [folder / f"{''.join(map(str, circle[0]))}.pickle" for circle in level]
        futures = [
            pool.submit(checkpointed, path, solve, circle, values.copy(), effort)
            for path, circle in zip(paths, level)
        ]
        for circle, future in zip(level, futures):
            for buttons, solved in zip(circle, future.result()):
                where = tuple(left - 1 for left in buttons)
                values[0, *where], dials[where] = solved.values, solved.dials
                parts.append(solved)
        say(f"trio: {sum(buttons)} buttons of {3 * most}")
    keys = np.concatenate([part.keys for part in parts])
    order = keys.argsort()
    return {
        "values": values[0, :most, :most, :most],
        "dials": dials.astype(np.float32),
        "gaps": np.diff(keys[order], prepend=np.int32(0)),
        "weights": np.concatenate([part.weights for part in parts])[order],
    }
