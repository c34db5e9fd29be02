"""Arena's games as PettingZoo AEC environments. Needs the `pettingzoo` extra."""

import contextlib
import operator
import os
import random
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from arena.execution.match import Match
from arena.faults import Fault

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'arena.pettingzoo needs the pettingzoo extra. In a clone, run: pip install ".[pettingzoo]"'
    ) from error

from arena.config.arguments import mapping_node
from arena.errors import ArenaError, InputError
from arena.games import IllegalMoveError
from arena.games.interface import share_ahead
from arena.players.loaded_bot import LoadedBot
from arena.plugins.bot import Bot
from arena.plugins.installed import find_game
from arena.report import frames
from arena.tournament.session import Session

__all__ = ["env"]
Opponents = Mapping[int, type[Bot] | str | os.PathLike[str]]


def env(
    game: str,
    players: int = 2,
    *,
    opponents: Opponents | None = None,
    render_mode: str | None = None,
    **rules: Any,
) -> Any:
    """Agents are `player_<seat>`, for each seat that `opponents` does not give to a bot.

    Opponents run in this process. The only reward comes at the end: from 1 for finishing ahead
    of everyone to -1 for behind. An agent that is not to move observes zeros.
    """
    return OrderEnforcingWrapper(_Env(game, players, opponents or {}, render_mode, rules))


class _Env(AECEnv):  # type: ignore[misc,type-arg,unused-ignore]
    def __init__(
        self, game: str, players: int, opponents: Opponents, mode: str | None, rules: dict[str, Any]
    ) -> None:
        super().__init__()
        self._game, self._players = find_game(game), operator.index(players)
        players = self._players
        if not set(opponents) < set(range(players)):
            raise InputError(f"opponents must take some of the seats 0 to {players - 1}, not all.")
        session = self._session = Session()  # which keeps the opponents' files
        with contextlib.closing(session.players):
            setting = session.setting(self._game, players, mapping_node(rules))
            self._bots = {
                seat: LoadedBot(
                    session.enter(session.find(self._game, bot), f"seat {seat}"),
                    setting,
                    session.classes,
                )
                for seat, bot in opponents.items()
            }
        self._rules = msgspec.convert(setting.rules, self._game.Rules)
        encoding = self._game.encoding(players, self._rules)
        if encoding is None:
            raise InputError(f"{self._game.name} has no encoding for reinforcement learning.")
        self._encoding = encoding
        self._action_of = {move: action for action, move in enumerate(encoding.actions)}
        self._rng = random.Random()
        self.render_mode = mode
        self.metadata = {
            "name": f"{self._game.name}_v0",
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        self._seat_of = {f"player_{s}": s for s in range(players) if s not in opponents}
        self.possible_agents = list(self._seat_of)
        actions = len(encoding.actions)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._seat_of}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (encoding.size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._seat_of
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng.seed(int(seed))
        deal = self._rng.randbytes(16)
        self._seeds = [self._rng.getrandbits(53) for _ in range(self._players)]
        for bot in self._bots.values():
            bot.forget()
        self._state = self._game.start(self._players, self._rules)
        self._match = Match(self._state, deal, range(self._players))
        self._match.advance()
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._advance()

    def observe(self, agent: str) -> dict[str, Any]:
        observation = np.zeros(self._encoding.size, np.float32)
        mask = np.zeros(len(self._action_of), np.int8)
        if self._state.seat == self._seat_of[agent]:
            observation[:] = self._encoding.observe(self._state.view())
            mask[[self._action_of[move] for move in self._state.moves]] = 1
        return {"observation": observation, "action_mask": mask}

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if not 0 <= action < len(self._action_of):
            raise ValueError(f"there is no action {action}")
        move = self._encoding.actions[action]
        if move not in self._state.moves:
            raise IllegalMoveError(f"{move!r} is not a legal move")
        self._match.play(self._state.moves.index(move))
        self._advance()
        if self.render_mode == "human":
            self.render()

    def _advance(self) -> None:
        """Let bots move, until an agent is due or the game is over."""
        state = self._state
        while state.seat in self._bots:
            bot = self._bots[state.seat]
            with bot.namespace:
                (answer,) = bot.decide([self._seeds[state.seat]], [state.view()])
            if isinstance(answer, Fault):
                raise ArenaError(f"The bot in seat {state.seat} has a fault: {answer.message}")
            self._match.play(answer)
        if not self._match.ending:
            self.agent_selection = f"player_{state.seat}"
            return
        for agent, seat in self._seat_of.items():
            self.rewards[agent] = 2 * share_ahead(self._match.ranks(), seat) - 1
            self.terminations[agent] = True
        self._accumulate_rewards()

    def render(self) -> str | None:
        names = [f"player_{seat}" for seat in range(self._players)]
        picture = frames.drawn(self._game.draw(self._state, None), names)
        if self.render_mode == "human":
            print(picture)
        return picture if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._session.close()
