"""Odds and simulation, for bot authors."""

import random
from collections.abc import Mapping, Sequence
from functools import cache

from arena.games.grabby.rules import GrabbyState, Rules, View
from arena.games.simulation import Simulation

_EVEN = (0.25,) * 4


def simulate(view: View, rules: Rules, rng: random.Random) -> Simulation:
    """A game that fits this view, with the hidden dials drawn evenly from `rng`.

    A view does not say when players went out, so those already out share the last place.
    """
    state = GrabbyState(rules, view.buttons, view.token, view.round)
    state.last = view.last
    shown = view.last.dials if view.last and view.phase == "remove" else None
    # Play the round up to this view. In `remove` the token has moved, which changes the order
    # of the bets but not the hit.
    while (state.seat, state.phase) != (view.seat, view.phase):
        seat = state.seat
        if state.phase == "dial":
            known = shown[seat] if shown else view.dial if seat == view.seat else None
            state.apply(f"dial {rng.randrange(4) if known is None else known}")
        else:
            to_place = view.bets[seat][len(state.bets[seat]) :]
            state.apply(f"bet {to_place[0]}" if to_place else "pass")
    return Simulation(state, rng)


def sum_odds(view: View, beliefs: Mapping[int, Sequence[float]] | None = None) -> list[float]:
    """By hole, the chance that the dials add up to it, given one's own dial.

    `beliefs` gives, by seat, the chances of dials 0 to 3. Other dials count as even.
    """
    odds: Sequence[float] = [1.0]
    even = 0
    for seat, buttons in enumerate(view.buttons):
        if seat == view.seat and view.dial is not None:
            odds = _add(odds, [float(number == view.dial) for number in range(4)])
        elif buttons and beliefs and seat in beliefs:
            odds = _add(odds, beliefs[seat])
        elif buttons:
            even += 1
    return _add(odds, _even_dials(even))


@cache
def _even_dials(count: int) -> Sequence[float]:
    return _add(_even_dials(count - 1), _EVEN) if count else (1.0,)


def _add(first: Sequence[float], second: Sequence[float]) -> list[float]:
    total = [0.0] * (len(first) + len(second) - 1)
    for i, chance in enumerate(first):
        if chance:
            for j, other in enumerate(second, i):
                total[j] += chance * other
    return total
