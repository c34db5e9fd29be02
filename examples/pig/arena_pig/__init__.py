"""In Pig you roll a die as often as you dare. A 1 loses the turn's points; holding banks them."""

from collections.abc import Sequence
from typing import Annotated

import msgspec

import arena
from arena.games import CHANCE, OVER, Game, IllegalMoveError, Luck, State

from .board import PigBoard


class Rules(msgspec.Struct, frozen=True):
    goal: Annotated[int, msgspec.Meta(ge=1)] = 100
    max_turns: Annotated[int, msgspec.Meta(ge=1)] = 500


class View(msgspec.Struct, frozen=True):
    seat: int
    banked: tuple[int, ...]
    at_stake: int
    moves: tuple[str, ...]


class PigState(State):
    moves = ("roll", "hold")

    def __init__(self, players: int, rules: Rules) -> None:
        self.rules = rules
        self.banked = [0] * players
        self.turn = self.rolls = self.at_stake = 0
        self.seat = CHANCE

    @property
    def player(self) -> int:
        return self.turn % len(self.banked)

    def view(self) -> View:
        return View(self.seat, tuple(self.banked), self.at_stake, self.moves)

    def chance(self, luck: Luck) -> Sequence[int]:
        part, index = divmod(self.rolls, 8)
        face = 1 + luck(self.player, self.turn, part)[index] % 6
        self.rolls += 1
        self.at_stake += face
        self.seat = self.player
        if face == 1:
            self.end_turn(gain=0)
        return [face]

    def apply(self, move: str) -> None:
        if self.seat < 0 or move not in self.moves:
            raise IllegalMoveError(f"{move!r} is not a legal move")
        self.seat = CHANCE
        if move == "hold":
            self.end_turn(self.at_stake)

    def end_turn(self, gain: int) -> None:
        self.banked[self.player] += gain
        self.turn += 1
        self.rolls = self.at_stake = 0
        is_over = max(self.banked) >= self.rules.goal or self.turn == self.rules.max_turns
        self.seat = OVER if is_over else CHANCE

    def scores(self) -> list[int]:
        return self.banked


class Pig(Game):
    """Roll as often as you dare."""

    name = "pig"
    players = range(2, 7)
    has_secrets = False

    def start(self, players: int, rules: Rules) -> PigState:
        return PigState(players, rules)

    def board(self) -> PigBoard:
        return PigBoard()

    Rules = Rules
    View = View


class Holder(arena.Bot):
    """Hold at a fixed number of points."""

    name = "holder"
    game = "pig"

    def __init__(self, at: int = 20) -> None:
        self.at = at

    def move(self, view: View) -> str:
        needed = self.rules.goal - view.banked[view.seat]
        return "hold" if view.at_stake >= min(self.at, needed) else "roll"


class Random(arena.Bot):
    """Play any legal move."""

    name = "random"
    game = "pig"

    def move(self, view: View) -> str:
        return self.rng.choice(view.moves)


@arena.hookimpl
def arena_games() -> list[type[Game]]:
    return [Pig]


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Holder, Random]
