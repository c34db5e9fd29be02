"""This module defines the Python half of a board, which shows a game in the browser."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from arena.games.state import Step


class BoardStep(NamedTuple):
    """A BoardStep is one step of a game, as a board shows it."""

    seat: int | None
    """The step belongs to this seat, which for a roll of dice is the one that rolls."""
    ends_turn: bool
    frame: Any
    """The board's script draws this JSON value, which has what the step did and what follows."""


class Board(ABC):
    """A Board turns a game's positions into JSON for its script.

    A `viewer` is the seat that looks on, and must be told only what it may know. If it is None,
    nothing is hidden.
    """

    folder: ClassVar[Path]
    """This folder has `board.js`, and may have `board.css` and the template `rules.html`."""

    @abstractmethod
    def position(self, state: Any, viewer: int | None) -> Any:
        """Return the frame of a position to which no step has led, such as the game's start."""

    @abstractmethod
    def step(self, before: Any, step: Step, after: Any, viewer: int | None) -> BoardStep:
        """Return a step's frame. A report holds very many of them, so keep it small and quick."""

    def offer(self, view: Any) -> Any:
        """Return JSON that helps the script to offer a view's moves, such as their risks."""
        return None

    def tie_break(self, state: Any) -> str:
        """Return a sentence that explains the places of a finished game, if the scores do not.

        Words such as "seat 2" are shown as that player's name.
        """
        return ""
