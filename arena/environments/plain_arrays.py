"""This module steps plain games one by one, for a game that has no array engine."""

import random
from typing import Any

import numpy as np

from arena.environments.task import Task
from arena.games import CHANCE, OVER, Luck, State
from arena.games.arrays import Array, Dice, GameArrays
from arena.games.replay import deal_luck


class PlainArrays(GameArrays):
    """PlainArrays keep a mask for each game, so that they can have any number of actions."""

    def __init__(self, count: int, task: Task) -> None:
        super().__init__(count, task.players, ())
        self._task, self.actions = task, task.encoding.actions
        self._masks = np.zeros((count, len(self.actions)), bool)
        self._playing: dict[int, tuple[State, Luck]] = {}

    def _arrive(self, game: int) -> None:
        state, luck = self._playing[game]
        while state.seat == CHANCE:
            state.chance(luck)
        self.seat[game], self._masks[game] = state.seat, False
        if state.seat != OVER:
            self._masks[game, [self._task.action_of[move] for move in state.moves]] = True

    def _states(self, games: Array) -> list[State]:
        return [self._playing[game][0] for game in games.tolist()]

    def start(self, games: Array, dice: Dice) -> None:
        for game, number in zip(games.tolist(), dice(games).tolist()):
            state = self._task.game.start(self.players, self._task.rules)
            self._playing[game] = state, deal_luck(random.Random(number).randbytes(16))
            self._arrive(game)

    def load(self, games: Array, view: Any, dice: Dice) -> None:
        for game, rng in zip(games.tolist(), map(random.Random, dice(games).tolist())):
            state = self._task.game.state_from_view(view, self._task.rules, rng)
            self._playing[game] = state, deal_luck(rng.randbytes(16))
            self._arrive(game)

    def step(self, games: Array, actions: Array, dice: Dice) -> None:
        for game, state, action in zip(games.tolist(), self._states(games), actions.tolist()):
            state.apply(state.moves[state.moves.index(self.actions[action])])
            self._arrive(game)

    def observe(self, games: Array, full: bool = False) -> Array:
        task = self._task
        make = task.game.full_encoding if full else task.game.encoding
        encoding = task.encoding if full == task.full else make(self.players, task.rules)
        assert encoding
        rows = np.zeros((len(games), encoding.size), np.float32)
        for row, state in zip(rows, self._states(games)):
            if state.seat != OVER:
                row[:] = encoding.observe(state.view())
        return rows

    def scores(self, games: Array) -> Array:
        return np.array([state.scores() for state in self._states(games)]).reshape(-1, self.players)

    def ranks(self, games: Array) -> Array:
        return np.array([state.ranks() for state in self._states(games)]).reshape(-1, self.players)

    def stopped_at_cap(self, games: Array) -> Array:
        states = self._states(games)
        return np.array([state.seat == OVER and state.stopped_at_cap() for state in states], bool)

    def state(self, game: int) -> State:
        return self._playing[game][0]

    def masks(self, games: Array) -> Array:
        masks: Array = self._masks[games]
        return masks

    def are_legal(self, games: Array, actions: Array) -> Array:
        exists = (actions >= 0) & (actions < len(self.actions))
        are_legal: Array = exists & self._masks[games, actions * exists]
        return are_legal

    def random_actions(self, games: Array, rng: np.random.Generator) -> Array:
        masks = self._masks[games]
        actions: Array = np.where(masks, rng.random(masks.shape), -1).argmax(axis=1)
        return actions
