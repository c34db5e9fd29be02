"""This module turns Heckmeck's positions into frames for `board.js`.

A frame is one string of five fields, such as "abdeg,cf,h 1 55 66 k":

1. The grill and then each stack, with a letter for each tile, from "a" for 21.
2. The seat whose turn it is, or was.
3. The dice that were kept before this step.
4. The dice that this step rolled or kept.
5. What the step did, which `state.js` reads.

What changes least comes first, so that a frame compresses to little more than its dice.
"""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from arena.games.board import Board, BoardStep
from arena.games.heckmeck.board import words
from arena.games.heckmeck.board.outcomes import Outcome, outcome_of
from arena.games.heckmeck.board.prospects import prospects
from arena.games.heckmeck.dice import TILES
from arena.games.heckmeck.rules import HeckmeckState, Tiles, View
from arena.games.state import CHANCE, OVER, Step

_LETTERS = {0: "-"} | dict(zip(TILES, "abcdefghijklmnop", strict=True))
_BUSTS = {"no new face": "n", "no worm": "w", "too low a total": "l"}


@lru_cache(maxsize=64)
def _tiles(grill: Tiles, stacks: tuple[Tiles, ...]) -> str:
    return ",".join(["".join([_LETTERS[tile] for tile in pile]) for pile in (grill, *stacks)])


@cache
def _digits(faces: Tiles) -> str:
    return "".join(map(str, faces))


def _event(outcome: Outcome) -> str:
    if outcome.is_bust:
        return _BUSTS[outcome.kind] + _LETTERS[outcome.tile] + _LETTERS[outcome.turned]
    return "t" if outcome.kind == "take" else f"s{outcome.victim}"


def _frame(table: HeckmeckState, turn: HeckmeckState, dice: Tiles, event: str) -> str:
    tiles = _tiles(table.grill, table.stacks)
    return f"{tiles} {turn.player} {_digits(turn.hand.faces)} {_digits(dice)} {event}"


class HeckmeckBoard(Board):
    """A HeckmeckBoard shows everybody the same, since nothing in the game is hidden."""

    folder = Path(__file__).parent

    def position(self, state: HeckmeckState, viewer: int | None) -> str:
        if state.seat >= 0:
            return _frame(state, state, state.roll.faces, "r")
        return _frame(state, state, (), "o" if state.seat == OVER else "p")

    def step(
        self, before: HeckmeckState, step: Step, after: HeckmeckState, viewer: int | None
    ) -> BoardStep:
        if step.seat == CHANCE:
            dice, event = tuple(step.chance), "r"
        else:
            dice, event = (step.move.face,) * before.roll.counts[step.move.face], "k"
        if after.turn != before.turn and (outcome := outcome_of(before, step)):
            return BoardStep(before.player, True, _frame(after, before, dice, _event(outcome)))
        return BoardStep(before.player, False, _frame(after, before, dice, event))

    def offer(self, view: View) -> dict[str, dict[str, Any]]:
        return prospects(view)

    def tie_break(self, state: HeckmeckState) -> str:
        return words.tie_break(state)
