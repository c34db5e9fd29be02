"""This module times a bot's requests as its limit does, but finely enough for quick moves."""

import time
from collections.abc import Sequence

from arena.players.process.running_bots import LONG_WAIT
from arena.system import System


class Stopwatch:
    """A Stopwatch counts the time in which processes compute or sleep.

    Their wait for a core is not counted.
    """

    def __init__(self, system: System, pids: Sequence[int]) -> None:
        self._system = system
        self._pids = [pid for pid in pids if system.cpu_seconds(pid) is not None]
        self.start()

    def cpu_seconds(self) -> float:
        """Return all the CPU time that the processes have had, or 0 if the system hides it."""
        return sum(self._system.cpu_seconds(pid) or 0.0 for pid in self._pids)

    def start(self) -> None:
        self._started, self._cpu_before = time.perf_counter(), self.cpu_seconds()
        self._slept, self._is_asleep = 0.0, False

    def note_wait(self, seconds: float, is_over: bool) -> None:
        """Count the worker's wait as sleep if the bot's processes were asleep.

        A bot that has answered is always asleep. So a wait that `is_over` is judged as the one
        before it was.
        """
        if not is_over:
            usages = filter(None, map(self._system.usage, self._pids))
            self._is_asleep = not any(usage.runnable for usage in usages)
        if self._is_asleep:
            self._slept += seconds

    def seconds(self) -> float:
        """Return the time since the start. A very short request has not waited for a core."""
        passed = time.perf_counter() - self._started
        if passed < LONG_WAIT or not self._pids:
            return passed
        return min(passed, max(0.0, self.cpu_seconds() - self._cpu_before) + self._slept)
