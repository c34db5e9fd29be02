"""This module offers Arena's games as Gymnasium environments. It needs the `gymnasium` extra."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

try:
    from gymnasium.envs.registration import EnvSpec
    from gymnasium.vector import AutoresetMode
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'arena.gymnasium needs the gymnasium extra. In a clone, run: pip install ".[gymnasium]"'
    ) from error

from arena.environments.opponents import Reference
from arena.environments.registration import id_of
from arena.environments.single import SingleEnv
from arena.environments.task import Task
from arena.environments.vector import ArrayEnv, checked_autoreset_mode
from arena.errors import InputError
from arena.games.arrays import Policy
from arena.plugins.installed import open_game
from arena.session import Session

__all__ = ["env", "sb3_env", "vector_env"]


def _is_bot_with_params(given: Any) -> bool:
    is_pair = isinstance(given, tuple) and len(given) == 2 and isinstance(given[1], Mapping)
    return is_pair and {"bot", "name", "command"}.isdisjoint(given[1])


def _seated(opponents: Any, players: int | None) -> list[Any]:
    """Return a list with an opponent for each seat but the learner's."""
    is_one = isinstance(opponents, str | os.PathLike | Mapping) or callable(opponents)
    bots = [opponents] if is_one or _is_bot_with_params(opponents) else list(opponents)
    if players is not None and len(bots) not in (1, players - 1):
        raise InputError(f"{players} players need one opponent or {players - 1}, not {len(bots)}.")
    return bots * (players - 1) if players is not None and len(bots) == 1 else bots


def _default_opponent(game: str) -> str:
    kind = open_game(game)
    with Session() as session:
        names = {bot.name for bot in session.catalog.of_game(kind)}
    if baselines := [name for name in kind.baselines if name in names]:
        return baselines[-1]
    raise InputError(f"{kind.name} has no baseline bot to play against. Pass `opponents`.")


def env(
    game: str,
    opponents: Sequence[Reference] | None = None,
    *,
    players: int | None = None,
    full_observation: bool = False,
    render_mode: str | None = None,
    **rules: Any,
) -> Any:
    """Return an environment for one learner, whose seat changes with each game.

    By default, the opponent is the strongest of the game's baseline bots.

    With `players`, a single opponent takes all other seats. The only reward comes at the end: from
    1 for finishing ahead of everyone to -1 for behind. An illegal action ends the game with -1.
    A truncated episode ends with the real position and no reward.
    """
    seated = _seated(_default_opponent(game) if opponents is None else opponents, players)
    task = Task(game, len(seated) + 1, rules, full_observation)
    made = SingleEnv(task, seated, render_mode)
    arguments = {"game": game, "opponents": seated, "full_observation": full_observation, **rules}
    arguments["render_mode"] = render_mode
    made.spec = EnvSpec(id_of(task.game.name), f"{__name__}:env", kwargs=arguments)
    return made


def vector_env(
    game: str,
    num_envs: int,
    opponents: Sequence[Reference | Policy] | None = ("random",),
    *,
    players: int | None = None,
    full_observation: bool = False,
    render_mode: str | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
    **rules: Any,
) -> Any:
    """Return an environment like that of `env`, which plays `num_envs` games at once.

    A game that ends starts anew within the same step, unless `autoreset_mode` is "NextStep" or
    "Disabled". Gymnasium's observation wrappers need "NextStep".

    An opponent is "random", a function from observations and masks to actions, or any bot.
    """
    mode = checked_autoreset_mode(autoreset_mode)
    seated = _seated("random" if opponents is None else opponents, players)
    task = Task(game, len(seated) + 1, rules, full_observation)
    return ArrayEnv(task, num_envs, seated, render_mode, mode)


def _registered_vector_env(game: str, opponents: Any = None, **options: Any) -> Any:
    """Serve `gymnasium.make_vec`, with the opponent of `env` and Gymnasium's usual autoreset."""
    options.setdefault("autoreset_mode", AutoresetMode.NEXT_STEP)
    opponents = _default_opponent(game) if opponents is None else opponents
    return vector_env(game, opponents=opponents, **options)


def sb3_env(
    game: str,
    num_envs: int,
    opponents: Sequence[Reference | Policy] | None = ("random",),
    *,
    players: int | None = None,
    full_observation: bool = False,
    render_mode: str | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
    **rules: Any,
) -> Any:
    """Return the games of `vector_env` as a `VecEnv` of Stable-Baselines3, with action masks.

    It needs the `sb3` extra. Train on it with `MaskablePPO("MultiInputPolicy", env)`.
    """
    if checked_autoreset_mode(autoreset_mode) is not AutoresetMode.SAME_STEP:
        raise InputError(
            "Stable-Baselines3 needs a game to start anew within the step in which it ends. "
            "Leave out autoreset_mode."
        )
    from arena.environments.sb3 import Sb3Env  # This imports PyTorch.

    options: dict[str, Any] = rules | {
        "players": players,
        "full_observation": full_observation,
        "render_mode": render_mode,
    }
    return Sb3Env(vector_env(game, num_envs, opponents, **options))
