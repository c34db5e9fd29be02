"""This module measures how much of a result the dice caused.

A roll's luck is the value of the turn after it, minus that value's exact expectation over all
rolls. So its mean is zero for any estimate of value; a good estimate only removes more noise.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from arena.games.heckmeck.dice import Roll, roll_of
from arena.games.heckmeck.engine import network
from arena.games.heckmeck.engine.turns import Estimate, solved_turns
from arena.games.heckmeck.rules import HeckmeckState
from arena.games.interface import History
from arena.games.state import CHANCE

share_beaten: Estimate = partial(network.estimate, goal="places")


def luck(
    histories: Sequence[History], players: int, estimate: Estimate = share_beaten
) -> list[list[float]]:
    """Return each seat's luck in each game."""
    rolls: list[Roll] = []
    games: list[int] = []

    def states_before_rolls() -> Iterator[HeckmeckState]:
        for game, history in enumerate(histories):
            for state, step in history:
                if step.seat == CHANCE:
                    rolls.append(roll_of(tuple(step.chance)))
                    games.append(game)
                    yield state

    lucks = np.zeros((len(histories), players))
    for states, turns, solved in solved_turns(states_before_rolls(), estimate, every_seat=True):
        done = slice(len(states))
        gains = solved.landed(turns, states, rolls[done]) - solved.rolling(turns, states)
        # This adds roll by roll, so a game's sum does not depend on where a group of turns ends.
        np.add.at(lucks, games[done], gains)
        del rolls[done], games[done]
    by_game: list[list[float]] = lucks.tolist()
    return by_game
