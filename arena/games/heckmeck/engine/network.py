"""This module runs the networks that say how each player stands between two turns.

There is one network for each goal and player count. `training/heckmeck.py` trains them.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from arena.games.arrays import Array
from arena.games.heckmeck.dice import TILES
from arena.games.heckmeck.rules import Rules, worms
from arena.games.heckmeck.toolbox import Position
from arena.games.interface import Goal, achieved
from arena.games.networks import Layers, activations, load_layers

GRILL_FEATURES, STACK_FEATURES = 24, 40


@lru_cache(maxsize=1 << 14)
def _grill(grill: tuple[int, ...], empty_handed: bool, returned: bool) -> bytes:
    row = [float(tile in grill) for tile in TILES]
    row += [len(grill) / 8, worms(*grill) / 20, (grill[0] - 21) / 8, (grill[-1] - 21) / 8]
    row += [len(grill) == 1, len(grill) == 2, empty_handed, returned]
    return np.array(row, np.float32).tobytes()


@lru_cache(maxsize=1 << 14)
def _stack(stack: tuple[int, ...]) -> bytes:
    row = [worms(*stack) / 8, (max(stack, default=20) - 20) / 16, len(stack) / 4, not stack]
    row += [worms(*stack[-depth - 1 : len(stack) - depth]) / 4 for depth in range(4)]
    row += [stack[-1:] == (tile,) for tile in TILES]
    row += [stack[-2:-1] == (tile,) for tile in TILES]
    return np.array(row, np.float32).tobytes()


def features(positions: Sequence[Position], rules: Sequence[Rules], goal: Goal) -> Array:
    """Return a network's input row for each unfinished position, with the next mover first."""
    players = len(positions[0].stacks)
    parts = []
    for (turn, grill, stacks, _), options in zip(positions, rules):
        first = turn % players
        parts.append(_grill(grill, options.flip_if_empty_handed, options.flip_returned_tile))
        parts += map(_stack, stacks[first:] + stacks[:first])
    plain = np.frombuffer(b"".join(parts), np.float32).reshape(len(positions), -1)
    score = plain[:, GRILL_FEATURES::STACK_FEATURES] * 8
    merit = score + plain[:, GRILL_FEATURES + 1 :: STACK_FEATURES] / 2
    urgency = 1 / np.sqrt(plain[:, 16:17] * 8)
    if goal == "places":
        leads = merit[:, :, None] - merit[:, None, :]
        soon = leads * urgency[:, :, None]
        ahead = leads / 4, np.sign(leads), np.tanh(leads / 2), np.tanh(soon), np.tanh(soon / 3.5)
        return np.hstack([plain, *(part.sum(axis=2) / (players - 1) for part in ahead)])
    ranked = np.sort(merit, axis=1)
    best, second = ranked[:, -1:], ranked[:, -2:-1]
    lead = merit - np.where(merit == best, second, best)
    return np.hstack([plain, lead / 4, np.sign(lead), np.tanh(lead / 2), lead * urgency / 2])


def inputs_and_chances(layers: Layers, rows: Array, goal: Goal) -> list[Array]:
    """Run a network on `rows`. Return the input of each layer, followed by the chances."""
    *seen, logits = activations(layers, rows)
    if goal == "places":
        shares = np.tanh(logits / 2) / 2
        return [*seen, 0.5 + shares - shares.mean(axis=1, keepdims=True)]
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return [*seen, odds / odds.sum(axis=1, keepdims=True)]


def evaluate(
    layers: Layers, positions: Sequence[Position], rules: Sequence[Rules], goal: Goal
) -> Array:
    """Return every player's chance in each position, starting with the next to move."""
    players = len(positions[0].stacks)
    chances = np.zeros((len(positions), players))
    running = []
    for row, position in enumerate(positions):
        if position.ranks:
            first = position.turn % players
            chances[row] = achieved(position.ranks[first:] + position.ranks[:first], goal)
        else:
            running.append(row)
    if running:
        rows = features([positions[i] for i in running], [rules[i] for i in running], goal)
        chances[running] = inputs_and_chances(layers, rows, goal)[-1]
    return chances


@cache
def _layers(players: int, goal: Goal) -> Layers:
    return load_layers(Path(__file__).with_name(f"{goal}.npz"), str(players))


def estimate(positions: Sequence[Position], rules: Rules, goal: Goal) -> Array:
    """Return the chance of reaching the goal, by position and seat."""
    if goal not in ("first", "places"):
        raise ValueError(f'The goal is "places" or "first", not {goal!r}.')
    players = len(positions[0].stacks)
    goal = goal if players > 2 else "first"  # Between two players, the goals are the same.
    chances = evaluate(_layers(players, goal), positions, [rules] * len(positions), goal)
    turns = np.array([position.turn for position in positions])
    by_seat = np.take_along_axis(chances, (np.arange(players) - turns[:, None]) % players, axis=1)
    # Rounding keeps the last bits of a machine's arithmetic from deciding anything.
    return by_seat.round(8)
