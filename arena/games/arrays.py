"""This module is the base of the array engines, which play thousands of games at once in NumPy.

A game's plain engine stays the definition of its rules.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.games.state import OVER, IllegalMoveError, State

Array = NDArray[Any]
Dice = Callable[[Array], Array]
"""A Dice takes the indices of some games, and returns a uniform number from 0 up to 1 for each."""
Policy = Callable[[Array, Array], Any]
"""A Policy takes observations and masks, with a row for each game, and returns their actions."""

_HALF = 15
_LOW_HALF = (1 << _HALF) - 1


def dice_from(rng: np.random.Generator) -> Dice:
    return lambda games: rng.random(len(games))


class DealNumbers:
    """DealNumbers gives the numbers of `replay.deal_luck` for many deals at once."""

    def __init__(self, deals: Sequence[bytes]) -> None:
        fields = [("deal", f"V{len(deals[0])}"), ("seat", "<u2"), ("turn", "<u4"), ("part", "<u2")]
        self._keys = np.zeros(len(deals), fields)
        self._keys["deal"] = deals

    def of_turn(self, games: Array, seats: Array, turns: Array) -> Array:
        """Return the first eight numbers of each game's turn, with a row for each game."""
        keys = self._keys.take(games)
        keys["seat"], keys["turn"] = seats, turns
        hashes = map(blake2b, keys.view(f"V{keys.itemsize}").tolist())
        return np.frombuffer(b"".join(map(blake2b.digest, hashes)), "<u8").reshape(-1, 8)


@cache
def _set_bits() -> Array:
    """Return a table whose cell `16 * number + n` is the place of that number's nth set bit."""
    is_set = np.arange(1 << _HALF)[:, None] >> np.arange(_HALF + 1) & 1
    return np.argsort(1 - is_set, axis=1, kind="stable").astype(np.int8).ravel()


def bits_of(numbers: Array, count: int) -> Array:
    """Return the lowest `count` bits of each number, as a row of booleans."""
    octets = numbers.astype("<u4").view(np.uint8)
    return np.unpackbits(octets, bitorder="little").reshape(-1, 32)[:, :count].view(bool)


def ranks_by(merits: Array) -> Array:
    """Return places from 1, by game and seat. The highest merit comes first."""
    ranks: Array = 1 + (merits[:, None, :] > merits[:, :, None]).sum(axis=2)
    return ranks


