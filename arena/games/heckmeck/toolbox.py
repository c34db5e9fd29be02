"""This module offers bot authors plain odds, simulation, and the ways in which a turn can end."""

import random
from bisect import bisect
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Final, Literal, NamedTuple, Protocol

from arena.games.heckmeck.dice import DICE, TILES
from arena.games.heckmeck.moves import Move
from arena.games.heckmeck.rules import HeckmeckState, Rules, Tiles, View
from arena.games.heckmeck.views import state_at
from arena.games.simulation import Simulation
from arena.games.state import OVER

if TYPE_CHECKING:
    from arena.games.arrays import Array, Policy


class Board(Protocol):
    """A Board is what stays the same through a turn. Every view is a Board."""

    @property
    def turn(self) -> int: ...
    @property
    def grill(self) -> Tiles: ...
    @property
    def stacks(self) -> tuple[Tiles, ...]: ...


class Ending(NamedTuple):
    """An Ending is a way for a turn to end. A bust's `tile` is the one given back, or 0."""

    kind: Literal["bust", "take", "steal"]
    tile: int


class Position(NamedTuple):
    """A Position is the table between two turns. Once the game is over, it has `ranks`."""

    turn: int
    grill: Tiles
    stacks: tuple[Tiles, ...]
    ranks: list[int] | None


def position_of(state: HeckmeckState) -> Position:
    ranks = state.ranks() if state.seat == OVER else None
    return Position(state.turn, state.grill, state.stacks, ranks)


TAKE: Final = {tile: Ending("take", tile) for tile in TILES}


def simulate(view: View, rules: Rules, rng: random.Random) -> Simulation:
    """Return the game at this view, for a bot to copy and play forward."""
    return Simulation(state_at(view, rules), rng)


def playouts(
    view: View,
    rules: Rules,
    rng: random.Random,
    games: int = 500,
    moves: Sequence[str] | None = None,
    policy: "Policy | None" = None,
) -> "dict[Move, Array]":
    """Play `games` games after each of `moves`, and return the final ranks by move.

    Each move's array has a row for each game. By default every legal move is tried. All later moves
    are random, or chosen by `policy(observations, masks)`.
    """
    from arena.games.arrays import play_out
    from arena.games.heckmeck.arrays import HeckmeckArrays

    make = partial(HeckmeckArrays, players=len(view.stacks), rules=rules)
    return play_out(make, view, rng, games, moves, policy)


def endings(view: Board) -> list[Ending]:
    """Return every way in which this turn can end, the bust first."""
    held = view.stacks[view.turn % len(view.stacks)]
    return [
        Ending("bust", held[-1] if held else 0),
        *(TAKE[tile] for tile in view.grill),
        *(Ending("steal", stack[-1]) for stack in view.stacks if stack and stack != held),
    ]


def after(view: Board, ending: Ending, rules: Rules) -> Position:
    """Return the table as it is once this turn has had that ending."""
    turn, grill, stacks = view.turn, view.grill, view.stacks
    if ending.kind == "take" and len(grill) > 1 and turn + 1 < rules.max_turns:
        # Most endings are of this kind, and a state for each would double the time.
        at, seat = bisect(grill, ending.tile) - 1, turn % len(stacks)
        stacks = (*stacks[:seat], (*stacks[seat], grill[at]), *stacks[seat + 1 :])
        return Position(turn + 1, grill[:at] + grill[at + 1 :], stacks, None)
    state = HeckmeckState(rules, stacks, grill, turn)
    if ending.kind == "take":
        state.take(ending.tile)
    elif ending.kind == "steal":
        state.steal(ending.tile)
    else:
        state.bust()
    return position_of(state)


def bust_chance(kept: Sequence[int]) -> float:
    """Return the chance that rolling the remaining dice shows no new face."""
    return (len(set(kept)) / 6) ** (DICE - len(kept))
