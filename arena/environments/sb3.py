"""This module presents a vector environment as a `VecEnv` of Stable-Baselines3."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from arena.environments.vector import ArrayEnv
from arena.games.arrays import Array

try:
    from stable_baselines3.common.vec_env import VecEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'arena.gymnasium.sb3_env needs the sb3 extra. In a clone, run: pip install ".[sb3]"'
    ) from error

Indices = int | Iterable[int] | None


class Sb3Env(VecEnv):  # type: ignore[misc]
    """An Sb3Env wraps an ArrayEnv whose games start anew within the step in which they end.

    Stable-Baselines3 expects an object for each game. Here the one ArrayEnv answers for them all.
    """

    def __init__(self, env: ArrayEnv) -> None:
        self._env = env
        self._actions: Any = None
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self) -> dict[str, Array]:
        seen, info = self._env.reset(seed=self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = [{"seat": seat} for seat in info["seat"].tolist()]
        return seen

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[dict[str, Array], Array, Array, list[dict[str, Any]]]:
        seen, rewards, terminated, truncated, info = self._env.step(self._actions)
        infos = [
            {"seat": seat, "TimeLimit.truncated": is_truncated}
            for seat, is_truncated in zip(info["seat"].tolist(), truncated.tolist())
        ]
        is_done = terminated | truncated
        for game in np.flatnonzero(is_done).tolist():
            self.reset_infos[game] = {"seat": infos[game]["seat"]}
            infos[game] |= {
                "seat": int(info["final_info"]["seat"][game]),
                "illegal": bool(info["final_info"]["illegal"][game]),
                "terminal_observation": info["final_obs"][game],
            }
        return seen, rewards.astype(np.float32), is_done, infos

    def env_method(
        self, method_name: str, *arguments: Any, indices: Indices = None, **keywords: Any
    ) -> list[Any]:
        """Call `action_masks` or `render`, and return the results of these games."""
        if method_name not in ("action_masks", "render"):
            raise AttributeError(f'A single game has no method "{method_name}".')
        results = getattr(self._env, method_name)(*arguments, **keywords)
        return [None if results is None else results[game] for game in self._get_indices(indices)]

    def render(self, mode: str | None = None) -> Any:
        """Print the games, or return their pictures if `render_mode` is "ansi"."""
        if self.render_mode == "ansi" and mode in (None, "ansi"):
            return self._env.render()
        return super().render(mode)

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        is_space = attr_name in ("observation_space", "action_space")
        value = getattr(self._env, f"single_{attr_name}" if is_space else attr_name)
        return [value for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError(f'All games share "{attr_name}", so it cannot be set for only some.')
        setattr(self._env, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        self._env.close()
