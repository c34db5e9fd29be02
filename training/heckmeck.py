"""Teach Heckmeck's networks by self-play.

Many games advance together, a turn at a time. Each turn is solved exactly for the network's own
opinion of its endings, and that expectation, free of dice noise, is the position's new target.
"""

import random

import numpy as np

from arena.games.arrays import Array
from arena.games.heckmeck import Position, Rules, Turn, after, endings
from arena.games.heckmeck.dice import TILES
from arena.games.heckmeck.engine.network import evaluate, features, inputs_and_chances
from arena.games.heckmeck.engine.positions import BELOW_TILES, Positions
from arena.games.heckmeck.engine.turns import SolvedTurns
from arena.games.heckmeck.rules import HeckmeckState
from arena.games.heckmeck.toolbox import position_of
from arena.games.interface import Goal
from arena.games.simulation import Simulation
from training.adam import Adam

GAMES_AT_ONCE = 128
MEMORY = 1 << 16
LESSON, LESSONS_PER_TURN = 256, 4
EXPLORE = 0.04
STEPS: dict[Goal, dict[int, int]] = {
    "first": {2: 36_000, 3: 14_000, 4: 12_000, 5: 5_000, 6: 5_000, 7: 5_000},
    "places": {3: 16_000, 4: 10_000, 5: 4_000, 6: 4_000, 7: 4_000},
}


def _new_game(players: int, rng: random.Random) -> tuple[Position, Rules]:
    rules = Rules() if rng.random() < 0.5 else Rules(rng.random() < 0.5, rng.random() < 0.5)
    return Position(0, TILES, ((),) * players, None), rules


def _play_turn(position: Position, rules: Rules, turn: Turn, rng: random.Random) -> Position:
    state = HeckmeckState(rules, position.stacks, position.grill, position.turn)
    game = Simulation(state, rng)
    while state.turn == position.turn:
        game.play(turn.best(game.view()))
    return position_of(state)


def _advance(
    games: list[tuple[Position, Rules]], layers: list[Array], goal: Goal, rng: random.Random
) -> tuple[Array, Array]:
    """Play a turn of every game in place. Return the old positions' features and targets."""
    positions = Positions.of(*zip(*games))
    solved = SolvedTurns(positions, lambda then: evaluate(layers, then, goal))
    rows = features(positions, goal)

    expected, won = [], []
    for i, ((position, rules), turn) in enumerate(zip(games, solved.turns())):
        players = len(position.stacks)
        then, mover = _play_turn(position, rules, turn, rng), position.turn % players
        gains = len(then.stacks[mover]) > len(position.stacks[mover])
        won.append(then.stacks[mover][-1] - BELOW_TILES if gains else 0)
        expected.append(turn.expected)
        if rng.random() < EXPLORE:
            then = after(position, rng.choice(endings(position)), rules)
        games[i] = _new_game(players, rng) if then.ranks else (then, rules)

    # The mover's chance is exact. The others get the sampled ending's, less the mover's luck.
    targets = solved.values[np.arange(len(games)), won]
    others = inputs_and_chances(layers, rows, goal)[-1][:, 1:] + 1e-9
    if goal == "places":
        others = np.maximum(others * (1 - others), 1e-9)
    surprise = targets[:, :1] - np.array(expected)[:, None]
    targets[:, 1:] += surprise * others / others.sum(axis=1, keepdims=True)
    targets[:, 0] = expected
    return rows, targets


def train(players: int, seed: int, effort: float = 1.0, goal: Goal = "first") -> list[Array]:
    """Train the network for one player count, and return its layers."""
    rng, draws = random.Random(f"{seed} {players}"), np.random.default_rng([seed, players])
    games = [_new_game(players, rng) for _ in range(GAMES_AT_ONCE)]
    inputs = features(Positions.of(*zip(*games)), goal).shape[1]
    learner = Adam([inputs, *((160, 80) if players == 2 else (96, 48)), players], draws)
    rows = np.zeros((MEMORY, inputs), np.float32)
    targets = np.zeros((MEMORY, players), np.float32)
    steps = max(1, round(STEPS[goal][players] * effort))
    for step in range(steps):
        seen = step * GAMES_AT_ONCE
        fresh = slice(seen % MEMORY, seen % MEMORY + GAMES_AT_ONCE)
        rows[fresh], targets[fresh] = _advance(games, learner.layers, goal, rng)
        # Early targets go stale fast, so at first only the latest are studied.
        window = min(MEMORY, GAMES_AT_ONCE + seen // 32)
        rate = 1.5e-3 * (1 - step / steps) ** 1.5 + 1e-5
        for _ in range(LESSONS_PER_TURN):
            lesson = (fresh.stop - 1 - draws.integers(window, size=LESSON)) % MEMORY
            *seen_by_layers, chances = inputs_and_chances(learner.layers, rows[lesson], goal)
            # This is the gradient of the cross-entropy.
            learner.descend(seen_by_layers, (chances - targets[lesson]) / LESSON, rate)
    return learner.layers
