"""In this Gymnasium vector environment, a learner plays many games at once on the array engine."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from arena.environments.opponents import Reference
from arena.environments.plain_arrays import PlainArrays
from arena.environments.single import MOST_EMPTY_GAMES, NO_MOVE_COMES
from arena.environments.task import RENDER_MODES, Task, checked_render_mode
from arena.environments.vector_opponents import Opponents
from arena.errors import InputError
from arena.games import OVER
from arena.games.arrays import Array, Policy, dice_from
from arena.games.replay import deal_luck
from arena.games.truncation import resumed

MOST_ENVS = 1 << 20


def checked_autoreset_mode(given: AutoresetMode | str) -> AutoresetMode:
    """Return the mode that is given as itself, by its value or by its name, in any case."""
    for mode in AutoresetMode:
        if given is mode or str(given).replace("_", "").lower() == mode.value.lower():
            return mode
    raise InputError(f'autoreset_mode must be "NextStep", "SameStep" or "Disabled", not {given!r}.')


class ArrayEnv(VectorEnv[Any, Any, Any]):
    _opponents: Opponents | None = None  # Gymnasium 1.1 calls `close` even if `__init__` raises.

    def __init__(
        self,
        task: Task,
        num_envs: int,
        opponents: Sequence[Reference | Policy],
        render_mode: str | None,
        autoreset_mode: AutoresetMode,
    ) -> None:
        if not (isinstance(num_envs, int | np.integer) and 1 <= num_envs <= MOST_ENVS):
            raise InputError(f"num_envs must be an int from 1 to {MOST_ENVS:,}, not {num_envs!r}.")
        games = task.game.arrays(int(num_envs), task.players, task.rules)
        games = games or PlainArrays(int(num_envs), task)
        self._task, self._games, self.num_envs = task, games, int(num_envs)
        self.render_mode = checked_render_mode(render_mode)
        self.autoreset_mode = autoreset_mode
        self.metadata = {
            "render_modes": RENDER_MODES,
            "render_fps": 2,
            "autoreset_mode": autoreset_mode,
        }
        self._opponents = Opponents(opponents, games, task)
        self._has_ended = np.zeros(self.num_envs, bool)
        """These games have ended, and have not yet started anew."""
        self._last_seen: dict[int, dict[str, Array]] = {}
        """Each of those that was truncated has its last observation here."""
        self._learner = np.full(self.num_envs, -1)
        """This is the learner's seat in each game. The opponents sit after it, in their order."""
        self.single_action_space = task.action_space()
        self.single_observation_space = task.observation_space()
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def _let_opponents_move(self, games: Array) -> None:
        assert self._opponents
        engine, rng = self._games, self.np_random
        while True:
            seat, learner = engine.seat.take(games), self._learner.take(games)
            is_due = (seat != OVER) & (seat != learner)
            if not len(games := games.compress(is_due)):
                return
            numbers = (seat - learner - 1).compress(is_due) % engine.players
            engine.step(games, self._opponents.actions(games, numbers, rng), dice_from(rng))

    def _start(self, games: Array) -> None:
        assert self._opponents
        if not len(games):
            return
        self._has_ended[games] = False
        self._last_seen = {g: seen for g, seen in self._last_seen.items() if self._has_ended[g]}
        self._opponents.begin(games, self.np_random)
        self._learner[games] = (self._learner[games] + 1) % self._games.players
        self._games.start(games, dice_from(self.np_random))

    def _begin(self, games: Array) -> None:
        """Start these games anew, as often as it takes for the learner to get a move."""
        for _ in range(MOST_EMPTY_GAMES):
            if not len(games):
                return
            self._start(games)
            self._let_opponents_move(games)
            games = games[self._games.seat[games] == OVER]
        raise InputError(NO_MOVE_COMES)

    def _seen(self) -> dict[str, Array]:
        if self.render_mode == "human":
            self.render()
        engine, full = self._games, self._task.full
        if self._has_ended.any():
            running = engine.all[~self._has_ended]
            observations = np.zeros((self.num_envs, self._task.encoding.size), np.float32)
            observations[running] = engine.observe(running, full)
            for game, seen in self._last_seen.items():
                observations[game] = seen["observation"]
        else:
            observations = engine.observe(engine.all, full)
        return {"observation": observations, "action_mask": self.action_masks().view(np.int8)}

    def _info(self) -> dict[str, Any]:
        return {"seat": self._learner.copy(), "_seat": np.ones(self.num_envs, bool)}

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Array], dict[str, Any]]:
        reset_mask = (options or {}).get("reset_mask")
        games = self._games_to_reset(reset_mask)
        if isinstance(seed, Sequence):  # All games draw from one generator.
            seed = int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
        super().reset(seed=None if seed is None else int(seed))
        if seed is not None or reset_mask is None or self._learner.min() < 0:
            self._learner[games] = self.np_random.integers(self._task.players, size=len(games))
        self._begin(games)
        return self._seen(), self._info()

    def _games_to_reset(self, reset_mask: Any) -> Array:
        if reset_mask is None:
            return self._games.all
        mask = np.asarray(reset_mask)
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise ValueError(f"reset_mask needs {self.num_envs} booleans, one for each game")
        if self._learner.min() < 0 and not mask.all():
            raise ResetNeeded("Reset all games before you reset some of them.")
        return np.flatnonzero(mask)

    def _checked(self, given: Any) -> Array:
        """Return the actions of a step. Raise an error if the step cannot be taken."""
        actions = np.asarray(given)
        if self._learner.min() < 0:
            raise ResetNeeded("Call reset before step.")
        if self.autoreset_mode is AutoresetMode.DISABLED and self._has_ended.any():
            raise ResetNeeded(
                f"Game {self._has_ended.argmax()} has ended, and autoreset is disabled. "
                'Call reset(options={"reset_mask": terminated | truncated}) before step.'
            )
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise ValueError(f"step needs {self.num_envs} whole numbers, one for each game")
        return actions.astype(np.intp)

    def step(self, actions: Any) -> tuple[dict[str, Array], Array, Array, Array, dict[str, Any]]:
        engine, actions = self._games, self._checked(actions)
        is_illegal = ~(engine.are_legal(engine.all, actions) | self._has_ended)
        moved, new = engine.all[~(is_illegal | self._has_ended)], engine.all[self._has_ended]
        engine.step(moved, actions[moved], dice_from(self.np_random))
        self._start(new)
        self._let_opponents_move(engine.all[~is_illegal])
        self._begin(new[engine.seat[new] == OVER])

        is_done = (engine.seat == OVER) | is_illegal
        done = engine.all[is_done]
        self._has_ended, self._last_seen = is_done.copy(), self._seen_at_cap(done)
        truncated = np.zeros(self.num_envs, bool)
        truncated[list(self._last_seen)] = True
        rewards = np.zeros(self.num_envs)
        rewards[done] = self._rewards(done)
        rewards[truncated], rewards[is_illegal] = 0, -1

        ends = {"illegal": is_illegal, "_illegal": is_illegal} if len(done) else {}
        if len(done) and self.autoreset_mode is AutoresetMode.SAME_STEP:
            ends = self._final(is_done, ends)
            self._begin(done)
        return self._seen(), rewards, is_done & ~truncated, truncated, self._info() | ends

    def _rewards(self, games: Array) -> Array:
        if self._task.setting.score_decides:
            scores: Array = self._games.scores(games)[np.arange(len(games)), self._learner[games]]
            return scores
        ranks = self._games.ranks(games)
        own = ranks[np.arange(len(games)), self._learner[games]]
        rewards: Array = np.sign(ranks - own[:, None]).sum(1) / (self._games.players - 1)
        return rewards

    def _seen_at_cap(self, games: Array) -> dict[int, dict[str, Array]]:
        """Return, by game, the observation from which the learner would have played on."""
        engine, seen = self._games, {}
        for game in games[engine.stopped_at_cap(games)].tolist():
            # A spawned generator leaves the dice of the games that follow as they are.
            luck = deal_luck(self.np_random.spawn(1)[0].bytes(16))
            if (state := resumed(engine.state(game), int(self._learner[game]), luck)) is not None:
                seen[game] = self._task.observe(state)
        return seen

    def _final(self, is_done: Array, info: dict[str, Array]) -> dict[str, Any]:
        """Return what `info` keeps of the games that start anew within this step."""
        last, zeros = np.full(self.num_envs, None), self._task.observe(None)
        for game in np.flatnonzero(is_done).tolist():
            last[game] = self._last_seen.get(game) or zeros.copy()  # Wrappers replace its items.
        return {
            "final_obs": last,
            "_final_obs": is_done,
            "final_info": {"seat": self._learner * is_done, "_seat": is_done} | info,
            "_final_info": is_done,
        }

    def action_masks(self) -> Array:
        masks = np.ascontiguousarray(self._games.masks(self._games.all))
        masks[self._has_ended] = False
        for game, seen in self._last_seen.items():
            masks[game] = seen["action_mask"]
        return masks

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
        if self._opponents:
            self._opponents.close()
