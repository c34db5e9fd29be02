"""This module plays whole games of Grabby between one challenger and a table of opponents.

The games go on together, a round at a time, so that a network is asked about many at once.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from arena.games import OVER
from arena.games.arrays import Array
from arena.games.grabby import Move, Rules, equilibrium, equilibrium_many
from arena.games.grabby.engine import crowd
from arena.games.grabby.engine.crowd_policy import CrowdPolicy
from arena.games.grabby.moves import MOVES
from arena.games.grabby.rules import GrabbyState
from arena.games.interface import share_ahead
from arena.plugins.bot import Bot
from bots.grabby_champion.bot import Champion

AT_ONCE = 4000
PASS = MOVES[-1]
States = Sequence[GrabbyState]


class Side(ABC):
    """A Side plays some seats of some games. It may use only what those seats can see."""

    def begin(self, states: States) -> None:  # noqa: B027
        """Start a round in games that all have the same number of players in, at least three."""

    def watch(self, moves: Array) -> None:  # noqa: B027
        """Take note of the holes that were bet on in one step."""

    def many(self, states: Sequence[GrabbyState | None], step: int) -> list[Move]:
        """Return a move for each game: a dial if `step` is below 0, and otherwise a bet.

        None stands for a game in which the player has no bet to place.
        """
        return [self.one(state) if state else PASS for state in states]

    @abstractmethod
    def one(self, state: GrabbyState) -> Move: ...


class Bots(Side):
    def __init__(self, kind: type[Bot], seed: int) -> None:
        self._kind, self._rng = kind, random.Random(seed)
        self.bots: dict[tuple[GrabbyState, int], Bot] = {}

    def one(self, state: GrabbyState) -> Move:
        if (key := (state, state.seat)) not in self.bots:
            bot = self.bots[key] = self._kind()
            bot.rules, bot.rng = state.rules, self._rng
        return Move(self.bots[key].move(state.view()))


def champion_policies() -> dict[int, CrowdPolicy]:
    return {n: CrowdPolicy(crowd.networks(n, np.float32).policy) for n in crowd.COUNTS}


class Champions(Side):
    """Champions play the equilibrium, as the bundled champion does until it exploits opponents."""

    def __init__(self, seed: int) -> None:
        self._champion = Champion()
        self._champion.rng = random.Random(seed)

    def many(self, states: Sequence[GrabbyState | None], step: int) -> list[Move]:
        mixes = iter(equilibrium_many([state.view() for state in states if state], Rules()))
        return [self._champion.draw(next(mixes)) if state else PASS for state in states]

    def one(self, state: GrabbyState) -> Move:
        return self._champion.draw(equilibrium(state.view(), Rules()))


def _round(states: States, place: int, challenger: Side, table: Side) -> None:
    """Play one round of each game, with the challenger at this place in the round's order."""
    players, sides = len(states[0].order), (challenger, table)
    seats = [game.order[place] for game in states]
    may_bet_twice = [[game.buttons[seat] > 1 for seat in game.order] for game in states]
    for side in sides:
        side.begin(states)
    for step in range(-players, 2 * players):
        mover = step % players
        due = [s if step < players or may[mover] else None for s, may in zip(states, may_bet_twice)]
        moves = sides[mover != place].many(due, step)
        for state, move in zip(due, moves):
            if state:
                state.apply(move)
        for side in sides if step >= 0 else ():
            side.watch(np.array([move.number for move in moves]) % (3 * players + 2))
    for state, seat in zip(states, seats):
        if state.phase == "remove":
            state.apply(sides[state.seat != seat].one(state))


def _some_games(challenger: Side, table: Side, players: int, numbers: range) -> list[float]:
    games = [(GrabbyState(Rules(), (Rules().buttons,) * players), n % players) for n in numbers]
    running = games
    while running := [(s, seat) for s, seat in running if s.seat != OVER and s.buttons[seat]]:
        groups: dict[tuple[int, int], list[GrabbyState]] = {}
        for state, seat in running:
            if len(state.order) > 2:
                groups.setdefault((len(state.order), state.order.index(seat)), []).append(state)
            while len(state.order) == 2 and state.seat != OVER:
                state.apply((challenger if state.seat == seat else table).one(state))
        for (_, place), states in groups.items():
            _round(states, place, challenger, table)
    return [share_ahead(state.ranks(), seat) for state, seat in games]


def shares(challenger: Side, table: Side, players: int, games: int) -> Array:
    """Return, for each game, the share of the table that the challenger finishes ahead of."""
    parts = (range(games)[at : at + AT_ONCE] for at in range(0, games, AT_ONCE))
    return np.concatenate([_some_games(challenger, table, players, part) for part in parts])
