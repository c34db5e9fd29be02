"""This module runs the networks that say how each player stands between two turns.

There is one network for each goal and player count. `training/heckmeck.py` trains them.
"""

from functools import cache
from pathlib import Path

import numpy as np

from arena.games.arrays import Array
from arena.games.heckmeck.engine.positions import BIT, HIGHEST, LOWEST, TILE_WORMS, WORMS, Positions
from arena.games.interface import Goal
from arena.games.networks import Layers, activations, load_layers

GRILL_FEATURES, STACK_FEATURES = 24, 40
_IS_TILE = np.eye(len(BIT), dtype=np.float32)[:, 1:].copy()


def _grill(positions: Positions) -> Array:
    grill = positions.grill
    size = np.bitwise_count(grill)
    rows = np.empty((GRILL_FEATURES, len(grill)), np.float32)
    rows[:16] = grill & BIT[1:, None] > 0
    rows[16:20] = size / 8, WORMS[grill] / 20, (LOWEST[grill] - 1) / 8, (HIGHEST[grill] - 1) / 8
    rows[20:] = size == 1, size == 2, positions.flip_if_empty_handed, positions.flip_returned_tile
    return rows.T


def _stacks(positions: Positions) -> Array:
    held, upper = positions.held, [positions.tile_at(depth) for depth in range(4)]
    size = np.bitwise_count(held)
    # The networks were trained with the lower of two tiles shown as the fourth one too.
    upper[3] = np.where(size == 2, upper[1], upper[3])
    rows = np.empty((*held.shape, STACK_FEATURES), np.float32)
    columns = WORMS[held] / 8, HIGHEST[held] / 16, size / 4, size == 0, *TILE_WORMS[upper] / 4
    for at, column in enumerate(columns):
        rows[:, :, at] = column
    rows[:, :, 8:24] = _IS_TILE.take(upper[0], axis=0)
    rows[:, :, 24:] = _IS_TILE.take(upper[1], axis=0)
    return rows.reshape(len(held), -1)


def features(positions: Positions, goal: Goal) -> Array:
    """Return a network's input row for each position. None of them is over."""
    players = positions.held.shape[1]
    plain = np.hstack([_grill(positions), _stacks(positions)])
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


def evaluate(layers: Layers, positions: Positions, goal: Goal) -> Array:
    """Return every player's chance in each position, starting with the next to move."""
    chances, is_over = np.empty(positions.held.shape), positions.is_over
    if is_over.any():
        chances[is_over] = positions.rows(is_over).achieved(goal)
        positions = positions.rows(~is_over)
    if len(positions.grill):
        chances[~is_over] = inputs_and_chances(layers, features(positions, goal), goal)[-1]
    return chances


@cache
def _layers(players: int, goal: Goal) -> Layers:
    return load_layers(Path(__file__).with_name(f"{goal}.npz"), str(players))


def estimate(positions: Positions, goal: Goal) -> Array:
    """Return the chance of reaching the goal, by position and player from the next mover on."""
    if goal not in ("first", "places"):
        raise ValueError(f'The goal is "places" or "first", not {goal!r}.')
    players = positions.held.shape[1]
    goal = goal if players > 2 else "first"  # Between two players, the goals are the same.
    # The last bits of a sum differ with the machine and with the number of positions. Rounding
    # keeps them from deciding anything.
    return evaluate(_layers(players, goal), positions, goal).round(8)
