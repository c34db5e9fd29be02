"""This module says what each move of Grabby is worth, and what went wrong with a poor one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from arena.games.grabby.engine import tells
from arena.games.grabby.engine.chances import equilibrium, worths
from arena.games.grabby.engine.crowd_moves import after_removal, start_values
from arena.games.grabby.moves import Move
from arena.games.grabby.rules import GrabbyState, Rules
from arena.games.interface import History, Judge, Tell, achieved
from arena.games.state import OVER


def _chances(state: GrabbyState) -> list[float]:
    """Return each seat's chance to finish ahead of an opponent.

    The dials are secret, so the chances stay as the round began until it is known who hit.
    """
    so_far = achieved(state.ranks(), "places")
    if state.seat == OVER:
        return so_far
    often = equilibrium(state.view(), state.rules) if state.phase == "remove" else {Move("pass"): 1}
    found = [0.0] * len(so_far)
    for move, chance in often.items():
        values = start_values(state.rules, after_removal(state.buttons, move.number), state.token)
        last = len(found) - len(state.order)
        for seat, fixed in enumerate(so_far):
            share = values.get(seat, last) / (len(found) - 1) if state.buttons[seat] else fixed
            found[seat] += chance * min(1.0, max(0.0, share))
    return found


class GrabbyJudge(Judge):
    def __init__(self, players: int, rules: Rules) -> None:
        self._rules = rules
        self.goal = "places" if players > 2 else "first"

    def chances(self, states: Sequence[GrabbyState]) -> Iterator[list[float]]:
        for _, alike in groupby(
            states, lambda s: (s.round, s.phase == "remove", s.buttons, s.token, s.out_in)
        ):
            first, *others = alike
            yield from [_chances(first)] * (1 + len(others))

    def values(self, states: Sequence[GrabbyState]) -> Iterator[list[float]]:
        return worths([state.view() for state in states], self._rules)

    def mistake(self, state: GrabbyState, values: Sequence[float], played: str) -> str:
        move = Move(played)
        if state.phase == "dial":
            return "dials a poor number"
        if move.action == "remove":
            return "hits the wrong player"
        if state.phase == "remove":
            return "spares a button after a hit"
        if move.action == "pass":
            return "passes up the second bet"
        if not 0 <= move.number - (state.dials[state.seat] or 0) <= 3 * (len(state.order) - 1):
            return "bets on a sum that its dial rules out"
        return f"misplaces the {state.phase} bet"

    def tells(self, games: Iterable[tuple[History, int]]) -> Sequence[Tell]:
        return tells.measure(games)
