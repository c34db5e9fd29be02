"""This module builds a view from keywords, for a bot's unit tests, and a state from a view."""

import random
from collections.abc import Iterable

from arena.games.grabby.rules import GrabbyState, Phase, Round, Rules, View
from arena.games.state import IllegalMoveError


def state_at(view: View, rules: Rules, rng: random.Random) -> GrabbyState:
    """Return a state that shows this view, with the hidden dials drawn evenly from `rng`."""
    state = GrabbyState(rules, view.buttons, view.token, view.round)
    state.last = view.last
    dials: list[int | None] = [None] * len(view.buttons)
    if view.last and view.phase == "remove":
        dials = list(view.last.dials)
    else:
        for seat in state.order[: state.order.index(view.seat) if view.phase == "dial" else None]:
            dials[seat] = view.dial if seat == view.seat else rng.randrange(4)
    state.go_to(view.seat, view.phase, Round(tuple(dials), view.bets))
    return state


def _refused(rule: str) -> ValueError:
    return ValueError(f"No game of Grabby has this view: {rule}.")


def make_view(
    *,
    dial: int | None = None,
    bets: Iterable[Iterable[int]] | None = None,
    buttons: Iterable[int] | None = None,
    players: int | None = None,
    seat: int | None = None,
    token: int = 0,
    phase: Phase | None = None,
    round: int = 0,
    last: Round | None = None,
) -> View:
    """Return the view with this dial and these bets by seat. Raise ValueError if no game has it.

    By default two players have four buttons each, and the bets say whose turn it is. For the
    phase `remove`, give `last`: the round with the hit.
    """
    bets = last.bets if last and phase == "remove" else bets
    placed = tuple(tuple(holes) for holes in bets or ())
    left = tuple(buttons or [Rules().buttons] * (players or len(placed) or 2))
    placed = placed or ((),) * len(left)
    seats = [player for player, count in enumerate(left) if count > 0]
    for is_right, rule in (
        (len(left) in range(2, 7), f"there are 2 to 6 players, not {len(left)}"),
        (
            len(placed) == len(left) == (players or len(left)),
            "bets and buttons each need one item for every player",
        ),
        (len(seats) > 1 and min(left) >= 0, "at least two players must have buttons"),
        ({token, token if seat is None else seat} <= set(seats), f"the seats still in are {seats}"),
        (
            last or phase != "remove",
            "the phase 'remove' needs `last`, which is the round with the hit",
        ),
        (
            dial is not None or phase == "remove" or not any(placed),
            "a view with bets needs `dial` too",
        ),
    ):
        if not is_right:
            raise _refused(rule)
    state = GrabbyState(Rules(max_rounds=round + 1), left, token, round)
    state.last = last
    dials = last.dials if last and phase == "remove" else (dial,) * len(left)
    try:
        while not _is_due(state, placed, seat, phase or ("dial" if dial is None else None)):
            if state.round > round or state.phase == "remove":
                raise _refused("these bets lead to no decision of that seat in that phase")
            state.repeat_move(Round(dials, placed))
    except IllegalMoveError as error:
        raise _refused(f"for seat {state.seat} in the phase {state.phase}, {error}") from None
    return state.view()


def _is_due(
    state: GrabbyState, bets: tuple[tuple[int, ...], ...], seat: int | None, phase: Phase | None
) -> bool:
    in_phase = state.phase == phase if phase else state.phase in ("first", "second")
    return state.seat >= 0 and in_phase and state.bets == bets and seat in (None, state.seat)
