"""This module presents a game of Arena as one of OpenSpiel. The rules stay the game's own.

An action is an index into the encoding's moves or, at a chance node, into the state's outcomes.
"""

from functools import cache
from typing import Any

import msgspec
import numpy as np
import pyspiel

from arena.config.arguments import mapping_node
from arena.config.file import NO_CONFIG
from arena.config.settings import setting_for
from arena.games import CHANCE, OVER, Game, State
from arena.games.bundled import GAMES
from arena.games.interface import share_ahead
from arena.games.wording import game_title
from arena.plugins.installed import find_game

_Kind = pyspiel.GameType
_PLAYERS = {CHANCE: pyspiel.PlayerId.CHANCE, OVER: pyspiel.PlayerId.TERMINAL}
_as_text = msgspec.json.Encoder(enc_hook=str).encode


class _Play:
    """A _Play is a game so far. OpenSpiel clones it with `deepcopy`, and saves it with `pickle`.

    `known` has for each seat all the views that it has had and the moves that it made in them,
    which is just what a bot in Arena knows.
    """

    def __init__(self, game: "ArenaGame") -> None:
        self.game, self.state = game, game.kind.start(game.num_players(), game.rules)
        self.actions: tuple[int, ...] = ()
        self.known: tuple[str, ...] = ("",) * game.num_players()

    def apply(self, action: int) -> None:
        state, seat = self.state, self.state.seat
        if seat == CHANCE:
            state.apply_chance(state.chance_outcomes()[action][0])
        else:
            move = self.game.encoding.actions[action]
            known = f"{self.information(seat)} {move}\n"
            state.apply(move)
            self.known = (*self.known[:seat], known, *self.known[seat + 1 :])
        self.actions += (action,)

    def observation(self, seat: int) -> str:
        return _as_text(self.state.view()).decode() if self.state.seat == seat else ""

    def information(self, seat: int) -> str:
        return self.known[seat] + self.observation(seat)

    def __deepcopy__(self, memo: object) -> "_Play":
        twin = object.__new__(_Play)
        vars(twin).update(vars(self), state=self.state.copy())
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return _played, (str(self.game), self.actions)


def _loaded(game: str) -> Any:
    """Return a game that was pickled, even in a process that has not registered it yet."""
    register_bundled_games()
    return pyspiel.load_game(game)


def _played(game: str, actions: tuple[int, ...]) -> _Play:
    play = _Play(_loaded(game))
    for action in actions:
        play.apply(action)
    return play


class ArenaState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: "ArenaGame") -> None:
        super().__init__(game)
        self.play = _Play(game)

    @property
    def arena_state(self) -> State:
        """This is Arena's own state, whose `view()` can be given to Arena's bots and toolbox."""
        return self.play.state

    def current_player(self) -> int:
        return int(_PLAYERS.get(self.arena_state.seat, self.arena_state.seat))

    def is_terminal(self) -> bool:
        return self.arena_state.seat == OVER

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(map(self.play.game.action_of.__getitem__, self.arena_state.moves))

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(at, chance) for at, (_, chance) in enumerate(self.arena_state.chance_outcomes())]

    def _apply_action(self, action: int) -> None:
        self.play.apply(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player != pyspiel.PlayerId.CHANCE:
            return str(self.play.game.encoding.actions[action])
        outcomes = self.arena_state.chance_outcomes() if self.arena_state.seat == CHANCE else ()
        return " ".join(map(str, outcomes[action][0])) if action < len(outcomes) else f"#{action}"

    def returns(self) -> list[float]:
        """Return 1 for a seat ahead of all, -1 for one behind all, and so on in between."""
        seats, ranks = range(self.num_players()), self.arena_state.ranks()
        return [2 * share_ahead(ranks, seat) - 1 if self.is_terminal() else 0.0 for seat in seats]

    def __str__(self) -> str:
        from arena.report import frames  # A bot that imports this module need not wait for it.

        names = [f"player {seat}" for seat in range(self.num_players())]
        return frames.drawn(self.play.game.kind.draw(self.arena_state, None), names)


class _Observer:
    """An _Observer gives the view of the seat to move. With `recalls`, it adds the earlier ones."""

    def __init__(self, game: "ArenaGame", recalls: bool) -> None:
        self._encoding, self._recalls = game.encoding, recalls
        self.tensor = None if recalls else np.zeros(game.encoding.size, np.float32)
        self.dict = {} if recalls else {"observation": self.tensor}

    def set_from(self, state: ArenaState, player: int) -> None:
        if self.tensor is not None:
            is_due = state.arena_state.seat == player
            self.tensor[:] = self._encoding.observe(state.arena_state.view()) if is_due else 0

    def string_from(self, state: ArenaState, player: int) -> str:
        return state.play.information(player) if self._recalls else state.play.observation(player)


class ArenaGame(pyspiel.Game):  # type: ignore[misc]
    """An ArenaGame has a subclass for each game, with its `kind` and OpenSpiel's `description`."""

    kind: Game
    description: Any

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        options = dict(params or {})
        players = options.pop("players", None)
        setting = setting_for(NO_CONFIG, self.kind, players, mapping_node(options))
        self.rules = msgspec.convert(setting.rules, self.kind.Rules)
        tree = self.kind.tree(setting.players, self.rules)
        encoding = self.kind.full_encoding(setting.players, self.rules)
        assert tree and encoding
        self.encoding = encoding
        self.action_of = {move: action for action, move in enumerate(encoding.actions)}
        bounds = pyspiel.GameInfo(
            num_distinct_actions=len(encoding.actions),
            max_chance_outcomes=tree.most_outcomes,
            num_players=setting.players,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=tree.most_moves,
        )
        super().__init__(self.description, bounds, params or {})

    def new_initial_state(self) -> ArenaState:
        return ArenaState(self)

    def max_chance_nodes_in_history(self) -> int:
        """A chance step comes before each move, and one more may end the turn."""
        return 2 * self.max_game_length() if self.max_chance_outcomes() else 0

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer:
        return _Observer(self, recalls=bool(iig_obs_type and iig_obs_type.perfect_recall))

    def __reduce__(self) -> tuple[Any, ...]:
        return _loaded, (str(self),)


def _register(game: Game) -> None:
    """Make a game known to OpenSpiel as arena_NAME."""
    tree = game.tree(game.players[0], game.Rules())
    assert tree
    chance, information = _Kind.ChanceMode, _Kind.Information
    description = _Kind(
        short_name=f"arena_{game.name}",
        long_name=f"{game_title(game.name)} from Arena",
        dynamics=_Kind.Dynamics.SEQUENTIAL,
        chance_mode=chance.EXPLICIT_STOCHASTIC if tree.most_outcomes else chance.DETERMINISTIC,
        information=(
            information.IMPERFECT_INFORMATION
            if game.has_secrets
            else information.PERFECT_INFORMATION
        ),
        utility=_Kind.Utility.ZERO_SUM,
        reward_model=_Kind.RewardModel.TERMINAL,
        max_num_players=game.players[-1],
        min_num_players=game.players[0],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"players": game.players[0], **msgspec.to_builtins(game.Rules())},
    )
    attributes = {"kind": game, "description": description}
    pyspiel.register_game(description, type(description.short_name, (ArenaGame,), attributes))


@cache
def register_bundled_games() -> None:
    for kind in GAMES:
        _register(find_game(kind.name))
