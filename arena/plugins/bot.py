"""The base class of Python bots."""

import random
from typing import Any, ClassVar


class Bot:
    """One instance plays one game. A config's `params` arrive as keyword arguments."""

    name: ClassVar[str] = ""
    """Default: the submission's name."""
    game: ClassVar[str] = ""
    rng: random.Random
    """The one source of randomness that repeats. Ready in `__init__`."""
    rules: Any
    """The game's options. Ready in `__init__`."""

    @classmethod
    def prepare(cls, rules: Any, players: int) -> None:
        """Do slow set-up once for many games, under `start_seconds`."""

    def move(self, view: Any) -> str:
        """Return one of `view.moves`, or its text."""
        raise NotImplementedError
