"""Odds, simulation and exact play of a turn, for bot authors."""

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
    """What stays the same through a turn. A view is one."""

    @property
    def turn(self) -> int: ...
    @property
    def grill(self) -> Tiles: ...
    @property
    def stacks(self) -> tuple[Tiles, ...]: ...


class Ending(NamedTuple):
    """A way for a turn to end. A bust's `tile` is the one given back, or 0."""

    kind: Literal["bust", "take", "steal"]
    tile: int


class Position(NamedTuple):
    """The table between turns. Once the game is over, it has `ranks`."""

    turn: int
    grill: Tiles
    stacks: tuple[Tiles, ...]
    ranks: list[int] | None


def position_of(state: HeckmeckState) -> Position:
    ranks = state.ranks() if state.seat == OVER else None
    return Position(state.turn, state.grill, state.stacks, ranks)


TAKE: Final = {tile: Ending("take", tile) for tile in TILES}


def simulate(view: View, rules: Rules, rng: random.Random) -> Simulation:
    """The game at this view, to copy and play forward."""
    return Simulation(state_at(view, rules), rng)


def playouts(
    view: View,
    rules: Rules,
    rng: random.Random,
    games: int = 500,
    moves: Sequence[str] | None = None,
    policy: "Policy | None" = None,
) -> "dict[Move, Array]":
    """By move, the ranks at the end of so many games that go on with it: a row for each game.

    The default is every legal move. All later ones are random, or by `policy(observations, masks)`.
    """
    from arena.games.arrays import play_out
    from arena.games.heckmeck.arrays import HeckmeckArrays

    make = partial(HeckmeckArrays, players=len(view.stacks), rules=rules)
    return play_out(make, view, rng, games, moves, policy)


def endings(view: Board) -> list[Ending]:
    """Every way this turn can end, the bust first."""
    own = view.stacks[view.turn % len(view.stacks)]
    return [
        Ending("bust", own[-1] if own else 0),
        *(TAKE[tile] for tile in view.grill),
        *(Ending("steal", stack[-1]) for stack in view.stacks if stack and stack != own),
    ]


def after(view: Board, ending: Ending, rules: Rules) -> Position:
    """The table once this turn has ended in that way."""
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
    """The chance that rolling the remaining dice shows no new face."""
    return (len(set(kept)) / 6) ** (DICE - len(kept))
