"""This module offers Arena's games as PettingZoo environments. It needs the `pettingzoo` extra."""

import random
from collections.abc import Mapping
from typing import Any

try:
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'arena.pettingzoo needs the pettingzoo extra. In a clone, run: pip install ".[pettingzoo]"'
    ) from error

from arena.environments.episode import Episode
from arena.environments.opponents import OpponentBot, Reference
from arena.environments.task import RENDER_MODES, Task
from arena.errors import InputError

__all__ = ["env"]

Opponents = Mapping[int, Reference]


def env(
    game: str,
    players: int = 2,
    *,
    opponents: Opponents | None = None,
    full_observation: bool = False,
    render_mode: str | None = None,
    **rules: Any,
) -> Any:
    """Return an AEC environment, with an agent `player_<seat>` in each seat without an opponent.

    The only reward comes at the end: from 1 for finishing ahead of everyone to -1 for behind. An
    agent that is not to move observes zeros. A truncated agent observes the position, and gets no
    reward.
    """
    task = Task(game, players, rules, full_observation)
    return OrderEnforcingWrapper(_Env(task, opponents or {}, render_mode))


class _Env(AECEnv):  # type: ignore[misc,type-arg,unused-ignore]
    def __init__(self, task: Task, opponents: Opponents, render_mode: str | None) -> None:
        super().__init__()
        self._task, players = task, task.players
        if not set(opponents) < set(range(players)):
            raise InputError(f"opponents must take some of the seats 0 to {players - 1}, not all.")
        self._bots = {int(seat): OpponentBot(bot, task.setting) for seat, bot in opponents.items()}
        self._rng = random.Random()
        self.render_mode = render_mode
        self.metadata = {
            "name": f"{task.game.name}_v0",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self._seat_of = {f"player_{s}": s for s in range(players) if s not in opponents}
        self.possible_agents = list(self._seat_of)
        self.action_spaces = {agent: task.action_space() for agent in self._seat_of}
        self.observation_spaces = {agent: task.observation_space() for agent in self._seat_of}

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng.seed(int(seed))
        deal = self._rng.randbytes(16)
        seeds = [self._rng.getrandbits(53) for _ in range(self._task.players)]
        if earlier := vars(self).get("_episode"):
            earlier.leave()
        self._episode = Episode(self._task, deal, self._bots, seeds)
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._take_stock()

    def observe(self, agent: str) -> dict[str, Any]:
        return self._episode.observe(self._seat_of[agent])

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._episode.play(action)
        self._take_stock()

    def _take_stock(self) -> None:
        episode = self._episode
        if self.render_mode == "human":
            self.render()
        if episode.state.seat >= 0:
            self.agent_selection = f"player_{episode.state.seat}"
            return
        for agent, seat in self._seat_of.items():
            result = episode.result(seat)
            self.rewards[agent], self.terminations[agent], self.truncations[agent] = result
        self._accumulate_rewards()

    def render(self) -> str | None:
        names = [f"player_{seat}" for seat in range(self._task.players)]
        return self._task.render(self._episode.state, self.render_mode, names)

    def close(self) -> None:
        for bot in self._bots.values():
            bot.close()
