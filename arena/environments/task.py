"""A task presents a game to a learner: it turns positions into numbers and moves into actions."""

import operator
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np
from gymnasium import spaces

from arena.config.arguments import mapping_node
from arena.config.file import NO_CONFIG
from arena.config.settings import setting_for
from arena.errors import InputError
from arena.games import State
from arena.plugins.installed import open_game
from arena.report import frames

RENDER_MODES = ["ansi", "human"]


class Task:
    def __init__(self, game: str, players: int, rules: Mapping[str, Any], full: bool) -> None:
        self._arguments = game, players, dict(rules), full
        self.game, self.players, self.full = open_game(game), operator.index(players), full
        self.setting = setting_for(
            NO_CONFIG, self.game, self.players, mapping_node(rules), openings=0
        )
        self.rules = msgspec.convert(self.setting.rules, self.game.Rules)
        make_encoding = self.game.full_encoding if full else self.game.encoding
        encoding = make_encoding(self.players, self.rules)
        if encoding is None:
            raise InputError(f"{self.game.name} has no encoding for reinforcement learning.")
        self.encoding = encoding
        self.action_of = {move: action for action, move in enumerate(encoding.actions)}

    def __reduce__(self) -> tuple[type["Task"], tuple[Any, ...]]:
        return Task, self._arguments

    def action_space(self) -> "spaces.Discrete[Any]":  # Gymnasium 1.1 cannot subscript it.
        return spaces.Discrete(len(self.action_of))

    def observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(0, 1, (self.encoding.size,), np.float32),
            action_mask=spaces.Box(0, 1, (len(self.action_of),), np.int8),
        )

    def observe(self, state: State | None) -> dict[str, Any]:
        """Return what the seat that is to move observes, or zeros if there is no state."""
        observation = np.zeros(self.encoding.size, np.float32)
        mask = np.zeros(len(self.action_of), np.int8)
        if state is not None:
            observation[:] = self.encoding.observe(state.view())
            mask[[self.action_of[move] for move in state.moves]] = 1
        return {"observation": observation, "action_mask": mask}

    def render(self, state: State, mode: str | None, names: list[str]) -> str | None:
        picture = frames.drawn(self.game.draw(state, None), names) if mode else None
        if mode == "human":
            print(picture)
        return picture if mode == "ansi" else None


class RenderModeError(InputError, TypeError):
    """Stable-Baselines3 asks for "rgb_array" first, and does without only after a TypeError."""


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise RenderModeError(f'render_mode must be "ansi" or "human", not "{mode}".')
    return mode
