"""This module holds the rules of Grabby as a state machine."""

from typing import Annotated, Literal, Self

import msgspec

from arena.games.grabby.moves import DIALS, MEANING, OFFERS, PASS, REMOVE, Move
from arena.games.state import OVER, IllegalMoveError, State, rank

Phase = Literal["dial", "first", "second", "remove"]
Bets = tuple[tuple[int, ...], ...]


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """These are the options of Grabby."""

    buttons: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 4
    """Each player starts with this many buttons."""
    miss: Literal["two_nearest", "nearest"] = "two_nearest"
    """This says which players are safe after a miss."""
    lone_button: Literal["lost", "safe"] = "lost"
    """This says whether a player who placed only one button can lose it after a miss."""
    max_rounds: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)] = 200
    """After this many rounds, the game is scored as it stands."""


class Round(msgspec.Struct, frozen=True, gc=False):
    """A Round holds the dials and bets of a round, once shown. A player who was out has no dial."""

    dials: tuple[int | None, ...]
    """Each seat chose this dial."""
    bets: tuple[tuple[int, ...], ...]
    """Each seat bet on these holes."""


class View(msgspec.Struct, frozen=True, gc=False):
    """A View is the table as the seat to move sees it, without the others' current dials."""

    seat: int
    """This is your seat, counted from 0."""
    round: int
    """This is the number of the round, counted from 0."""
    phase: Phase
    """This says whether you choose a dial, place a first or second bet, or remove a button."""
    buttons: tuple[int, ...]
    """Each seat has this many buttons, including those that it has placed."""
    token: int
    """This seat holds the token, and moves first in the round."""
    dial: int | None
    """This is your own dial, once you have chosen it."""
    bets: tuple[tuple[int, ...], ...]
    """Each seat has bet on these holes in this round, in this order."""
    last: Round | None
    """This is the latest round whose dials were shown, if there is one."""
    moves: tuple[Move, ...]
    """These moves are legal. They are sorted by their number, and a pass comes last."""


def round_order(buttons: tuple[int, ...], token: int) -> list[int]:
    """Return the seats that are still in, going round from the one that holds the token."""
    seats = [*range(token, len(buttons)), *range(token)]
    return [seat for seat in seats if buttons[seat]] if 0 in buttons else seats


