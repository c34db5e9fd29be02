"""Train a Heckmeck policy by self-play, with an actor and a critic, in NumPy alone.

Usage: python train.py [STEPS], then: arena compare policy greedy --game heckmeck
"""

import sys
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from policy.network import (
    ACTIONS,
    ENCODING,
    Array,
    activations,
    best_actions,
    features,
    likings,
    part,
)

import arena.gymnasium

STEPS = int(sys.argv[1]) if sys.argv[1:] else 8000
GAMES, WIDTH, RATE, ENTROPY_WEIGHT = 1024, 96, 0.003, 0.03
rng = np.random.default_rng(1)

sizes = [features(np.zeros((1, ENCODING.size))).shape[1], WIDTH, WIDTH, ACTIONS + 1]
layers = [rng.normal(0, n**-0.5, (n + 1, m)).astype(np.float32) for n, m in pairwise(sizes)]
speeds, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))


def lead(observations: Array) -> Array:
    """Return the learner's lead in worms. Its change teaches sooner than the final reward would."""
    return np.ravel(40 * (part(observations, "worms_0") - part(observations, "worms_1")))


def descend(seen: list[Array], slope: Array, rate: float) -> None:
    """Take one step of Adam, given the slope of the loss at the output."""
    for at in reversed(range(len(layers))):
        gradient = np.vstack([seen[at].T @ slope, slope.sum(axis=0)])
        slope = slope @ layers[at][:-1].T * (seen[at] > 0)
        speeds[at] += 0.1 * (gradient - speeds[at])
        squares[at] += 0.01 * (gradient**2 - squares[at])
        layers[at] -= rate * speeds[at] / (np.sqrt(squares[at]) + 1e-8)


# The opponent is the function by which the bot will play, with the layers as they are learnt.
env = arena.gymnasium.vector_env("heckmeck", GAMES, opponents=[partial(best_actions, layers)])
now, _ = env.reset(seed=1)
for step in range(STEPS):
    left = 1 - step / STEPS
    seen = activations(layers, now["observation"])
    liking = likings(seen[-1], now["action_mask"])
    actions = (liking + rng.gumbel(size=liking.shape)).argmax(axis=1)
    then, _, terminated, truncated, _ = env.step(actions)

    # The critic looks only as far as the learner's next turn.
    before, after = now["observation"], then["observation"]
    goes_on = part(after, "kept").any(axis=1)
    gain = np.where(goes_on, activations(layers, after)[-1][:, -1], lead(after) - lead(before))
    # Where a game has ended, `after` belongs to the next game, so that step teaches nothing.
    surprise = (gain - seen[-1][:, -1]) * ~(terminated | truncated)

    logs = liking - liking.max(axis=1, keepdims=True)
    logs -= np.log(np.exp(logs).sum(axis=1, keepdims=True))
    odds = np.exp(logs)
    slope = (odds - np.eye(ACTIONS)[actions]) * surprise[:, None]
    slope += ENTROPY_WEIGHT * left * odds * (logs - (odds * logs).sum(axis=1, keepdims=True))
    descend(seen, np.column_stack([slope, -surprise / 2]).astype(np.float32), RATE * left)
    now = then

np.savez(Path(__file__).parent / "policy" / "weights.npz", *layers)
