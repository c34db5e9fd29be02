"""Timing a bot's requests by the clock of its limit, but finely enough for quick moves."""

import time
from collections.abc import Sequence

from arena.players.process.running_bots import LONG_WAIT
from arena.system import System


class Stopwatch:
    """Counts the time in which these processes compute or sleep, and not their wait for a core."""

    def __init__(self, system: System, pids: Sequence[int]) -> None:
        self._system = system
        self._pids = [pid for pid in pids if system.cpu_seconds(pid) is not None]
        self.start()

    def _cpu_seconds(self) -> float:
        return sum(self._system.cpu_seconds(pid) or 0.0 for pid in self._pids)

    def start(self) -> None:
        self._started, self._cpu_before = time.perf_counter(), self._cpu_seconds()
        self._slept, self._is_asleep = 0.0, False

    def note_wait(self, seconds: float, is_over: bool) -> None:
        """Take note that the worker has waited. Once the wait `is_over`, any bot is asleep."""
        if not is_over:
            usages = filter(None, map(self._system.usage, self._pids))
            self._is_asleep = not any(usage.runnable for usage in usages)
        if self._is_asleep:
            self._slept += seconds

    def seconds(self) -> float:
        """Return the time since the start. A very short request has had no turn to wait for."""
        passed = time.perf_counter() - self._started
        if passed < LONG_WAIT or not self._pids:
            return passed
        return min(passed, max(0.0, self._cpu_seconds() - self._cpu_before) + self._slept)
