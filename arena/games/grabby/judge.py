"""What each move of Grabby is worth, and what went wrong with a poor one."""

from collections.abc import Iterable, Iterator, Sequence

from arena.games.grabby import duel, tells
from arena.games.grabby.chances import move_chances
from arena.games.grabby.moves import Move
from arena.games.grabby.rules import GrabbyState
from arena.games.interface import OVER, History, achieved
from arena.games.judge import Judge, Tell


def _chances(state: GrabbyState) -> list[float] | None:
    """As the round began, since its dials are secret; or once it is known who hit."""
    if state.seat == OVER:
        return achieved(state.ranks(), "first")
    if len(state.order) > 2:
        return None
    (other,) = set(state.order) - {state.token}
    pair = state.buttons[state.token], state.buttons[other] - (state.phase == "remove")
    chance = duel.value(state.rules, pair)
    by_seat = {state.token: chance, other: 1 - chance}
    return [by_seat.get(seat, 0.0) for seat in range(len(state.buttons))]


class GrabbyJudge(Judge):
    def chances(self, states: Sequence[GrabbyState]) -> Iterator[list[float] | None]:
        return map(_chances, states)

    def values(self, states: Sequence[GrabbyState]) -> Iterator[list[float] | None]:
        for state in states:
            is_duel = len(state.order) == 2
            yield list(move_chances(state.view(), state.rules).values()) if is_duel else None

    def mistake(self, state: GrabbyState, values: Sequence[float], played: str) -> str:
        move = Move(played)
        if state.phase == "dial":
            return "dials a poor number"
        if state.phase == "remove":
            return "spares a button after a hit"
        if move.action == "pass":
            return "passes up the second bet"
        if not 0 <= move.number - (state.dials[state.seat] or 0) <= 3 * (len(state.order) - 1):
            return "bets on a sum that its dial rules out"
        return f"misplaces the {state.phase} bet"

    def tells(self, games: Iterable[tuple[History, int]]) -> Sequence[Tell]:
        return tells.measure(games)
