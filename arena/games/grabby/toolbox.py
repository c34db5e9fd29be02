"""This module offers bot authors plain odds and simulation."""

import random
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from arena.games.grabby.moves import Move
from arena.games.grabby.rules import Rules, View
from arena.games.grabby.views import state_at
from arena.games.simulation import Simulation

if TYPE_CHECKING:
    from arena.games.arrays import Array, Policy

EVEN = (0.25,) * 4


def simulate(view: View, rules: Rules, rng: random.Random) -> Simulation:
    """Return a game that fits this view, with the hidden dials drawn evenly from `rng`.

    A view does not say when players went out, so those already out share the last place.
    """
    return Simulation(state_at(view, rules, rng), rng)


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
    are random, or chosen by `policy(observations, masks)`. The hidden dials are drawn anew for each
    game.
    """
    from arena.games.arrays import play_out
    from arena.games.grabby.arrays import GrabbyArrays

    make = partial(GrabbyArrays, players=len(view.buttons), rules=rules)
    return play_out(make, view, rng, games, moves, policy)


def sum_odds(view: View, beliefs: Mapping[int, Sequence[float]] | None = None) -> list[float]:
    """Return, for each hole, the chance that the dials add up to it, given the mover's dial.

    `beliefs` gives, by seat, the chances of dials 0 to 3. Other dials count as even.
    """
    odds: Sequence[float] = [1.0]
    even = 0
    for seat, buttons in enumerate(view.buttons):
        if seat == view.seat and view.dial is not None:
            odds = add_odds(odds, [float(number == view.dial) for number in range(4)])
        elif buttons and beliefs and seat in beliefs:
            odds = add_odds(odds, beliefs[seat])
        elif buttons:
            even += 1
    return add_odds(odds, even_dials(even))


@cache
def even_dials(count: int) -> Sequence[float]:
    return add_odds(even_dials(count - 1), EVEN) if count else (1.0,)


def add_odds(first: Sequence[float], second: Sequence[float]) -> list[float]:
    total = [0.0] * (len(first) + len(second) - 1)
    for i, chance in enumerate(first):
        if chance:
            for j, other in enumerate(second, i):
                total[j] += chance * other
    return total
