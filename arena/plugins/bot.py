"""This module defines the base class of Python bots."""

import random
from typing import Any, ClassVar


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
