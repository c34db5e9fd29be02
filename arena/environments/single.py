"""In this Gymnasium environment, one learner plays one game at a time against bots."""

from collections.abc import Sequence
from typing import Any

import gymnasium

from arena.environments.episode import Episode
from arena.environments.opponents import OpponentBot, Reference
from arena.environments.task import RENDER_MODES, Task, checked_render_mode
from arena.errors import InputError
from arena.games import IllegalMoveError

MOST_EMPTY_GAMES = 1000
NO_MOVE_COMES = "With these rules, the games end before the learner has moved. Allow longer games."


class SingleEnv(gymnasium.Env[dict[str, Any], Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(self, task: Task, opponents: Sequence[Reference], render_mode: str | None) -> None:
        self._task, self.render_mode = task, checked_render_mode(render_mode)
        self._opponents = [OpponentBot(reference, task.setting) for reference in opponents]
        self.action_space, self.observation_space = task.action_space(), task.observation_space()
        self._episode: Episode | None = None
        self._seat, self._has_forfeited = -1, False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        super().reset(seed=None if seed is None else int(seed))
        rng, players = self.np_random, self._task.players
        if seed is not None or self._seat < 0:
            self._seat = int(rng.integers(players))
        for _ in range(MOST_EMPTY_GAMES):
            if self._episode:
                self._episode.leave()
            self._seat = (self._seat + 1) % players
            seated = {(self._seat + n) % players: bot for n, bot in enumerate(self._opponents, 1)}
            seeds = rng.integers(1 << 53, size=players).tolist()
            self._episode = Episode(self._task, rng.bytes(16), seated, seeds)
            if self._episode.state.seat == self._seat:
                self._has_forfeited = False
                return self._seen(), {"seat": self._seat}
        raise InputError(NO_MOVE_COMES)

    def _seen(self) -> dict[str, Any]:
        if self.render_mode == "human":
            self.render()
        return self._observe()

    def _observe(self) -> dict[str, Any]:
        if self._episode is None or self._has_forfeited:
            return self._task.observe(None)
        return self._episode.observe(self._seat)

    def step(self, action: Any) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        episode, info = self._episode, {"seat": self._seat}
        if episode is None:
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        if self._has_forfeited or episode.is_over:
            truncated = episode.result(self._seat).truncated
            return self._observe(), 0.0, not truncated, truncated, info
        try:
            episode.play(action)
        except IllegalMoveError:
            self._has_forfeited = True
            return self._observe(), -1.0, True, False, info | {"illegal": True}
        return self._seen(), *episode.result(self._seat), info

    def action_masks(self) -> Any:
        return self._observe()["action_mask"].astype(bool)

    def render(self) -> Any:
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("Call reset before render.")
        names = ["learner" if s == self._seat else "opponent" for s in range(self._task.players)]
        return self._task.render(self._episode.state, self.render_mode, names)

    def close(self) -> None:
        for opponent in self._opponents:
            opponent.close()
