"""A policy that bets like a table of some bot, learnt from the rounds that it has shown."""

import numpy as np

from arena.games import OVER
from arena.games.grabby import Rules
from arena.games.grabby.crowd import Array, Layers, Rounds
from arena.games.grabby.rules import GrabbyState
from training.matches import Side
from training.rounds import Network, play

LESSON, RATE = 128, 2e-3


def watch(table: Side, players: int, games: int) -> dict[int, list[list[int]]]:
    """By the players still in, a row for each round: its buttons, its dials, and its bets."""
    rows: dict[int, list[list[int]]] = {}
    for _ in range(games):
        state = GrabbyState(Rules(), (Rules().buttons,) * players)
        while len(order := state.order) > 2 and state.seat != OVER:
            buttons, number, none = state.buttons, state.round, 3 * len(order) + 1
            while state.round == number:
                state.apply(table.one(state))
            assert state.last
            row = [buttons[seat] for seat in order] + [state.last.dials[s] or 0 for s in order]
            row += [(*state.last.bets[seat], none)[nth] for nth in (0, 1) for seat in order]
            rows.setdefault(len(order), []).append(row)
    return rows


def _learn(network: Network, rows: Array, rate: float) -> None:
    players, each = rows.shape[1] // 4, np.arange(len(rows))
    buttons, dials, bets = np.split(rows, [players, 2 * players], axis=1)
    start = Rounds.begin(np.zeros(len(rows), int), buttons)
    played = play(start, network.layers, lambda step, sight, chances: bets[:, step])
    errors = np.zeros_like(played.chances)
    for step in range(2 * players):
        own = dials[:, step % players]
        errors[step, each, own] = played.chances[step, each, own]
        errors[step, each, own, bets[:, step]] -= 1
    dial_errors = played.dials - np.eye(4, dtype=np.float32)[dials]
    network.correct(played.sight, played.inputs, dial_errors, errors, rate)


def imitate(rows: list[list[int]], steps: int, seed: int) -> Layers:
    rng, seen = np.random.default_rng(seed), np.array(rows)
    network = Network(seen.shape[1] // 4, rng)
    for step in range(steps):
        _learn(network, seen[rng.integers(len(seen), size=LESSON)], RATE * (1 - step / steps))
    return network.layers
