"""This module queues the entrants' tries, so that they take only a bounded part of the machine."""

import contextlib
import math
import threading
import time
from collections import defaultdict, deque
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

from arena.errors import ArenaError
from arena.ladder import limits
from arena.ladder.checks_first import urgent_checks
from arena.ladder.limits import RefusalError
from arena.ladder.state import LadderState
from arena.ladder.trier import Trier, TryRequest, TryResult
from arena.store.verdicts import Flaw
from arena.system.child import Child
from arena.system.children import Children
from arena.text import count

TRIES_FOR_A_PROCESS = 200
DELAY_FOR_SLOWNESS = 5
"""A try gives way to later ones for this many times the length of its author's previous try."""
_FAILED = "The server could not play this try. Try again, or tell the organiser."


@dataclass
class Try:
    """A Try is one press of the button. An author's tries are numbered from 1."""

    number: int
    request: TryRequest
    turn: float
    """The waiting try with the lowest turn is played next."""
    result: TryResult | None = None
    seconds: float = 0.0


class Tries:
    """Tries plays up to `at_once` tries at a time, and only one while checks are waiting.

    It keeps each author's latest try, in memory alone.
    """

    def __init__(self, state: LadderState, at_once: int) -> None:
        self._state, self._changed = state, threading.Condition()
        self._latest: dict[Hashable, Try] = {}
        self._times = defaultdict[Hashable, deque[float]](
            partial(deque, maxlen=limits.TRIES_A_MINUTE)
        )
        self._waiting: list[Try] = []
        self._triers = Children[Trier](most_idle=at_once)
        for lane in range(at_once):
            threading.Thread(target=self._work, args=[lane > 0], daemon=True).start()

    def latest(self, author: Hashable) -> Try | None:
        return self._latest.get(author)

    def ahead_of(self, attempt: Try) -> int:
        """Return how many tries will be played before this one."""
        waiting = list(self._waiting)
        is_waiting = any(other is attempt for other in waiting)
        return sum(other.turn < attempt.turn for other in waiting) if is_waiting else 0

    def begin(self, author: Hashable, request: TryRequest) -> Try:
        """Queue a try. Raise RefusalError if the author has one under way, or has had too many."""
        with self._changed:
            now, last, times = time.monotonic(), self.latest(author), self._times[author]
            if last and last.result is None:
                raise RefusalError(429, "Your last try is still being played. Wait for its result.")
            if len(times) == times.maxlen and times[0] > now - 60:
                wait = count(math.ceil(times[0] + 60 - now), "second")
                raise RefusalError(429, f"The limit is {times.maxlen} tries a minute. Wait {wait}.")
            times.append(now)
            turn = now + DELAY_FOR_SLOWNESS * (last.seconds if last else 0)
            attempt = self._latest[author] = Try(last.number + 1 if last else 1, request, turn)
            self._waiting.append(attempt)
            self._changed.notify_all()
            return attempt

    def _next(self, gives_way: bool) -> Try | None:
        with self._changed:
            if not self._changed.wait_for(lambda: self._waiting, 1):
                return None
        if gives_way and urgent_checks(self._state.uploads):
            self._state.closing.wait(0.2)
            return None
        with self._changed:
            self._waiting.sort(key=lambda attempt: attempt.turn)
            return self._waiting.pop(0) if self._waiting else None

    def _work(self, gives_way: bool) -> None:
        while not self._state.closing.is_set():
            with contextlib.suppress(ArenaError):  # The checks report a store that cannot be read.
                if attempt := self._next(gives_way):
                    started, result = time.monotonic(), TryResult([Flaw(_FAILED)])
                    with self._state.troubles.noting("tries"):
                        result = self._play(attempt.request)
                    attempt.seconds, attempt.result = time.monotonic() - started, result

    def _play(self, request: TryRequest) -> TryResult:
        file = self._state.file.for_play()
        start = partial(Child, partial(Trier, file, self._state.folder))
        with self._triers.lend(start, file.identity) as trier:
            result = trier.call(Trier.play, request)
            if trier.calls >= TRIES_FOR_A_PROCESS:
                trier.close_in_background()
            return result

    def close(self) -> None:
        self._triers.close()
