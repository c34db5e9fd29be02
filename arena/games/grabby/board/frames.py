"""This module turns Grabby's positions into the frames that `state.js` reads and describes."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from arena.games.board import Board, BoardStep
from arena.games.grabby.board import words
from arena.games.grabby.rules import GrabbyState, View
from arena.games.grabby.toolbox import sum_odds
from arena.games.state import OVER, Step


@cache
def _faces(dials: Sequence[int | None], viewer: int | None) -> str:
    """Return a character for each dial: its number, "?" if it is hidden, or "-" if it is unset."""
    return "".join(
        "-" if dial is None else str(dial) if viewer in (None, seat) else "?"
        for seat, dial in enumerate(dials)
    )


def _frame(mover: int | None, action: str, state: GrabbyState, viewer: int | None) -> list[Any]:
    """Return a frame. What changes most often comes first, so that the rest compresses well."""
    bets, secret, shown = state.bets, _faces(tuple(state.dials), viewer), ""
    if state.last and state.phase in ("dial", "remove"):
        bets, shown = state.last.bets, _faces(state.last.dials, None)
    due = None if state.seat == OVER else state.seat
    rest = shown, state.token, state.round, state.buttons
    return [mover, action, due, state.phase, bets, secret, *rest]


class GrabbyBoard(Board):
    """A GrabbyBoard keeps a round's bets and dials on show until the next dials are all set."""

    folder = Path(__file__).parent

    def position(self, state: GrabbyState, viewer: int | None) -> list[Any]:
        return _frame(None, "", state, viewer)

    def step(
        self, before: GrabbyState, step: Step, after: GrabbyState, viewer: int | None
    ) -> BoardStep:
        action = step.move.action
        if action == "pass" and before.phase == "remove":
            action = "spare"
        frame, ends_round = _frame(step.seat, action, after, viewer), after.round > before.round
        if ends_round:
            frame.append(words.losers(before, after))
        return BoardStep(step.seat, ends_round, frame)

    def offer(self, view: View) -> tuple[int, int]:
        """Return the lowest and the highest sum that the mover's own dial allows."""
        possible = [total for total, chance in enumerate(sum_odds(view)) if chance]
        return possible[0], possible[-1]

    def tie_break(self, state: GrabbyState) -> str:
        return words.tie_break(state)
