"""Train a linear Heckmeck policy with REINFORCE in the PettingZoo environment.

Usage: python train.py [GAMES], then: arena compare policy random --game heckmeck
"""

import sys
from pathlib import Path

import numpy as np

import arena.pettingzoo

env = arena.pettingzoo.env("heckmeck", players=2, opponents={1: "random"})
rng = np.random.default_rng(1)
weights = np.zeros((env.action_space("player_0").n, 14))
baseline = 0.0
for game in range(int(sys.argv[1]) if sys.argv[1:] else 3000):
    env.reset(seed=game)
    gradient = np.zeros_like(weights)
    for _ in env.agent_iter():
        seen, reward, over, _, _ = env.last()
        if over:
            weights += 0.1 * (reward - baseline) * gradient
            baseline += 0.05 * (reward - baseline)
            env.step(None)
            continue
        dice = np.append(seen["observation"][:13], 1)
        odds = np.exp(weights @ dice) * seen["action_mask"]
        odds /= odds.sum()
        action = rng.choice(len(odds), p=odds)
        gradient += np.outer(np.eye(len(odds))[action] - odds, dice)
        env.step(action)
np.save(Path(__file__).parent / "policy" / "weights.npy", weights)
print(f"Mean reward against random, lately: {baseline:+.2f}")
