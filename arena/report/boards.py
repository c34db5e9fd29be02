"""This module finds a game's board. A game without one is drawn from its rows of pieces."""

from pathlib import Path
from typing import Any

from arena.games import Board, BoardStep, Game, Scene, State, Step
from arena.text import printable

ENDS_TURN, BY_STAND_IN = 1, 2
"""These are the flags of a step in the browser."""


class PlainBoard(Board):
    """A PlainBoard shows what a game's `draw`, `scene`, `narrate` and `label` return."""

    folder = Path(__file__).parent / "page" / "plain"

    def __init__(self, game: Game) -> None:
        self._game = game

    def position(self, state: State, viewer: int | None) -> Any:
        return _frame(None, "", Scene(self._game.draw(state, viewer)))

    def step(self, before: State, step: Step, after: State, viewer: int | None) -> BoardStep:
        seat, caption = self._game.narrate(before, step, viewer)
        scene = self._game.scene(before, step, after, viewer)
        return BoardStep(seat, scene.ends_turn, _frame(seat, caption, scene))

    def offer(self, view: Any) -> list[str]:
        return [self._game.label(view, move) for move in view.moves]


def _frame(seat: int | None, caption: str, scene: Scene) -> list[Any]:
    rows = [
        (row.label, row.seat, [(*p, (at, n) in scene.marked) for n, p in enumerate(row.pieces)])
        for at, row in enumerate(scene.rows)
    ]
    return [seat, printable(caption), scene.event, rows]


def board_of(game: Game) -> Board:
    return game.board() or PlainBoard(game)


def for_browser(step: BoardStep, by_stand_in: bool = False) -> list[Any]:
    """Return a step as the scripts read it: its seat, its flags and its frame."""
    return [step.seat, ENDS_TURN * step.ends_turn + BY_STAND_IN * by_stand_in, step.frame]
