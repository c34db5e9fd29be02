"""This module defines what Arena asks of an operating system, in ways that work on any."""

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
    """Usage is the CPU time that a process has used, and its memory in bytes."""

    cpu_seconds: float
    runnable: bool
    """This says whether the process is running or waiting for a core."""
    resident: int
    peak: int
    shared: int = 0
    """This is the part of the resident memory that is mapped from files in memory."""


class NamelessFile(NamedTuple):
    """A NamelessFile takes room although no folder lists it, because a process holds it open."""

    identity: tuple[int, int]
    """A file is identified by its device and its inode."""
    is_in_memory: bool
    """This is true for a file from `memfd_create`, and false for one deleted from a disk."""
    size: int


class System:
    """A System starts, measures and ends processes. Subclasses add what theirs can do."""

    can_fork = False
    can_filter = False
    can_read_proc = False

    def cores(self) -> int:
        """Return how many cores this process may use."""
        return os.cpu_count() or 1

    def memory(self) -> int:
        """Return the machine's memory in bytes."""
        import psutil

        return psutil.virtual_memory().total

    def most_open_files(self) -> int:
        return 512

    def processor(self) -> str:
        return platform.machine()

    def describe(self) -> str:
        """Describe the machine for whoever must judge a timeout. The text holds no host name."""
        system = f"{platform.system()} {platform.release()}"
        cores = f"cores: {self.cores()}"
        return f"{self.processor()}, {cores}, {system}, Python {platform.python_version()}"

    def one_core(self) -> contextlib.AbstractContextManager[None]:
        """Return a context in which this process stays on one core, if the system can pin it."""
        return contextlib.nullcontext()

    def bring_along(self, pid: int) -> None:
        """Move a process, and those that it forks later, to the cores that this process uses."""

    def sandbox_shortfall(self) -> str | None:
        """Return a sentence on what the sandbox cannot keep bots from, or else None."""
        return "This system has no Landlock or seccomp: bots can reach your files and the network."

    def quote(self, words: Sequence[str]) -> str:
        """Return a command as it would be typed into this system's shell."""
        return " ".join(w if re.fullmatch(r"[\w./\\:=+-]+", w) else f'"{w}"' for w in words)

    def die_with_parent(self) -> None:
        """Have this process killed when the one that started it ends."""

    def remove_if_killed(self, folder: Path) -> Callable[[], None]:
        """Have a folder removed if this process ends before it calls the returned function."""
        return lambda: None

    def children(self, pid: int) -> list[int]:
        import psutil

        try:
            return [child.pid for child in psutil.Process(pid).children()]
        except psutil.Error:
            return []

    def descendants(self, pid: int, spare: frozenset[int] = frozenset()) -> list[int]:
        """Return the processes below `pid`, except the children in `spare` and theirs."""
        family = [child for child in self.children(pid) if child not in spare]
        for child in family:
            family += self.children(child)
        return family

    def usage(self, pid: int) -> Usage | None:
        """Return what a process has used, or None if it has ended."""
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

    def kill(self, pid: int) -> None:
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGTERM)  # On Windows, this cannot be caught.

    def kill_descendants(self, pid: int, spare: frozenset[int] = frozenset()) -> None:
        """Kill the processes below `pid`. Repeat until no new one appears, for up to 10 seconds."""
        killed: set[int] = set()
        deadline = time.monotonic() + 10
        while (alive := set(self.descendants(pid, spare)) - killed) and time.monotonic() < deadline:
            for descendant in alive:
                self.kill(descendant)
            killed |= alive

    def kill_family(self, pid: int) -> None:
        """End a process that was started in a session of its own, and all that it started."""
        self.kill_descendants(pid)
        self.kill(pid)
