"""This module answers `Bot.time_left` in a bot's process, from the worker's own readings."""

import math
from time import perf_counter

from arena.players.process.progress import MappedProgress
from arena.players.process.wire import MoveRequest

LONGEST_GUESS = 0.025
"""Between two readings, the clock runs on for at most this many seconds. A reading that takes
longer to come means that the machine is busy or paused, which does not count.
"""
HURRIED_SECONDS = 0.025
"""A bot that is hurried sees all its time run out within this many seconds."""


class Countdown:
    """A Countdown shows a bot the time that the worker has left it for the move in hand."""

    def __init__(self, progress: MappedProgress, move_seconds: float) -> None:
        self._read_clock, self._move_seconds = progress.read_clock, move_seconds
        self.request: MoveRequest | None = None
        """This is the request that is being answered."""
        self._move = (0, 0)
        self._allowed = self._left = self._first_asked = 0.0

    def time_left(self) -> float:
        """Return the seconds left for the move, which never grow and are never below 0."""
        if (request := self.request) is None:
            return math.inf
        view, (read_request, read_view, left, taken_at) = self._read_clock()
        now, move = perf_counter(), (request.number, view)
        if move != self._move:
            self._allowed = request.seconds[view] if request.seconds else self._move_seconds
            self._left, self._first_asked, self._move = self._allowed, now, move
        if move != (read_request, read_view):  # The worker has yet to notice this move.
            left, taken_at = self._allowed, self._first_asked
        left -= min(now - taken_at, LONGEST_GUESS)
        if (hurried_for := now - self._first_asked - request.hurry_after) > 0:
            left *= max(0.0, 1 - hurried_for / HURRIED_SECONDS)
        if left < self._left:
            self._left = max(left, 0.0)
        return self._left
