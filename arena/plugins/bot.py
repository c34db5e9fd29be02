"""This module defines the base classes of Python bots."""

import math
import random
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, Self

Method = Literal["move", "move_many", "act"]
"""Arena asks a bot for moves through one of these methods."""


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
        """Do slow set-up once for many games, under `start_seconds`.

        Add a param as a further argument, and this method gets it too.
        """

    def move(self, view: Any) -> str:
        """Return one of `view.moves`, or its text. A bot that has `move_many` needs no `move`."""
        if not any("move_many" in vars(base) for base in _bases_above_bot(type(self))):
            raise NotImplementedError
        (move,) = self.move_many([self], [view])
        return move

    @classmethod
    def move_many(cls, bots: list[Self], views: list[Any]) -> Sequence[str]:
        """Return a move for each view. `bots` has the instance of each view's game.

        Define this to answer for many games at once. The whole call gets one `move_seconds`.
        """
        return [bot.move(view) for bot, view in zip(bots, views)]

    def time_left(self) -> float:
        """Return the seconds left for this move, with the game's bank, or infinity without a limit.

        `__init__` counts as a part of the game's first move.
        """
        return _Clock.time_left()


class ArrayBot(Bot):
    """An ArrayBot sees games as rows of numbers. One instance plays all games of a batch."""

    full_observation: ClassVar[bool] = False
    """If this is set, an observation is that of an environment with `full_observation=True`."""

    def act(self, observations: Any, masks: Any, noise: Any) -> Any:
        """Return an action for each row. The arguments are NumPy arrays, with a row for each game.

        `masks` says which actions are legal. `noise` has a uniform number from 0 up to 1 for each
        row, and takes the place of `rng`. The whole call gets one `move_seconds`.
        """
        raise NotImplementedError


class Form(NamedTuple):
    """A Form says by which method a bot is asked for moves, and what an array bot observes."""

    method: Method = "move"
    full_observation: bool = False


def _bases_above_bot(bot: type) -> tuple[type, ...]:
    """Return the class and those of its bases whose methods take precedence over Bot's."""
    return bot.__mro__[: bot.__mro__.index(Bot) if Bot in bot.__mro__ else None]


def form_of(bot: type) -> Form:
    """Return a class's form. A subclass that replaces only `move` is asked through `move`."""
    if issubclass(bot, ArrayBot):
        return Form("act", bool(bot.full_observation))
    for base in _bases_above_bot(bot):
        if "move_many" in vars(base):
            return Form("move_many")
        if "move" in vars(base):
            break
    return Form("move")


def can_move(bot: type) -> bool:
    """Return whether a class has its own version of the method by which it would be asked."""
    method = form_of(bot).method
    return any(method in vars(base) for base in _bases_above_bot(bot) if base is not ArrayBot)
