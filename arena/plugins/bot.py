"""This module defines the base class of Python bots."""

import math
import random
from collections.abc import Callable
from typing import Any, ClassVar


class _Clock:
    """A process that holds one bot to a time limit puts its clock here."""

    time_left: Callable[[], float] = staticmethod(lambda: math.inf)


def set_clock(time_left: Callable[[], float]) -> None:
    """Have `Bot.time_left` return what this function returns, for every bot in this process."""
    _Clock.time_left = time_left


class Bot:
    """A Bot instance plays one game. A config's `params` arrive as keyword arguments."""

    name: ClassVar[str] = ""
    """A bot that sets no name is called after its submission."""
    game: ClassVar[str] = ""
    rng: random.Random
    """This is the only source of randomness that repeats from a seed. It is ready in `__init__`."""
    rules: Any
    """These are the game's options. They are ready in `__init__`."""

    @classmethod
    def prepare(cls, rules: Any, players: int) -> None:
        """Do slow set-up once for many games, under `start_seconds`."""

    def move(self, view: Any) -> str:
        """Return one of `view.moves`, or its text."""
        raise NotImplementedError

    def time_left(self) -> float:
        """Return the seconds left for this move, with the game's bank, or infinity without a limit.

        `__init__` counts as a part of the game's first move.
        """
        return _Clock.time_left()