class GameArrays(ABC):
    """A GameArrays holds many games with the same rules, and steps them together.

    Every method takes `games`, an array of different indices, and works on those games alone. An
    action is an index into the encoding's `actions`. Chance steps are taken as they fall due.
    Subsets are picked with `compress` and tables read with `take`, which are quicker than brackets.
    """

    follows_deals = False
    """An engine that sets this can play a tournament's games. It then implements `deal_dice`, and
    the order of its actions is that of the plain engine's legal moves.
    """

    def __init__(self, count: int, players: int, actions: Sequence[str]) -> None:
        assert len(actions) <= 2 * _HALF
        self.players, self.actions = players, actions
        self.all = np.arange(count)
        self.seat = np.full(count, OVER)
        """Each game has the seat that is to move, or `OVER`."""
        self.legal = np.zeros(count, np.int32)
        """Each game has a number with a bit set for each legal action."""

    @abstractmethod
    def start(self, games: Array, dice: Dice) -> None:
        """Put these games at their start."""

    @abstractmethod
    def load(self, games: Array, view: Any, dice: Dice) -> None:
        """Bring all these games to one view. What the view hides is drawn for each game."""

    @abstractmethod
    def step(self, games: Array, actions: Array, dice: Dice) -> None:
        """Take one action in each of these games. The actions must be legal."""

    @abstractmethod
    def observe(self, games: Array, full: bool = False) -> Array:
        """Return the encoding's numbers for the seat to move, with a row for each game."""

    @abstractmethod
    def scores(self, games: Array) -> Array: ...

    @abstractmethod
    def ranks(self, games: Array) -> Array: ...

    @abstractmethod
    def stopped_at_cap(self, games: Array) -> Array: ...

    @abstractmethod
    def state(self, game: int) -> State:
        """Return one game as a state of the plain engine."""

    def views(self, games: Array) -> list[Any]:
        """Return the view of the seat to move in each game. Override only for speed."""
        return [self.state(game).view() for game in games.tolist()]

    def deal_dice(self, deals: Sequence[bytes]) -> Dice:
        """Return dice that fall in each game as they do in the plain engine with its deal."""
        raise NotImplementedError

    def choices(self, games: Array, actions: Array) -> Array:
        """Return the index of each action among its game's legal ones."""
        choices: Array = np.bitwise_count(self.legal[self._at(games)] & (1 << actions) - 1)
        return choices

    def _at(self, games: Array) -> Array | slice:
        """Return an index for these games. For all games it is a slice, which copies nothing."""
        return slice(None) if games is self.all else games

    def masks(self, games: Array) -> Array:
        """Return, by game and action, whether the action is legal."""
        return bits_of(self.legal[self._at(games)], len(self.actions))

    def are_legal(self, games: Array, actions: Array) -> Array:
        exists = (actions >= 0) & (actions < len(self.actions))
        are_legal: Array = exists & (self.legal[self._at(games)] >> (actions * exists) & 1 == 1)
        return are_legal

    def random_actions(self, games: Array, rng: np.random.Generator) -> Array:
        """Return an action for each game, drawn evenly from its legal ones."""
        legal = self.legal[self._at(games)]
        nth = (rng.random(len(games)) * np.bitwise_count(legal)).astype(np.int32)
        in_low_half = np.bitwise_count(legal & _LOW_HALF)
        is_high = nth >= in_low_half
        skipped = is_high * np.int32(_HALF)
        cell = ((legal >> skipped & _LOW_HALF) << 4) + nth - is_high * in_low_half
        return np.add(_set_bits().take(cell), skipped, dtype=np.intp)  # type: ignore[no-any-return]

    def by_policy(self, games: Array, policy: Policy, full: bool = False) -> Array:
        """Return the policy's action for each game. Raise IllegalMoveError if one is not legal."""
        actions = np.asarray(policy(self.observe(games, full), self.masks(games)))
        if actions.shape != games.shape or actions.dtype.kind not in "iu":
            raise IllegalMoveError(
                f"a policy must return {len(games)} whole numbers, one for each row"
            )
        if not self.are_legal(games, actions := actions.astype(np.intp)).all():
            raise IllegalMoveError("a policy has chosen an action that its mask rules out")
        return actions


def play_out(
    make: Callable[[int], GameArrays],
    view: Any,
    rng: random.Random,
    games: int,
    moves: Sequence[str] | None,
    policy: Policy | None,
) -> dict[Any, Array]:
    """Play `games` games from a view after each of `moves`, and return their ranks by move.

    `make` builds an array engine for a number of games. Later moves are the policy's, or random.
    """
    moves = view.moves if moves is None else moves
    if illegal := [move for move in moves if move not in view.moves]:
        raise IllegalMoveError(f"{illegal[0]!r} is not a legal move")
    engine, generator = make(games * len(moves)), np.random.default_rng(rng.getrandbits(128))
    running, dice = engine.all, dice_from(generator)
    engine.load(running, view, dice)
    actions = np.repeat(np.array([engine.actions.index(move) for move in moves], int), games)
    while len(running):
        engine.step(running, actions, dice)
        if len(running := running[engine.seat[running] != OVER]):
            actions = (
                engine.by_policy(running, policy)
                if policy
                else engine.random_actions(running, generator)
            )
    return dict(zip(moves, engine.ranks(engine.all).reshape(len(moves), games, engine.players)))
