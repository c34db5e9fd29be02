"""This module keeps the worker's account of the time that a bot has for its moves."""

from collections.abc import Sequence

from arena.config.schema import Limits

TIME_TO_NOTICE = 0.015
"""A bot that uses the clock is stopped only once it has gone on for this many seconds after it
could see that its time was up. The clock moves in steps, and one of them may pass the limit.
"""


class TimeAccount:
    """A TimeAccount knows how long each move of a request may take, with its game's bank."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.bank_used: dict[int, float] = {}
        """This has the seconds that each seat has taken from its bank, by its bot seed."""
        self.request = 0
        """This is the number of the latest request, counted from 1."""
        self.seconds: list[float] = []
        """This has the time for each view of that request. Without a bank, it is empty."""
        self.is_for_group = False
        """If this is set, the bot answers that request in one call, which has the time of one move
        and no bank.
        """
        self._seeds: Sequence[int] = ()
        self._overdue: dict[int, float] = {}

    def begin(self, seeds: Sequence[int], is_for_group: bool = False) -> None:
        """Begin a request that has a view for each of these bot seeds."""
        self.request += 1
        self._seeds, self._overdue = seeds, {}
        self.is_for_group, self.seconds = is_for_group, []
        if (bank := self._limits.bank_seconds) and not is_for_group:
            move, used = self._limits.move_seconds, self.bank_used
            self.seconds = [move + (bank - used.get(seed, 0.0)) for seed in seeds]

    def allowed(self, view: int) -> float:
        """Return how many seconds the move for the view with this index may take in all."""
        return self.seconds[view] if self.seconds else self._limits.move_seconds

    def charge(self, view: int, spent: float, uses_clock: bool) -> str | None:
        """Note that a move has taken `spent` seconds so far. Return in words a limit it broke."""
        move = self._limits.move_seconds
        bank = 0 if self.is_for_group else self._limits.bank_seconds
        allowed = self.allowed(view)
        if bank and spent > move:
            self.bank_used[self._seeds[view]] = bank - max(0.0, allowed - spent)
        if spent <= allowed:
            return None
        if uses_clock and spent < self._overdue.setdefault(view, spent) + TIME_TO_NOTICE:
            return None
        words = f"took more than {move:g} s for a move (move_seconds)"
        if bank:
            words += f", and used up its reserve of {bank:g} s for the game (bank_seconds)"
        return words
