"""This module turns Grabby into numbers, for reinforcement learning."""

from functools import partial
from typing import get_args

from msgspec.structs import replace

from arena.games.grabby.moves import MOVES
from arena.games.grabby.rules import GrabbyState, Phase, Rules, View
from arena.games.interface import Encoding
from arena.games.parts import end_to_end
from arena.games.state import Luck
from arena.games.truncation import resumed


def _holes(bets: tuple[int, ...], players: int) -> list[float]:
    """Return a number for each hole: 1 for the first bet, 1/2 for the second, and otherwise 0."""
    return [1 / (1 + bets.index(h)) if h in bets else 0.0 for h in range(3 * players + 1)]


def _observe(rules: Rules, view: View) -> list[float]:
    players = len(view.buttons)
    numbers = [float(view.phase == phase) for phase in get_args(Phase)]
    numbers += [float(view.dial == number) for number in range(4)]
    # The players are in seat order, as the `remove` moves are.
    for seat, bets in enumerate(view.bets):
        last = view.last.dials[seat] if view.last else None
        numbers += [seat == view.seat, seat == view.token, view.buttons[seat] / rules.buttons]
        numbers += [float(last == number) for number in range(4)]
        numbers += _holes(bets, players)
    return numbers


def _observe_fully(rules: Rules, view: View) -> list[float]:
    players = len(view.buttons)
    last = view.last.bets if view.last else ((),) * players
    return _observe(rules, view) + [number for bets in last for number in _holes(bets, players)]


@resumed.register
def _resumed(state: GrabbyState, seat: int, luck: Luck) -> GrabbyState | None:
    """Open the next round at the seat's dial. The dials before it would be hidden anyway."""
    if not state.buttons[seat]:
        return None
    rules = replace(state.rules, max_rounds=state.round + 1)
    twin = GrabbyState(rules, state.buttons, state.token, state.round)
    twin.seat, twin.last = seat, state.last
    return twin


def encode(players: int, rules: Rules, full: bool = False) -> Encoding:
    """Return Grabby's encoding. With `full`, the last round's bets follow the other numbers."""
    holes = 3 * players + 1
    bound = {"dial": 4, "bet": holes, "remove": players, "pass": 0}
    actions = [move for move in MOVES if move.number < bound[move.action]]
    widths = {"phase": 4, "dial": 4}
    of_a_seat = {"is_me": 1, "token": 1, "buttons": 1, "last_dial": 4, "bets": holes}
    for seat in range(players):
        widths |= {f"{name}_{seat}": width for name, width in of_a_seat.items()}
    if full:
        widths |= {f"last_bets_{seat}": holes for seat in range(players)}
    observe = partial(_observe_fully if full else _observe, rules)
    return Encoding(actions, sum(widths.values()), observe, end_to_end(widths))
