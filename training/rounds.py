"""Playing many rounds of Grabby at once by a policy, and keeping what learning needs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import crowd
from arena.games.grabby.engine.crowd import Policy, Rounds, Sight
from arena.games.networks import activations
from training.adam import TurnedAdam

WIDTH = 128


def draw(chances: Array, rng: np.random.Generator) -> Array:
    """By the last axis."""
    sums = chances.cumsum(axis=-1)
    drawn: Array = (sums <= rng.random((*sums.shape[:-1], 1)) * sums[..., -1:]).sum(axis=-1)
    return drawn


def positions(players: int, count: int, rng: np.random.Generator, others: float) -> Rounds:
    """From all over a game. About a share `others` have other rules than the default."""
    is_other = rng.random(count) < others
    variants = is_other * rng.integers(len(crowd.VARIANTS), size=count)
    usual, other = rng.choice([2, 3, 3, 4, 4, 4], count), rng.choice([2, 3, 4, 5, 5], count)
    shares = (1 - rng.random((count, players))) ** rng.choice([1, 1, 0.5, 0.2], (count, 1))
    buttons = np.ceil(np.where(is_other, other, usual)[:, None] * shares)
    return Rounds.begin(variants, buttons.astype(int))


class Choices(NamedTuple):
    chances: Array
    liked: Array
    """The network's own chances, also where the tables have others."""


class Played(NamedTuple):
    end: Rounds
    sight: Sight
    """Of every step in turn, the dialling first. So are the `inputs` of the policy's layers."""
    inputs: list[Array]
    dials: Choices
    """[round, player, dial]"""
    bets: Choices
    """[bet, round, dial, move]"""
    beliefs: Array
    """[bet, round, dial]: about the mover, before the bet."""


def play(rounds: Rounds, policy: Policy, choose: Callable[[int, Sight, Array], Array]) -> Played:
    """`choose` is given the step, and the moves' chances for somebody who cannot see the dial."""
    sights, layers, liked, chances, beliefs = [], [], [], [], []
    for step in range(-1, 2 * rounds.players):
        sights.append(sight := rounds.sight())
        layers.append(activations(policy.layers, sight.rows))
        liked.append(rounds.chances(sight, sight.answer(layers[-1].pop())))
        chances.append(rounds.solved(liked[-1]) if policy.uses_tables else liked[-1])
        if step < 0:
            rounds = rounds.dialled(chances[-1])
            continue
        beliefs.append(rounds.beliefs[:, step % rounds.players])
        moves = choose(step, sight, (beliefs[-1][:, None] @ chances[-1])[:, 0])
        rounds = rounds.after(moves, chances[-1])
    whole = Sight(*map(np.concatenate, zip(*sights)))
    inputs = [whole.rows, *map(np.concatenate, list(zip(*layers))[1:])]
    dials, bets = Choices(chances[0], liked[0]), Choices(np.array(chances[1:]), np.array(liked[1:]))
    return Played(rounds, whole, inputs, dials, bets, np.array(beliefs))


class Network(TurnedAdam):
    """Of a policy or of worths."""

    def __init__(self, players: int, rng: np.random.Generator) -> None:
        rows, odds, levels, _ = positions(players, 1, rng, 0).sight()
        super().__init__([rows.shape[1], WIDTH, WIDTH, sum(odds.shape[1:]) + levels.shape[1]], rng)
        self.layers[-1] *= 0.05

    def correct(
        self, sight: Sight, inputs: list[Array], dials: Array, bets: Array, rate: float
    ) -> None:
        """By the gradients of a loss, shaped like the `dials` and `bets` that were played."""
        error = np.concatenate([np.zeros_like(bets[:1]), bets])
        error[0, :, :, : dials.shape[1]] = dials.transpose(0, 2, 1)
        flat = error.reshape(len(sight.rows), -1) / np.float32(len(dials))
        by_dial = flat.reshape(len(flat), 4, -1) @ np.ones((error.shape[-1], 1), np.float32)
        weights = (sight.odds @ flat[..., None])[..., 0], (sight.levels @ by_dial)[..., 0]
        self.descend(inputs, np.hstack([flat, *weights]), rate)
