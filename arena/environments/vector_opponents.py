"""The opponents of a vector environment choose actions for many games of an array engine at once.

A table's opponents are numbered from 0, in the order in which they sit after the learner.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from arena.environments.opponents import OpponentBot, Reference
from arena.environments.task import Task
from arena.games.arrays import Array, GameArrays, Policy
from arena.players.rows import Rows, noise_of


class Opponent(ABC):
    @abstractmethod
    def actions(self, games: Array, numbers: Array, rng: Generator) -> Array:
        """Return an action for each game, in which the opponent of that number is to move."""

    def begin(self, games: Array, number: int, rng: Generator) -> None:  # noqa: B027
        """Take the place of that number in these games, which start anew."""

    def close(self) -> None:  # noqa: B027
        """Free whatever was loaded."""


class _Random(Opponent):
    def __init__(self, engine: GameArrays) -> None:
        self._engine = engine

    def actions(self, games: Array, numbers: Array, rng: Generator) -> Array:
        return self._engine.random_actions(games, rng)


class _Function(Opponent):
    def __init__(self, engine: GameArrays, policy: Policy, task: Task) -> None:
        self._engine, self._policy, self._task = engine, policy, task

    def actions(self, games: Array, numbers: Array, rng: Generator) -> Array:
        return self._engine.by_policy(games, self._policy, self._task.full)


class _Bot(Opponent):
    """A _Bot has a bot seed for each place that it takes in each game."""

    def __init__(self, engine: GameArrays, bot: OpponentBot, task: Task) -> None:
        self._engine, self._bot, self._task = engine, bot, task
        self._seeds, self._steps = np.zeros((2, len(engine.all), engine.players - 1), np.uint64)

    def begin(self, games: Array, number: int, rng: Generator) -> None:
        self._seeds[games, number] = rng.integers(1 << 53, size=len(games))
        self._steps[games, number] = 0

    def close(self) -> None:
        self._bot.close()


class _BotOfRows(_Bot):
    """An array bot gets its rows straight from the engine."""

    def actions(self, games: Array, numbers: Array, rng: Generator) -> Array:
        engine, steps = self._engine, self._steps[games, numbers]
        self._steps[games, numbers] = steps + 1
        observations = engine.observe(games, self._bot.form.full_observation)
        noise = noise_of(self._seeds[games, numbers], steps)
        return self._bot.act(Rows(observations, engine.masks(games), noise))


class _BotOfViews(_Bot):
    """Any other bot gets the views of all games in one request."""

    def begin(self, games: Array, number: int, rng: Generator) -> None:
        for seed in self._seeds[games, number].tolist():
            self._bot.forget(seed)
        super().begin(games, number, rng)

    def actions(self, games: Array, numbers: Array, rng: Generator) -> Array:
        views, action_of = self._engine.views(games), self._task.action_of
        choices = self._bot.choose(self._seeds[games, numbers].tolist(), views)
        return np.array([action_of[view.moves[at]] for view, at in zip(views, choices)])


def _opponent(reference: Reference | Policy, engine: GameArrays, task: Task) -> Opponent:
    if isinstance(reference, str) and reference == "random":
        return _Random(engine)
    if callable(reference) and not isinstance(reference, type):
        return _Function(engine, reference, task)
    bot = OpponentBot(reference, task.setting)
    return (_BotOfRows if bot.form.method == "act" else _BotOfViews)(engine, bot, task)


class Opponents:
    """Opponents are all players but the learner. One that takes every seat is loaded only once."""

    def __init__(
        self, references: Sequence[Reference | Policy], engine: GameArrays, task: Task
    ) -> None:
        first = references[0]
        self._are_one = all(
            other is first or (isinstance(other, str) and other == first) for other in references
        )
        if self._are_one:
            self._by_number = [_opponent(first, engine, task)] * len(references)
        else:
            self._by_number = [_opponent(reference, engine, task) for reference in references]

    def begin(self, games: Array, rng: Generator) -> None:
        for number, opponent in enumerate(self._by_number):
            opponent.begin(games, number, rng)

    def actions(self, games: Array, numbers: Array, rng: Generator) -> Array:
        """Return an action for each game, in which the opponent of that number is to move."""
        if self._are_one:
            return self._by_number[0].actions(games, numbers, rng)
        actions = np.zeros(len(games), np.intp)
        for number, opponent in enumerate(self._by_number):
            if (is_due := numbers == number).any():
                actions[is_due] = opponent.actions(games[is_due], numbers[is_due], rng)
        return actions

    def close(self) -> None:
        for opponent in self._by_number:
            opponent.close()
