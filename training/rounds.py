"""This module plays many rounds of Grabby at once by a policy, and keeps what learning needs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import crowd
from arena.games.grabby.engine.crowd import CrowdRounds, NetworkInput
from arena.games.grabby.engine.crowd_policy import CrowdPolicy
from arena.games.networks import activations
from training.adam import Soap

WIDTH = 128


def draw(chances: Array, rng: np.random.Generator) -> Array:
    """Draw an index along the last axis, with these chances."""
    sums = chances.cumsum(axis=-1)
    drawn: Array = (sums <= rng.random((*sums.shape[:-1], 1)) * sums[..., -1:]).sum(axis=-1)
    return drawn


def positions(players: int, count: int, rng: np.random.Generator, others: float) -> CrowdRounds:
    """Draw rounds from all stages of a game. About a share `others` vary the default rules."""
    is_other = rng.random(count) < others
    variants = is_other * rng.integers(len(crowd.VARIANTS), size=count)
    usual, other = rng.choice([2, 3, 3, 4, 4, 4], count), rng.choice([2, 3, 4, 5, 5], count)
    shares = (1 - rng.random((count, players))) ** rng.choice([1, 1, 0.5, 0.2], (count, 1))
    buttons = np.ceil(np.where(is_other, other, usual)[:, None] * shares)
    return CrowdRounds.begin(variants, buttons.astype(int))


class Choices(NamedTuple):
    chances: Array
    liked: Array
    """These are the network's chances, even where the tables override them."""


class Played(NamedTuple):
    end: CrowdRounds
    shown: NetworkInput
    """This and the `inputs` of the policy's layers cover every step, starting with the dials."""
    inputs: list[Array]
    dials: Choices
    """The dials' chances are indexed by round, player and dial."""
    bets: Choices
    """The bets' chances are indexed by bet, round, dial and move."""
    beliefs: Array
    """These are the chances of the mover's dial before each bet, by bet, round and dial."""


def play(
    rounds: CrowdRounds, policy: CrowdPolicy, choose: Callable[[int, NetworkInput, Array], Array]
) -> Played:
    """Play the rounds to their end, with the bets that `choose` returns.

    `choose` is given the step, the network's input, and the moves' chances for somebody who cannot
    see the dial.
    """
    all_shown, layers, liked, chances, beliefs = [], [], [], [], []
    for step in range(-1, 2 * rounds.players):
        all_shown.append(shown := rounds.network_input())
        layers.append(activations(policy.layers, shown.rows))
        liked.append(rounds.chances(shown, shown.answer(layers[-1].pop())))
        chances.append(policy.corrected(rounds, liked[-1]))
        if step < 0:
            rounds = rounds.dialled(chances[-1])
            continue
        beliefs.append(rounds.beliefs[:, step % rounds.players])
        moves = choose(step, shown, (beliefs[-1][:, None] @ chances[-1])[:, 0])
        rounds = rounds.after(moves, chances[-1])
    whole = NetworkInput(*map(np.concatenate, zip(*all_shown)))
    inputs = [whole.rows, *map(np.concatenate, list(zip(*layers))[1:])]
    dials, bets = Choices(chances[0], liked[0]), Choices(np.array(chances[1:]), np.array(liked[1:]))
    return Played(rounds, whole, inputs, dials, bets, np.array(beliefs))


class Network(Soap):
    """A Network learns either a policy or the worths of the moves."""

    def __init__(self, players: int, rng: np.random.Generator) -> None:
        rows, odds, levels, _ = positions(players, 1, rng, 0).network_input()
        super().__init__([rows.shape[1], WIDTH, WIDTH, sum(odds.shape[1:]) + levels.shape[1]], rng)
        self.layers[-1] *= 0.05

    def correct(
        self, shown: NetworkInput, inputs: list[Array], dials: Array, bets: Array, rate: float
    ) -> None:
        """Descend along a loss's gradients, shaped like the `dials` and `bets` that were played."""
        error = np.concatenate([np.zeros_like(bets[:1]), bets])
        error[0, :, :, : dials.shape[1]] = dials.transpose(0, 2, 1)
        flat = error.reshape(len(shown.rows), -1) / np.float32(len(dials))
        by_dial = flat.reshape(len(flat), 4, -1) @ np.ones((error.shape[-1], 1), np.float32)
        weights = (shown.odds @ flat[..., None])[..., 0], (shown.levels @ by_dial)[..., 0]
        self.descend(inputs, np.hstack([flat, *weights]), rate)
