"""Holding a bot's processes to its limits."""

from arena.config.schema import Limits
from arena.faults import Fault
from arena.players.player import BreakdownError
from arena.players.process.launcher import Process
from arena.system import System
from arena.system.portable import Usage

TICK, CALM = 0.02, 0.1
"""Seconds between looks at a bot that keeps us waiting, and at one that answers at once."""
MOST_PROCESSES = 64
FASTEST_GROWTH = 20 << 30
"""Bytes a second. No process fills fresh memory faster."""


class Meter:
    """A bot is charged for the time in which it computes or sleeps, not for waiting on a core."""

    def __init__(self, system: System, process: Process, limits: Limits) -> None:
        self._system = system
        self._process = process
        self._limits = limits
        self._task: object = None
        self._cpu = self._since = self._charged = 0.0
        self._safe_seconds = 0.0
        self.most_resident = 0

    def check_memory(self) -> list[Usage]:
        root = self._process.pid
        below = self._system.descendants(root)
        if len(below) > MOST_PROCESSES:
            raise BreakdownError(Fault("memory", f"started more than {MOST_PROCESSES} processes"))
        top = self._system.usage(root)
        others = list(filter(None, map(self._system.usage, below)))
        used = [top, *others] if top else others
        together = sum(one.resident for one in (others if self._process.is_template else used))
        self.most_resident = max(self.most_resident, together)
        room = (self._limits.memory_mb << 20) - max([together, *(one.peak for one in used)])
        self._safe_seconds = room / FASTEST_GROWTH
        if room < 0:
            raise BreakdownError(
                Fault("memory", f"used more than {self._limits.memory_mb} MB of memory (memory_mb)")
            )
        return used

    def check_memory_after(self, seconds: float) -> None:
        self._safe_seconds -= seconds
        if self._safe_seconds < 0:
            self.check_memory()

    def seconds_on(self, task: object, now: float, waited: float) -> float:
        """The time charged to `task`, given how long we `waited` for it since the last look."""
        used = self.check_memory()
        cpu = sum(one.cpu_seconds for one in used)
        if task != self._task:
            self._task, self._since, self._charged = task, now, 0.0
        else:
            asleep = 0.0 if any(one.runnable for one in used) else waited
            # A long gap between looks means that the machine stood still, not that the bot ran.
            self._charged += min(max(0.0, cpu - self._cpu) + asleep, 5 * TICK)
        self._cpu = cpu
        return min(self._charged, now - self._since)
