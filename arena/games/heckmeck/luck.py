"""How much of a result was the dice's doing.

A roll's luck is the value of the turn after it, minus that value's exact expectation over all
rolls. So its mean is zero for any estimate of value; a good estimate only removes more noise.
"""

from collections.abc import Callable
from math import sqrt, tanh

import numpy as np

from arena.games.heckmeck.dice import Roll, roll_of
from arena.games.heckmeck.rules import HeckmeckState, worms
from arena.games.heckmeck.solver import Solution
from arena.games.heckmeck.toolbox import Position, after, endings, stop_values
from arena.games.interface import CHANCE, History, share_ahead

Evaluation = Callable[[Position, int], float]


def share_beaten(position: Position, seat: int) -> float:
    """Estimate the share of opponents that a seat will finish ahead of.

    A lead counts for more as the grill empties, and a top tile, which can still be lost, for
    less. The constants are a least-squares fit to the champion's two-player network.
    """
    players = len(position.stacks)
    if position.ranks:
        return share_ahead(position.ranks, seat)
    held = [worms(*stack) - 0.12 * worms(*stack[-1:]) for stack in position.stacks]
    held[position.turn % players] += 0.64
    scale = 0.285 / sqrt(len(position.grill))
    return 0.5 + sum(tanh(scale * (held[seat] - other)) for other in held) / 2 / (players - 1)


def luck(history: History, players: int, estimate: Evaluation = share_beaten) -> list[float]:
    turns: dict[int, list[tuple[HeckmeckState, Roll]]] = {}
    for state, step in history:
        if step.seat == CHANCE:
            turns.setdefault(state.turn, []).append((state, roll_of(tuple(step.chance))))
    stops = []
    for (state, _), *_ in turns.values():
        values = {
            ending: estimate(after(state, ending, state.rules), state.player)
            for ending in endings(state)
        }
        stops.append(stop_values(values))
    solved = Solution(np.array(stops).T.copy())
    own = [0.0] * players
    for column, thrown in enumerate(turns.values()):
        turn = solved.column(column)
        for state, roll in thrown:
            own[state.player] += turn.landed(state.hand, roll) - float(turn.rolling(state.hand))
    # What one seat gains, the others lose in equal parts.
    return [mine - (sum(own) - mine) / (players - 1) for mine in own]
