"""This module learns a policy that bets like some bot, from the rounds that a table of it plays.

A stranger sits at that table, since a responder must know the answers to bets that the bot itself
never makes.
"""

import random

import numpy as np

from arena.games import OVER
from arena.games.arrays import Array
from arena.games.grabby import Move, Rules, sum_odds
from arena.games.grabby.engine.crowd import CrowdRounds
from arena.games.grabby.engine.crowd_policy import CrowdPolicy
from arena.games.grabby.rules import GrabbyState
from training.matches import Side
from training.rounds import Network, play

LESSON, RATE = 128, 2e-3


def _strangers_move(state: GrabbyState, rng: random.Random) -> Move:
    if state.phase not in ("first", "second"):
        return rng.choice(state.moves)
    odds = sum_odds(state.view())
    bets = [move for move in state.moves if move.action == "bet"]
    return rng.choices(bets, [odds[move.number] + 0.02 for move in bets])[0]


def watch(table: Side, players: int, games: int) -> dict[int, list[list[int]]]:
    """Play games at this table, and return a row for each round, by the players still in.

    A row has the stranger's place, and then everybody's buttons, dials and bets.
    """
    rows, rng = dict[int, list[list[int]]](), random.Random(players)
    for game in range(games):
        state, stranger = GrabbyState(Rules(), (Rules().buttons,) * players), game % players
        while len(order := state.order) > 2 and state.seat != OVER and stranger in order:
            buttons, number, none = state.buttons, state.round, 3 * len(order) + 1
            while state.round == number:
                state.apply(
                    _strangers_move(state, rng) if state.seat == stranger else table.one(state)
                )
            assert state.last
            row = [order.index(stranger), *(buttons[seat] for seat in order)]
            row += [state.last.dials[seat] or 0 for seat in order]
            row += [(*state.last.bets[seat], none)[nth] for nth in (0, 1) for seat in order]
            rows.setdefault(len(order), []).append(row)
    return rows


def _learn(network: Network, rows: Array, rate: float) -> None:
    players, each = rows.shape[1] // 4, np.arange(len(rows))
    strangers, buttons, dials, bets = np.split(rows, [1, 1 + players, 1 + 2 * players], axis=1)
    counts = (strangers != np.arange(players))[..., None]
    start, policy = (
        CrowdRounds.begin(np.zeros(len(rows), int), buttons),
        CrowdPolicy(network.layers, False),
    )
    played = play(start, policy, lambda step, shown, chances: bets[:, step])
    errors = np.zeros_like(played.bets.chances)
    for step in range(2 * players):
        dial = dials[:, step % players]
        errors[step, each, dial] = played.bets.chances[step, each, dial]
        errors[step, each, dial, bets[:, step]] -= 1
        errors[step] *= counts[:, step % players, None]
    dial_errors = (played.dials.chances - np.eye(4, dtype=np.float32)[dials]) * counts
    network.correct(played.shown, played.inputs, dial_errors, errors, rate)


def imitate(rows: list[list[int]], steps: int, seed: int) -> CrowdPolicy:
    rng, seen = np.random.default_rng(seed), np.array(rows)
    network = Network(seen.shape[1] // 4, rng)
    for step in range(steps):
        _learn(network, seen[rng.integers(len(seen), size=LESSON)], RATE * (1 - step / steps))
    return CrowdPolicy(network.layers, uses_tables=False)
