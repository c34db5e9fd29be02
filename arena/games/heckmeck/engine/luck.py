"""This module measures how much of a result the dice caused.

A roll's luck is the value of the turn after it, minus that value's exact expectation over all
rolls. So its mean is zero for any estimate of value; a good estimate only removes more noise.
"""

from functools import partial
from itertools import tee

from arena.games.heckmeck.dice import roll_of
from arena.games.heckmeck.engine import network
from arena.games.heckmeck.engine.turns import Estimate, solved_turns
from arena.games.interface import History
from arena.games.state import CHANCE

share_beaten: Estimate = partial(network.estimate, goal="places")


def luck(history: History, players: int, estimate: Estimate = share_beaten) -> list[float]:
    before, thrown = tee((state, step) for state, step in history if step.seat == CHANCE)
    turns = solved_turns((state for state, _ in before), estimate, every_seat=True)
    lucks = [0.0] * players
    for (state, turn), (_, step) in zip(turns, thrown):
        landed = turn.landed(state.hand, roll_of(tuple(step.chance)))
        for seat, expected in enumerate(turn.rolling(state.hand)):
            lucks[seat] += landed[seat] - expected
    return lucks
