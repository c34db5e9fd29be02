"""This module measures how much of a result the dice caused.

A roll's luck is the value of the turn after it, minus that value's exact expectation over all
rolls. So its mean is zero for any estimate of value; a good estimate only removes more noise.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from arena.games.heckmeck.dice import Hand, Roll, roll_of
from arena.games.heckmeck.engine import network
from arena.games.heckmeck.engine.turns import Estimate, TurnSteps, solved_turns
from arena.games.heckmeck.rules import HeckmeckState, Rules
from arena.games.interface import History
from arena.games.replay import Replay, deal_luck
from arena.games.state import CHANCE

share_beaten: Estimate = partial(network.estimate, goal="places")

_Turn = TurnSteps[tuple[int, Hand, Roll]]
"""Each roll of a turn has its game's index, and the hand that was kept before it."""


def _turns_in(history: History) -> Iterator[_Turn]:
    turns: dict[int, _Turn] = {}
    for state, step in history:
        if step.seat == CHANCE:
            _, rolls = turns.setdefault(state.turn, TurnSteps(state, []))
            rolls.append((0, state.hand, roll_of(tuple(step.chance))))
    return iter(turns.values())


def _replayed_turns(game: int, played: Replay, players: int, rules: Rules) -> list[_Turn]:
    """Play a game again. A history would take twice as long, as it copies every state."""
    state, dice = HeckmeckState(rules, ((),) * players), deal_luck(played.seed)
    turns: list[_Turn] = []
    for choice in (*played.choices, None):
        while state.seat == CHANCE:
            kept = state.hand
            if not kept.depth:
                turns.append(TurnSteps(state.copy(), rolls := []))
            state.chance(dice)
            rolls.append((game, kept, state.roll))
        if choice is not None:
            state.apply(state.moves[choice])
    return turns


def _lucks(
    turns: Iterable[_Turn], games: int, players: int, estimate: Estimate
) -> list[list[float]]:
    lucks = np.zeros((games, players))
    for steps, positions, solved in solved_turns(iter(turns), estimate, every_seat=True):
        indices, hands, rolls = zip(*steps)
        gains = solved.landed(positions, hands, rolls) - solved.rolling(positions, hands)
        # This adds roll by roll, so a game's sum does not depend on where a group of turns ends.
        np.add.at(lucks, np.array(indices), gains)
    by_game: list[list[float]] = lucks.tolist()
    return by_game


def luck(history: History, players: int, estimate: Estimate = share_beaten) -> list[float]:
    return _lucks(_turns_in(history), 1, players, estimate)[0]


def luck_many(games: Sequence[Replay], players: int, rules: Rules) -> list[list[float]]:
    turns = (_replayed_turns(game, played, players, rules) for game, played in enumerate(games))
    return _lucks(chain.from_iterable(turns), len(games), players, share_beaten)
