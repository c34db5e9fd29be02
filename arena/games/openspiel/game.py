"""This module has what all of OpenSpiel's games share as games of Arena."""

import random
from typing import Any, ClassVar

import msgspec
import pyspiel

from arena.games.interface import Game, Piece, Row
from arena.games.openspiel import PREFIX
from arena.games.openspiel.state import LoadedGame, SpielState, View, loaded, real_state
from arena.games.state import CHANCE, OVER, Step

PLAYERS_PARAMETERS = ("players", "numPlayers")
_FOR_POINTS = {"skat": True, "maedn": False}
"""For these games, the range of the returns gives the wrong answer."""


class SpielGame(Game):
    """A SpielGame is one of OpenSpiel's games. Each is a subclass, which `catalogue` makes."""

    View = View
    baselines = ("random",)
    defaults: ClassVar[dict[str, Any]]
    """These are OpenSpiel's parameters of the game."""

    @property
    def short_name(self) -> str:
        return self.name.removeprefix(PREFIX)

    def players_by(self, rules: Any) -> int | None:
        return next(
            (getattr(rules, key) for key in PLAYERS_PARAMETERS if key in self.defaults), None
        )

    def _loaded(self, players: int, rules: Any) -> LoadedGame:
        """Raise ValueError if OpenSpiel refuses the parameters."""
        given = msgspec.to_builtins(rules) | dict.fromkeys(PLAYERS_PARAMETERS, players)
        # Some games treat a parameter that is given otherwise than one that is left out.
        changed = {key: given[key] for key, usual in self.defaults.items() if given[key] != usual}
        try:
            game = loaded(pyspiel.game_parameters_to_string({"name": self.short_name, **changed}))
        except pyspiel.SpielError as error:
            raise ValueError(f"OpenSpiel says: {' '.join(str(error).split())}") from None
        if game.game.num_players() != players:
            raise ValueError(f"OpenSpiel plays it with {game.game.num_players()} players")
        return game

    def start(self, players: int, rules: Any) -> SpielState:
        game = self._loaded(players, rules)
        return SpielState(game, game.game.new_initial_state())

    def is_played_for_points(self, players: int, rules: Any) -> bool:
        game = self._loaded(players, rules).game
        return _FOR_POINTS.get(self.short_name, (game.min_utility(), game.max_utility()) != (-1, 1))

    def draw(self, state: SpielState, viewer: int | None) -> list[Row]:
        game, real = state.loaded, state.real
        if viewer is None or not game.has_secrets or state.seat == OVER:
            text = str(real)
        elif state.seat == CHANCE:  # Many games cannot be observed while the cards are dealt.
            text = "Chance has its turn."
        elif game.has_information and not game.has_observation:
            text = real.information_state_string(viewer)
        else:
            text = real.observation_string(viewer) if game.has_observation else ""
        return [Row("", (Piece("lines", text.strip("\n")),))]

    def _outcome(self, before: SpielState, step: Step) -> str:
        return str(before.real.action_to_string(pyspiel.PlayerId.CHANCE, *step.chance))

    def has_view(self, view: object) -> bool:
        return isinstance(view, View) and view.game.partition("(")[0] == self.short_name

    def players_in(self, view: Any) -> int:
        return int(loaded(view.game).game.num_players())


class SpielGameInTheOpen(SpielGame):
    """A SpielGameInTheOpen has no secrets, so a view gives its state."""

    has_secrets = False

    def state_from_view(self, view: Any, rules: Any, rng: random.Random) -> SpielState:
        return SpielState(loaded(view.game), real_state(view))
