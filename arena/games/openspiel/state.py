"""This module presents a state of OpenSpiel as one of Arena."""

import copy
import random
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

import msgspec
import pyspiel

from arena.games.state import CHANCE, OVER, IllegalMoveError, Luck, State

_SEATS = {int(pyspiel.PlayerId.CHANCE): CHANCE, int(pyspiel.PlayerId.TERMINAL): OVER}


class View(msgspec.Struct, frozen=True, gc=False):
    """A View holds what OpenSpiel tells the player to move. What a game lacks is None."""

    seat: int
    """This is your seat, which is OpenSpiel's number for the player."""
    moves: tuple[str, ...]
    """These moves are legal, in OpenSpiel's words."""
    actions: tuple[int, ...]
    """These are OpenSpiel's numbers for those moves, in the same order."""
    observation: str | None
    """This is what you see at present."""
    information: str | None
    """This is your information state, which is all that you have seen so far."""
    tensor: tuple[float, ...] | None
    """This is your observation as numbers, or else your information state."""
    history: tuple[int, ...] | None
    """In a game without secrets, these are all actions so far, including those of chance."""
    game: str
    """`pyspiel.load_game` takes this name, which includes the parameters."""


def has_secrets(kind: Any) -> bool:
    """Return whether a type of game hides anything. A simultaneous one hides moves."""
    is_open = kind.information == pyspiel.GameType.Information.PERFECT_INFORMATION
    return not (is_open and kind.dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL)


class LoadedGame:
    """A LoadedGame is one of OpenSpiel's games with its parameters, played in turns."""

    def __init__(self, name: str) -> None:
        self.name, self.game = name, pyspiel.load_game(name)
        kind = self.game.get_type()
        if kind.dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS:
            self.game = pyspiel.convert_to_turn_based(self.game)
        self.has_secrets = has_secrets(kind)
        self.has_observation = kind.provides_observation_string
        self.has_information = kind.provides_information_state_string
        self.tensor_method = (
            "observation_tensor"
            if kind.provides_observation_tensor
            else "information_state_tensor" * kind.provides_information_state_tensor
        )


loaded = lru_cache(64)(LoadedGame)


@lru_cache(1)
def _after(game: str, history: tuple[int, ...]) -> Any:
    state = loaded(game).game.new_initial_state()
    for action in history:
        state.apply_action(action)
    return state


def real_state(view: View) -> Any:
    """Return OpenSpiel's state for a view. Raise ValueError if the game has secrets."""
    if view.history is None:
        raise ValueError(
            f"{view.game} has secrets, so a view does not give its state. "
            "Use view.information, view.observation or view.tensor."
        )
    return _after(view.game, view.history).clone()


class SpielState(State):
    """A SpielState wraps a `real` state. Its nth chance step takes the deal's nth number."""

    __slots__ = ("_chances", "_legal", "loaded", "real", "seat")

    def __init__(self, game: LoadedGame, real: Any) -> None:
        self.loaded, self.real, self._chances = game, real, 0
        self._arrive()

    def _arrive(self) -> None:
        player = self.real.current_player()
        self.seat = _SEATS.get(player, player)
        self._legal: dict[str, int] | None = None

    def _take(self, action: int) -> None:
        self.real.apply_action(action)
        self._arrive()

    @property
    def legal(self) -> dict[str, int]:
        """This has the action of each move. Making the texts is slow, so it waits until needed."""
        if self._legal is None:
            seat, to_text = self.seat, self.real.action_to_string
            actions = self.real.legal_actions() if seat >= 0 else []
            self._legal = {to_text(seat, action): action for action in actions}
            if len(self._legal) < len(actions):
                self._legal = {f"{to_text(seat, action)} [{action}]": action for action in actions}
        return self._legal

    @property
    def moves(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(self.legal)

    def view(self) -> View:
        game, real, seat, legal = self.loaded, self.real, self.seat, self.legal
        return View(
            seat,
            tuple(legal),
            tuple(legal.values()),
            real.observation_string(seat) if game.has_observation else None,
            real.information_state_string(seat) if game.has_information else None,
            tuple(getattr(real, game.tensor_method)(seat)) if game.tensor_method else None,
            None if game.has_secrets else tuple(real.history()),
            game.name,
        )

    def apply(self, move: str) -> None:
        if (action := self.legal.get(move)) is None:
            raise IllegalMoveError(f"{move!r} is not a legal move")
        self._take(action)

    def apply_any(self, rng: random.Random) -> None:
        self._take(rng.choice(self.real.legal_actions()))

    def chance(self, luck: Luck) -> Sequence[int]:
        turn, index = divmod(self._chances, 8)
        point = luck(0, turn)[index] / (1 << 64)
        possible = [outcome for outcome in self.real.chance_outcomes() if outcome[1] > 0]
        action = next((one for one, chance in possible if (point := point - chance) < 0), None)
        self.apply_chance(outcome := [possible[-1][0] if action is None else action])
        return outcome

    def chance_outcomes(self) -> list[tuple[list[int], float]]:
        return [([action], chance) for action, chance in self.real.chance_outcomes()]

    def apply_chance(self, outcome: Sequence[int]) -> None:
        self._chances += 1
        self._take(outcome[0])

    def scores(self) -> list[float]:
        return [score + 0.0 for score in self.real.returns()]  # This turns -0.0 into 0.0.

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.real = self.real.clone()
        return twin
