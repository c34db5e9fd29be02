"""Odds, simulation and exact play of a turn, for bot authors."""

import random
from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Final, Literal, NamedTuple, Protocol

from arena.games.heckmeck.dice import DICE, TILES, hand
from arena.games.heckmeck.moves import MEANING, NO_MOVE, Move
from arena.games.heckmeck.rules import HeckmeckState, Rules, Tiles, View
from arena.games.interface import OVER, IllegalMoveError
from arena.games.simulation import Simulation

if TYPE_CHECKING:
    from arena.games.arrays import Array, Policy
    from arena.games.heckmeck.solver.solution import Solution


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


_TAKE: Final = {tile: Ending("take", tile) for tile in TILES}


def state_at(view: View, rules: Rules) -> HeckmeckState:
    state = HeckmeckState(rules, view.stacks, view.grill, view.turn)
    state.show(hand(view.kept), view.roll)
    return state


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
        *(_TAKE[tile] for tile in view.grill),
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


def stop_values(values: Mapping[Ending, float]) -> list[float]:
    """By total from 0 to 40, the value of the best way to end the turn there with a worm kept.

    `values` is in the order of `endings`.
    """
    stop = [0.0] * 41
    for (kind, tile), value in values.items():
        if kind == "steal":
            stop[tile] = max(stop[tile], value)
        else:
            lowest = tile if kind == "take" else 0
            stop[lowest:] = [value] * (41 - lowest)
    return stop


class Turn:
    """A solved turn. It answers for every view of that turn."""

    def __init__(self, values: Mapping[Ending, float], solution: "Solution") -> None:
        self._values = values
        self._solution = solution

    @property
    def expected(self) -> float:
        """The turn's value before its first roll."""
        return float(self._solution.rolling(hand(())))

    def value(self, view: View, move: str) -> float:
        """The expected value of this move, with best play after it."""
        face, action, _, _ = MEANING.get(move, NO_MOVE)
        if not face or face in view.kept or (action == "steal" and move not in view.moves):
            raise IllegalMoveError(f"{move!r} is not a legal move")
        kept = hand(view.kept).after[face][view.roll.count(face)]
        if action == "roll":
            return float(self._solution.rolling(kept))
        if action == "steal":
            return self._values[Ending("steal", kept.total)]
        if kept.has_worm and kept.total >= view.grill[0]:
            return self._values[_TAKE[view.grill[bisect(view.grill, kept.total) - 1]]]
        return float(self._solution.bust)

    def best(self, view: View) -> Move:
        """The move of highest value; of equals, the last listed."""
        values = [self.value(view, move) for move in view.moves]
        # Rounding differs between machines, and must not decide between equal moves.
        enough = max(values) - 1e-11
        return [move for move, value in zip(view.moves, values) if value >= enough][-1]


def solve_turn(view: Board, value: Callable[[Ending], float]) -> Turn:
    """Solve this turn exactly, for the highest expected `value` of the way it ends."""
    values = {ending: float(value(ending)) for ending in endings(view)}
    return Turn(values, _solve(tuple(stop_values(values))))


@lru_cache(maxsize=1024)
def _solve(stop: tuple[float, ...]) -> "Solution":
    # NumPy is loaded on first use, so that a bot without a solver starts fast and stays small.
    import numpy as np

    from arena.games.heckmeck.solver.solution import Solution

    return Solution(np.array(stop))


def bust_chance(kept: Sequence[int]) -> float:
    """The chance that rolling the remaining dice shows no new face."""
    return (len(set(kept)) / 6) ** (DICE - len(kept))


def chance_to_reach(total: int, kept: Sequence[int] = ()) -> float:
    """The chance, with best play from these kept dice, of a worm and at least `total`."""
    start = hand(tuple(sorted(kept)))
    if start.has_worm and start.total >= total:
        return 1.0
    return float(_reaching(total).rolling(start))


@cache
def _reaching(total: int) -> "Solution":
    return _solve(tuple(float(reached >= max(total, 1)) for reached in range(41)))
