"""What Arena asks of a system, done in the way that works on any."""

import contextlib
import os
import platform
import re
import signal
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    cpu_seconds: float
    runnable: bool
    """Running, or waiting for a core."""
    resident: int
    peak: int
    shared: int = 0
    """The part of the resident memory that is mapped from files in memory."""


class NamelessFile(NamedTuple):
    """A file that takes room although no folder lists it, because a process holds on to it."""

    identity: tuple[int, int]
    """Its device and its inode."""
    is_in_memory: bool
    """Whether it comes from `memfd_create`. Otherwise it was deleted from a disk."""
    size: int


class System:
    """A system that can only start and end processes. Subclasses add what theirs can do."""

    can_fork = False
    can_confine = False
    can_filter = False
    can_pin = False
    can_read_proc = False

    def cores(self) -> int:
        """How many this process may use."""
        return os.cpu_count() or 1

    def memory(self) -> int:
        """In bytes."""
        import psutil

        return psutil.virtual_memory().total

    def most_open_files(self) -> int:
        return 512

    def processor(self) -> str:
        return platform.machine()

    def describe(self) -> str:
        """For judging a timeout. It holds no host name."""
        system = f"{platform.system()} {platform.release()}"
        cores = f"cores: {self.cores()}"
        return f"{self.processor()}, {cores}, {system}, Python {platform.python_version()}"

    def one_core(self) -> contextlib.AbstractContextManager[None]:
        """Keep this process on a core of its own for a while."""
        return contextlib.nullcontext()

    def bring_along(self, pid: int) -> None:
        """Give a process, and so those that it forks, this one's cores."""

    def sandbox_shortfall(self) -> str | None:
        """What this system cannot keep bots from, as a sentence."""
        return "This system has no Landlock or seccomp: bots can reach your files and the network."

    def confine(self, read: Iterable[Path], write: Iterable[Path], hidden: Sequence[Path]) -> None:
        """Shut this process in for good. A `hidden` path inside a readable one is left out."""

    def prepare_filters(self) -> None:
        """Assemble the filters now, so that the processes forked from this one need not."""

    def call_for_supervisor(self) -> int | None:
        """Hand this process's calls that need judging to a supervisor, if the system can do that.

        Return the listener for a `Supervisor`, which this process must pass on and then close.
        """
        return None

    def filter_calls(self) -> None:
        """Restrict this process for good to the system calls that a bot may make."""

    def quote(self, words: Sequence[str]) -> str:
        """A command as it is typed into this system's shell."""
        return " ".join(w if re.fullmatch(r"[\w./\\:=+-]+", w) else f'"{w}"' for w in words)

    def die_with_parent(self) -> None:
        """Have this process killed when the one that started it ends."""

    def adopt_orphans(self) -> None:
        """Keep every descendant below this process, however it detaches itself."""

    def remove_if_killed(self, folder: Path) -> Callable[[], None]:
        """Have a folder removed if this process ends without calling what is returned."""
        return lambda: None

    def children(self, pid: int) -> list[int]:
        import psutil

        try:
            return [child.pid for child in psutil.Process(pid).children()]
        except psutil.Error:
            return []

    def descendants(self, pid: int, spare: frozenset[int] = frozenset()) -> list[int]:
        found = [child for child in self.children(pid) if child not in spare]
        for child in found:
            found += self.children(child)
        return found

    def usage(self, pid: int) -> Usage | None:
        """None for a process that has ended."""
        import psutil

        try:
            process = psutil.Process(pid)
            status, resident = process.status(), process.memory_info().rss
            seconds = sum(process.cpu_times()[:4])
        except psutil.Error:
            return None
        if status == psutil.STATUS_ZOMBIE:
            return None
        # Only Linux tells waiting for a core from sleeping. Elsewhere both are charged.
        return Usage(seconds, psutil.LINUX and status == psutil.STATUS_RUNNING, resident, resident)

    def nameless_files(self, pid: int) -> list[NamelessFile]:
        """Return the deleted files and the files in memory that a process has open, if known."""
        return []

    def mapped_files(self, pid: int) -> set[tuple[int, int]]:
        """Return the device and the inode of each file that a process has mapped, if known."""
        return set()

    def cpu_seconds(self, pid: int) -> float | None:
        """Return a process's exact CPU time, if the system tells that quickly."""
        return None

    def seconds_waited_for_a_core(self) -> float:
        """Return how long this thread has waited for a core so far, or 0 if that is unknown."""
        return 0.0

    def pause(self, pid: int, others: Iterable[int] = ()) -> None:
        """Stop a process that was started in a session of its own, and the `others` below it."""
        self._ask_each("suspend", [pid, *others])

    def resume(self, pid: int, others: Iterable[int] = ()) -> None:
        self._ask_each("resume", [pid, *others])

    def _ask_each(self, action: str, pids: Iterable[int]) -> None:
        import psutil

        for pid in pids:
            with contextlib.suppress(psutil.Error):
                getattr(psutil.Process(pid), action)()

    def is_paused(self, pid: int) -> bool:
        import psutil

        with contextlib.suppress(psutil.Error):
            return psutil.Process(pid).status() == psutil.STATUS_STOPPED
        return False

    def kill(self, pid: int) -> None:
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGTERM)  # on Windows, this cannot be caught

    def kill_descendants(self, pid: int, spare: frozenset[int] = frozenset()) -> None:
        """Repeats until it finds no new one, since they may be starting more."""
        killed: set[int] = set()
        deadline = time.monotonic() + 10
        while (found := set(self.descendants(pid, spare)) - killed) and time.monotonic() < deadline:
            for victim in found:
                self.kill(victim)
            killed |= found

    def kill_family(self, pid: int) -> None:
        """End a process that was started in a session of its own, and all that it started."""
        self.kill_descendants(pid)
        self.kill(pid)
