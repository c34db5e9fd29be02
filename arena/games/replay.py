"""This module plays a game again from its deal's seed and the choices that were made."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from struct import Struct
from typing import NamedTuple

from arena.games.state import CHANCE, Luck, State, Step

_KEY = Struct("<HIH").pack
EIGHT_NUMBERS = Struct("<8Q").unpack


class Replay(NamedTuple):
    """A Replay is what it takes to play a game again. A choice is an index into `moves`."""

    seed: bytes
    choices: Sequence[int]


def deal_luck(seed: bytes) -> Luck:
    """Return the luck of one deal. A seed gives the same luck in every release."""

    def luck(seat: int, turn: int, part: int = 0, /) -> Sequence[int]:
        return EIGHT_NUMBERS(blake2b(seed + _KEY(seat, turn, part)).digest())

    return luck


def steps(state: State, seed: bytes, choices: Sequence[int]) -> Iterator[Step]:
    """Play `state` forward, yielding each step once made. A choice is an index into `moves`."""
    luck = deal_luck(seed)
    for choice in choices:
        while state.seat == CHANCE:
            yield Step(CHANCE, None, state.chance(luck))
        step = Step(state.seat, state.moves[choice])
        state.apply(step.move)
        yield step
    while state.seat == CHANCE:
        yield Step(CHANCE, None, state.chance(luck))


def history(state: State, seed: bytes, choices: Sequence[int]) -> Iterator[tuple[State, Step]]:
    """Play `state` forward, yielding each step together with a copy of the state before it."""
    return with_state_before(state, steps(state, seed, choices))


def with_state_before(state: State, made: Iterator[Step]) -> Iterator[tuple[State, Step]]:
    before = state.copy()
    for step in made:
        yield before, step
        before = state.copy()
