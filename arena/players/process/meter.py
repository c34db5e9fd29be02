"""This module holds a bot's processes to its limits."""

import math

from arena.faults import Fault
from arena.players.player import BreakdownError
from arena.players.process.footprint import MOST_FILES, Footprint
from arena.players.process.launcher import Process
from arena.players.process.wire import Job
from arena.submissions.working_copy import WorkingCopy
from arena.system import System
from arena.system.portable import Usage

TICK, LONG_TICK = 0.02, 0.1
"""A bot is checked every TICK seconds while it thinks, and every LONG_TICK if it is quick."""
MOST_PROCESSES = 64
FASTEST_GROWTH, FASTEST_WRITING = 20 << 30, 10 << 30
"""No process fills more bytes of fresh memory, or of files, in a second."""


def _over_limit(summary: str) -> BreakdownError:
    return BreakdownError(Fault("memory", summary))


class Meter:
    """A Meter measures the time, memory and files of one bot's processes.

    A bot is charged for the time in which it computes or sleeps, not for waiting on a core.
    """

    def __init__(
        self,
        system: System,
        process: Process,
        job: Job,
        files_before: tuple[int, int] = (0, 0),
        working_copy: WorkingCopy | None = None,
    ) -> None:
        self._system, self._process, self._limits = system, process, job.spec.limits
        self._footprint = Footprint(system, job.writable, files_before, working_copy)
        self._task: object = None
        self._cpu = self._since = self._charged = 0.0
        self._safe_seconds = 0.0
        self.most_resident = 0

    def check_memory(self, thoroughly: bool = False) -> list[Usage]:
        """Return what the bot's processes use, or raise BreakdownError if that is too much."""
        root = self._process.pid
        below = self._system.descendants(root)
        if len(below) > MOST_PROCESSES:
            raise _over_limit(f"started more than {MOST_PROCESSES} processes")
        self._footprint.update([root, *below], thoroughly)
        top = self._system.usage(root)
        others = list(filter(None, map(self._system.usage, below)))
        used = [top, *others] if top else others
        memory_left = self._memory_left(others if self._process.is_template else used, used)
        self._safe_seconds = min(memory_left / FASTEST_GROWTH, self._disk_left() / FASTEST_WRITING)
        return used

    def check_files(self) -> None:
        """Raise BreakdownError if the bot has written too much."""
        root = self._process.pid
        self._footprint.update([root, *self._system.descendants(root)], thoroughly=True)
        self._disk_left()

    def _memory_left(self, playing: list[Usage], used: list[Usage]) -> int:
        """Return the bytes that the bot has left, or raise BreakdownError if it has used more.

        The processes that are `playing` count together. An idle template counts alone.
        """
        not_mapped = max(0, self._footprint.in_memory - sum(usage.shared for usage in playing))
        together = sum(usage.resident for usage in playing) + not_mapped
        self.most_resident = max(self.most_resident, together)
        left = (self._limits.memory_mb << 20) - max([together, *(usage.peak for usage in used)])
        if left < 0:
            raise _over_limit(f"used more than {self._limits.memory_mb} MB of memory (memory_mb)")
        return left

    def _disk_left(self) -> int:
        left = (self._limits.scratch_mb << 20) - self._footprint.on_disk
        if left < 0:
            raise _over_limit(f"wrote more than {self._limits.scratch_mb} MB of files (scratch_mb)")
        if self._footprint.entries > MOST_FILES:
            raise _over_limit(f"made more than {MOST_FILES:,} files and folders")
        return left

    def check_memory_after(self, seconds: float) -> None:
        """Check the memory, unless the bot cannot have reached a limit in `seconds` more."""
        self._safe_seconds -= seconds
        if self._safe_seconds < 0:
            self.check_memory(thoroughly=seconds == math.inf)

    def seconds_on(self, task: object, now: float, waited: float) -> float:
        """Return the seconds charged to `task`. The worker has `waited` since the last call."""
        used = self.check_memory()
        cpu = sum(usage.cpu_seconds for usage in used)
        if task != self._task:
            self._task, self._since, self._charged = task, now, 0.0
        else:
            asleep = 0.0 if any(usage.runnable for usage in used) else waited
            # A long gap between checks means that the machine stood still, not that the bot ran.
            self._charged += min(max(0.0, cpu - self._cpu) + asleep, 5 * TICK)
        self._cpu = cpu
        return min(self._charged, now - self._since)