class GrabbyState(State):
    """A GrabbyState is a game in progress. Views share its immutable fields without a copy."""

    __slots__ = (
        "bets",
        "buttons",
        "dials",
        "free",
        "last",
        "moves",
        "offer",
        "order",
        "out_in",
        "phase",
        "round",
        "rules",
        "seat",
        "token",
        "waiting",
    )
    moves: tuple[Move, ...]
    phase: Phase
    bets: Bets
    offer: int
    free: int
    """A bit is set for each free hole."""

    def __init__(
        self, rules: Rules, buttons: tuple[int, ...], token: int = 0, round: int = 0
    ) -> None:
        self.rules = rules
        self.buttons = buttons
        self.token = token
        self.round = round
        self.last: Round | None = None
        self.out_in = [-1] * len(buttons)
        self._begin_round()

    def view(self) -> View:
        seat = self.seat
        return View(
            seat,
            self.round,
            self.phase,
            self.buttons,
            self.token,
            self.dials[seat],
            self.bets,
            self.last,
            self.moves,
        )

    def apply(self, move: str) -> None:
        number, bit = MEANING.get(move, (0, 0))
        if not self.offer & bit:
            raise IllegalMoveError(f"{move!r} is not a legal move")
        if self.phase == "dial":
            self.dials[self.seat] = number
        elif self.phase == "remove":
            if number >= 0:
                self._lose_button(number)
            self._end_round()
            return
        elif number >= 0:
            bets = list(self.bets)
            bets[self.seat] += (number,)
            self.bets = tuple(bets)
            self.free ^= bit
            self.offer ^= bit
            self.moves = OFFERS[self.offer]
        if self.waiting:
            self.seat = self.waiting.pop()
        elif self.phase == "dial":
            self._open("first", self.order, self.free)
        elif self.phase == "first" and (rich := [s for s in self.order if self.buttons[s] > 1]):
            self._open("second", rich, self.free | PASS)
        else:
            self._show_dials()

    def go_to(self, seat: int, phase: Phase, so_far: Round) -> None:
        """Play the moves of `so_far` from the start of the round, until `seat` is due in `phase`.

        In `remove` the token has moved, which changes the order of the bets but not the hit.
        """
        while (self.seat, self.phase) != (seat, phase):
            self.repeat_move(so_far)

    def repeat_move(self, so_far: Round) -> None:
        """Make the dial or bet that the seat to move made in `so_far`, or pass if it made none."""
        if self.phase == "dial":
            self.apply(f"dial {so_far.dials[self.seat] or 0}")
        else:
            to_place = so_far.bets[self.seat][len(self.bets[self.seat]) :]
            self.apply(f"bet {to_place[0]}" if to_place else "pass")

    def _open(self, phase: Phase, seats: list[int], offer: int) -> None:
        self.phase = phase
        self.waiting = seats[::-1]
        self.seat = self.waiting.pop()
        self.offer = offer
        self.moves = OFFERS[offer]

    def _show_dials(self) -> None:
        self.last = Round(tuple(self.dials), self.bets)
        total = sum(filter(None, self.dials))
        for seat in self.order:
            if total in self.bets[seat]:
                self._hit(seat)
                return
        self._miss(total)

    def _hit(self, hitter: int) -> None:
        """Give the token to the player who hit the sum, who may remove one opponent's button."""
        self.token = hitter
        offer = PASS
        for seat in self.order:
            if seat != hitter:
                offer |= REMOVE << seat
        self._open("remove", [hitter], offer)

    def _miss(self, total: int) -> None:
        """Give the token to the nearest bet. Each player who is too far away loses a button."""
        placed = [self.bets[seat] for seat in self.order]
        distances = [min(abs(holes[0] - total), abs(holes[-1] - total)) for holes in placed]
        nearest, second = sorted(distances)[:2]
        safe = second if self.rules.miss == "two_nearest" else nearest
        for seat, holes, distance in zip(self.order, placed, distances):
            if distance > safe and (len(holes) > 1 or self.rules.lone_button == "lost"):
                self._lose_button(seat)
        self.token = self.order[distances.index(nearest)]
        self._end_round()

    def _lose_button(self, seat: int) -> None:
        buttons = list(self.buttons)
        buttons[seat] -= 1
        self.buttons = tuple(buttons)
        if not buttons[seat]:
            self.out_in[seat] = self.round

    def _end_round(self) -> None:
        self.round += 1
        self._begin_round()

    def _begin_round(self) -> None:
        players = len(self.buttons)
        self.order = round_order(self.buttons, self.token)
        self.dials: list[int | None] = [None] * players
        self.bets = ((),) * players
        self.free = (2 << 3 * len(self.order)) - 1
        self._open("dial", self.order, DIALS)
        if len(self.order) == 1 or self.round >= self.rules.max_rounds:
            self.seat = OVER
            self.offer, self.moves = 0, ()

    def stopped_at_cap(self) -> bool:
        return len(self.order) > 1

    def scores(self) -> tuple[int, ...]:
        return self.buttons

    def ranks(self) -> list[int]:
        return rank(list(zip(self.buttons, self.out_in)))

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        # A loop over the slots would take most of the time of a replay.
        twin.rules, twin.round, twin.token = self.rules, self.round, self.token
        twin.buttons, twin.order, twin.last = self.buttons, self.order, self.last
        twin.seat, twin.phase, twin.bets = self.seat, self.phase, self.bets
        twin.free, twin.offer, twin.moves = self.free, self.offer, self.moves
        twin.dials, twin.waiting, twin.out_in = self.dials[:], self.waiting[:], self.out_in[:]
        return twin
