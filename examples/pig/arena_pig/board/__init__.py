"""This module tells Pig's script what to draw."""

from pathlib import Path
from typing import Any

from arena.games import CHANCE, Board, BoardStep, Step


class PigBoard(Board):
    """A frame has the player, their face or move, the stake and the banked points."""

    folder = Path(__file__).parent

    def position(self, state: Any, viewer: int | None) -> Any:
        return [state.player, None, state.at_stake, list(state.banked)]

    def step(self, before: Any, step: Step, after: Any, viewer: int | None) -> BoardStep:
        did = step.chance[0] if step.seat == CHANCE else step.move
        frame = [before.player, did, after.at_stake, list(after.banked)]
        return BoardStep(before.player, after.turn > before.turn, frame)
