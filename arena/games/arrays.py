"""Thousands of games at once, in NumPy. The plain engine stays the definition of the rules."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.games.state import OVER, IllegalMoveError, State

Array = NDArray[Any]
Dice = Callable[[Array], Array]
"""For each of these games, a uniform number from 0 up to 1."""
Policy = Callable[[Array, Array], Any]
"""From observations and masks, a row for each game, to an action for each."""

_HALF = 15
_LOW_HALF = (1 << _HALF) - 1


def dice_from(rng: np.random.Generator) -> Dice:
    return lambda games: rng.random(len(games))


@cache
def _set_bits() -> Array:
    """[15 bits, n]: the place of the nth bit that is set."""
    is_set = np.arange(1 << _HALF)[:, None] >> np.arange(_HALF + 1) & 1
    return np.argsort(1 - is_set, axis=1, kind="stable").astype(np.int8).ravel()


def bits_of(numbers: Array, count: int) -> Array:
    """[number, place]: whether that bit is set."""
    octets = numbers.astype("<u4").view(np.uint8)
    return np.unpackbits(octets, bitorder="little").reshape(-1, 32)[:, :count].view(bool)


def ranks_by(merits: Array) -> Array:
    """[game, seat]: places from 1, highest merit first."""
    ranks: Array = 1 + (merits[:, None, :] > merits[:, :, None]).sum(axis=2)
    return ranks


class GameArrays(ABC):
    """Every method takes `games`, an array of different indices, and works on those alone.

    Subsets are picked with `compress` and tables read with `take`, which are quicker than brackets.
    An action is an index into the encoding's `actions`. Chance steps are taken as they fall due.
    """

    def __init__(self, count: int, players: int, actions: Sequence[str]) -> None:
        assert len(actions) <= 2 * _HALF
        self.players, self.actions = players, actions
        self.all = np.arange(count)
        self.seat = np.full(count, OVER)
        """Who is to move, or `OVER`."""
        self.legal = np.zeros(count, np.int32)
        """A bit for each legal action."""

    @abstractmethod
    def start(self, games: Array, dice: Dice) -> None:
        """Begin them anew."""

    @abstractmethod
    def load(self, games: Array, view: Any, dice: Dice) -> None:
        """Bring them all to this view. What it hides is drawn for each."""

    @abstractmethod
    def step(self, games: Array, actions: Array, dice: Dice) -> None:
        """Make a move in each. They must be legal."""

    @abstractmethod
    def observe(self, games: Array, full: bool = False) -> Array:
        """For the seats that are to move, what the encoding gives."""

    @abstractmethod
    def scores(self, games: Array) -> Array: ...

    @abstractmethod
    def ranks(self, games: Array) -> Array: ...

    @abstractmethod
    def stopped_at_cap(self, games: Array) -> Array: ...

    @abstractmethod
    def state(self, game: int) -> State:
        """One of them, in the plain engine."""

    def _at(self, games: Array) -> Array | slice:
        """The same games. If they are all, as an index that copies nothing."""
        return slice(None) if games is self.all else games

    def masks(self, games: Array) -> Array:
        """[game, action]: whether it is legal."""
        return bits_of(self.legal[self._at(games)], len(self.actions))

    def are_legal(self, games: Array, actions: Array) -> Array:
        exists = (actions >= 0) & (actions < len(self.actions))
        are_legal: Array = exists & (self.legal[self._at(games)] >> (actions * exists) & 1 == 1)
        return are_legal

    def random_actions(self, games: Array, rng: np.random.Generator) -> Array:
        """Each drawn evenly from the legal ones."""
        legal = self.legal[self._at(games)]
        nth = (rng.random(len(games)) * np.bitwise_count(legal)).astype(np.int32)
        in_low_half = np.bitwise_count(legal & _LOW_HALF)
        is_high = nth >= in_low_half
        skipped = is_high * np.int32(_HALF)
        cell = ((legal >> skipped & _LOW_HALF) << 4) + nth - is_high * in_low_half
        return np.add(_set_bits().take(cell), skipped, dtype=np.intp)  # type: ignore[no-any-return]

    def by_policy(self, games: Array, policy: Policy, full: bool = False) -> Array:
        """Its actions, checked."""
        actions = np.asarray(policy(self.observe(games, full), self.masks(games)))
        if actions.shape != games.shape or actions.dtype.kind not in "iu":
            raise IllegalMoveError(f"a policy must return {len(games)} whole numbers, one a row")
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
    """What both toolboxes' `playouts` do."""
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
