"""This module lets only the bot that is being asked compute."""

from collections.abc import Sequence

from arena.system import System

LONG_WAIT = 0.002
"""The other bots are paused once a request has taken this many seconds. Pausing them at once would
cost more than a quick bot's moves.
"""


class RunningBots:
    """RunningBots pauses and resumes the bots that share one worker's core.

    A bot is known by the id of its first process. Unless bots are `filtered` by seccomp, their
    other processes may have left that one's group, and so are paused one by one.
    """

    def __init__(self, system: System, filtered: bool) -> None:
        self._system, self._filtered = system, filtered
        self._running: set[int] = set()
        self._paused: dict[int, Sequence[int]] = {}

    @property
    def count(self) -> int:
        return len(self._running) + len(self._paused)

    def resume(self, pid: int) -> None:
        if pid in self._paused:
            self._system.resume(pid, self._paused.pop(pid))
        self._running.add(pid)

    def pause_all(self, but: int | None = None) -> None:
        for pid in self._running - {but}:
            self._running.remove(pid)
            # Without /proc, finding the descendants takes milliseconds.
            is_quick = self._system.can_read_proc
            others = self._system.descendants(pid) if is_quick and not self._filtered else []
            self._system.pause(pid, others)
            self._paused[pid] = others

    def remove(self, pid: int) -> None:
        self.resume(pid)
        self._running.remove(pid)
