"""In this Gymnasium vector environment, a learner plays many games at once on the array engine."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from arena.environments.opponents import OpponentBot, Reference
from arena.environments.single import MOST_EMPTY_GAMES, NO_MOVE_COMES
from arena.environments.task import RENDER_MODES, Task, checked_render_mode
from arena.errors import InputError
from arena.games import OVER, State
from arena.games.arrays import Array, Policy, dice_from
from arena.games.replay import deal_luck
from arena.games.truncation import resumed

MOST_ENVS = 1 << 20


def _opponent(reference: Reference | Policy, task: Task) -> OpponentBot | Policy | None:
    """Return the opponent as a bot or a policy, or None if it plays at random."""
    if isinstance(reference, str) and reference == "random":
        return None
    if callable(reference) and not isinstance(reference, type):
        return reference
    return OpponentBot(reference, task.setting)


class ArrayEnv(VectorEnv[Any, Any, Any]):
    metadata = {  # noqa: RUF012
        "render_modes": RENDER_MODES,
        "render_fps": 2,
        "autoreset_mode": AutoresetMode.SAME_STEP,
    }

    def __init__(
        self,
        task: Task,
        num_envs: int,
        opponents: Sequence[Reference | Policy],
        render_mode: str | None,
    ) -> None:
        self._bots: dict[int, OpponentBot] = {}  # Gymnasium 1.1 calls `close` even if this raises.
        if not (isinstance(num_envs, int | np.integer) and 1 <= num_envs <= MOST_ENVS):
            raise InputError(f"num_envs must be an int from 1 to {MOST_ENVS:,}, not {num_envs!r}.")
        games = task.game.arrays(int(num_envs), task.players, task.rules)
        if games is None:
            raise InputError(f"{task.game.name} has no array engine. Use arena.gymnasium.env.")
        self._task, self._games, self.num_envs = task, games, int(num_envs)
        self.render_mode = checked_render_mode(render_mode)
        self._opponents = [_opponent(reference, task) for reference in opponents]
        self._bots = {
            n: bot for n, bot in enumerate(self._opponents) if isinstance(bot, OpponentBot)
        }
        self._seeds = np.zeros((self.num_envs, len(opponents)), np.int64)
        self._learner = np.full(self.num_envs, -1)
        """This is the learner's seat in each game. The opponents sit after it, in their order."""
        self.single_action_space = task.action_space()
        self.single_observation_space = task.observation_space()
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def _actions_of(self, number: int, games: Array) -> Array:
        opponent, engine = self._opponents[number], self._games
        if opponent is None:
            return engine.random_actions(games, self.np_random)
        if not isinstance(opponent, OpponentBot):
            return engine.by_policy(games, opponent, self._task.full)
        views = [engine.state(game).view() for game in games.tolist()]
        choices = opponent.choose(self._seeds[games, number].tolist(), views)
        return np.array([self._task.action_of[v.moves[at]] for v, at in zip(views, choices)])

    def _let_opponents_move(self, games: Array) -> None:
        engine, first = self._games, self._opponents[0]
        are_alike = not self._bots and all(other is first for other in self._opponents)
        while True:
            seat = engine.seat[games]
            games = games[(seat != OVER) & (seat != self._learner[games])]
            if not len(games):
                return
            if are_alike:
                actions = self._actions_of(0, games)
            else:
                numbers = (engine.seat[games] - self._learner[games] - 1) % engine.players
                actions = np.zeros(len(games), np.intp)
                for number in np.unique(numbers).tolist():
                    actions[numbers == number] = self._actions_of(number, games[numbers == number])
            engine.step(games, actions, dice_from(self.np_random))

    def _begin(self, games: Array) -> None:
        engine, rng = self._games, self.np_random
        for _ in range(MOST_EMPTY_GAMES):
            if not len(games):
                return
            for number, bot in self._bots.items():
                for seed in self._seeds[games, number].tolist():
                    bot.forget(seed)
                self._seeds[games, number] = rng.integers(1 << 53, size=len(games))
            self._learner[games] = (self._learner[games] + 1) % engine.players
            engine.start(games, dice_from(rng))
            self._let_opponents_move(games)
            games = games[engine.seat[games] == OVER]
        raise InputError(NO_MOVE_COMES)

    def _seen(self) -> dict[str, Array]:
        if self.render_mode == "human":
            self.render()
        observations = self._games.observe(self._games.all, self._task.full)
        return {"observation": observations, "action_mask": self.action_masks().view(np.int8)}

    def _info(self) -> dict[str, Any]:
        return {"seat": self._learner.copy(), "_seat": np.ones(self.num_envs, bool)}

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Array], dict[str, Any]]:
        if isinstance(seed, Sequence):  # All games draw from one generator.
            seed = int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
        super().reset(seed=None if seed is None else int(seed))
        games = self._games.all[(options or {}).get("reset_mask", slice(None))]
        self._learner[games] = self.np_random.integers(self._task.players, size=len(games))
        self._begin(games)
        return self._seen(), self._info()

    def step(self, actions: Any) -> tuple[dict[str, Array], Array, Array, Array, dict[str, Any]]:
        engine, actions = self._games, np.asarray(actions)
        if self._learner.min() < 0:
            raise ResetNeeded("Call reset before step.")
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise ValueError(f"step needs {self.num_envs} whole numbers, one for each game")
        is_legal = engine.are_legal(engine.all, actions := actions.astype(np.intp))
        games = engine.all[is_legal]
        engine.step(games, actions[is_legal], dice_from(self.np_random))
        self._let_opponents_move(games)

        is_done = (engine.seat == OVER) | ~is_legal
        done = engine.all[is_done]
        ranks, positions = engine.ranks(done), self._truncated_positions()
        truncated = np.zeros(self.num_envs, bool)
        truncated[list(positions)] = True
        learner_ranks = ranks[np.arange(len(done)), self._learner[done]]
        rewards = np.zeros(self.num_envs)
        rewards[done] = np.sign(ranks - learner_ranks[:, None]).sum(1) / (engine.players - 1)
        rewards[truncated], rewards[~is_legal] = 0, -1
        final = self._final(is_done, ~is_legal, positions) if len(done) else {}
        self._begin(done)
        return self._seen(), rewards, is_done & ~truncated, truncated, self._info() | final

    def _truncated_positions(self) -> dict[int, State]:
        """Return, by game, where the learner would have played on but for the cap."""
        engine, positions = self._games, {}
        for game in np.flatnonzero(engine.stopped_at_cap(engine.all)).tolist():
            # A spawned generator leaves the dice of the games that follow as they are.
            luck = deal_luck(self.np_random.spawn(1)[0].bytes(16))
            if (state := resumed(engine.state(game), int(self._learner[game]), luck)) is not None:
                positions[game] = state
        return positions

    def _final(
        self, is_done: Array, is_illegal: Array, positions: dict[int, State]
    ) -> dict[str, Any]:
        last = np.full(self.num_envs, None)
        last[is_done] = self._task.observe(None)
        for game, state in positions.items():
            last[game] = self._task.observe(state)
        info = {"seat": self._learner * is_done, "_seat": is_done}
        info |= {"illegal": is_illegal, "_illegal": is_illegal}
        return {
            "final_obs": last,
            "_final_obs": is_done,
            "final_info": info,
            "_final_info": is_done,
        }

    def action_masks(self) -> Array:
        return np.ascontiguousarray(self._games.masks(self._games.all))

    def render(self) -> Any:
        seats = range(self._task.players)
        pictures = tuple(
            self._task.render(
                self._games.state(game),
                self.render_mode,
                ["learner" if seat == learner else "opponent" for seat in seats],
            )
            for game, learner in enumerate(self._learner.tolist() if self.render_mode else ())
        )
        return pictures if self.render_mode == "ansi" else None

    def close_extras(self, **options: Any) -> None:
        for bot in self._bots.values():
            bot.close()
