"""This module adds what Linux can do: fork, confine, pin to a core and measure."""

import contextlib
import errno
import os
import signal
import socket
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from arena.system import call_rules, cgroups, landlock, libc, proc, seccomp
from arena.system.portable import NamelessFile, Usage
from arena.system.posix import PosixSystem

_SCHEDULER_CLOCK = 2
"""Combined with a process id, this gives the id of the clock of that process's CPU time."""


class LinuxSystem(PosixSystem):
    can_fork = True
    _is_supervised = False
    _supervised_filter = b""
    """Unlike the other filter, this one names no process, and so can be assembled ahead."""

    def __init__(self, disabled: Collection[str]) -> None:
        self._landlock = landlock.version()
        for feature in disabled:
            if feature.startswith("landlock"):
                self._landlock = min(self._landlock, int(feature.removeprefix("landlock") or 1) - 1)
        self.can_confine = self._landlock > 0
        self.can_filter = "seccomp" not in disabled and seccomp.is_available()
        self.can_pin = "pin" not in disabled
        self.can_read_proc = "proc" not in disabled and proc.is_readable()
        self._may_supervise = (
            self.can_filter and self.can_read_proc and "supervisor" not in disabled
        )

    def cores(self) -> int:
        """Return how many cores this process may use, within its container's quota."""
        allowed = len(os.sched_getaffinity(0))
        return min(allowed, cgroups.cores() or allowed)

    def processor(self) -> str:
        with contextlib.suppress(OSError), open("/proc/cpuinfo") as file:
            for line in file:
                if line.startswith("model name"):
                    return line.partition(":")[2].strip()
        return super().processor()

    @contextlib.contextmanager
    def one_core(self) -> Iterator[None]:
        """Pin this process to one core, preferably a core that no other worker has claimed.

        A worker and its bots take turns, so a second core gains nothing, and waking one takes
        longer than many moves do.
        """
        if not self.can_pin:
            yield
            return
        allowed = os.sched_getaffinity(0)
        with socket.socket(socket.AF_UNIX) as claim:
            with contextlib.suppress(OSError):
                current = libc.call("sched_getcpu")
                for core in sorted(allowed, key=lambda core: core != current):
                    with contextlib.suppress(OSError):
                        # The kernel frees an abstract socket's name however the process ends.
                        claim.bind(f"\0arena-core-{core}")
                        os.sched_setaffinity(0, {core})
                        break
            try:
                yield
            finally:
                with contextlib.suppress(OSError):
                    os.sched_setaffinity(0, allowed)

    def bring_along(self, pid: int) -> None:
        if self.can_pin:
            with contextlib.suppress(OSError):
                os.sched_setaffinity(pid, os.sched_getaffinity(0))

    def sandbox_shortfall(self) -> str | None:
        if not (self.can_confine or self.can_filter):
            return super().sandbox_shortfall()
        if not self.can_confine:
            return "This system has no Landlock, so bots can reach your files."
        if not self.can_filter:
            return (
                "This system has no seccomp, so bots can reach the network and your files' modes."
            )
        return None

    def _filter_for_supervisor(self) -> bytes:
        rules = call_rules.supervised_calls(self._landlock >= landlock.STOPS_SIGNALS_FROM)
        return seccomp.compiled(tuple(rules), seccomp.ALLOW)

    def _filter(self, is_supervised: bool) -> bytes:
        rules = call_rules.allowed_calls(
            is_supervised=is_supervised,
            landlock_stops_truncation=self._landlock >= landlock.STOPS_TRUNCATION_FROM,
            landlock_stops_signals=self._landlock >= landlock.STOPS_SIGNALS_FROM,
        )
        return seccomp.compiled(tuple(rules), seccomp.fail(errno.ENOSYS))

    def prepare_filters(self) -> None:
        """Assemble the filters now, so that the processes forked from this one need not."""
        if self._may_supervise:
            self._filter_for_supervisor()
            self._supervised_filter = self._filter(is_supervised=True)

    def call_for_supervisor(self) -> int | None:
        """Hand this process's calls that need judging to a supervisor, if the system can do that.

        Return the listener for a `CallSupervisor`, which this process must pass on and then close.
        """
        if self._may_supervise:
            with contextlib.suppress(OSError):  # WSL may hold a process's only listener.
                listener = seccomp.install_with_listener(self._filter_for_supervisor())
                self._is_supervised = True
                return listener
        return None

    def filter_calls(self) -> None:
        """Restrict this process for good to the system calls that a bot may make."""
        if self.can_filter:
            libc.drop_privileges()
            prepared = self._is_supervised and self._supervised_filter
            seccomp.install(prepared or self._filter(self._is_supervised))

    def confine(self, read: Iterable[Path], write: Iterable[Path], hidden: Sequence[Path]) -> None:
        """Confine this process to these paths for good, apart from the `hidden` paths in them."""
        landlock.confine(self._landlock, read, write, hidden)

    def die_with_parent(self) -> None:
        libc.call("prctl", libc.SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)

    def adopt_orphans(self) -> None:
        """Keep every descendant below this process, however it detaches itself."""
        libc.call("prctl", libc.SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def children(self, pid: int) -> list[int]:
        return proc.children(pid) if self.can_read_proc else super().children(pid)

    def usage(self, pid: int) -> Usage | None:
        return proc.usage(pid) if self.can_read_proc else super().usage(pid)

    def nameless_files(self, pid: int) -> list[NamelessFile]:
        return proc.nameless_files(pid) if self.can_read_proc else []

    def mapped_files(self, pid: int) -> set[tuple[int, int]]:
        return proc.mapped_files(pid) if self.can_read_proc else set()

    def cpu_seconds(self, pid: int) -> float | None:
        try:
            return time.clock_gettime(~pid << 3 | _SCHEDULER_CLOCK)
        except OSError:
            return None

    def seconds_waited_for_a_core(self) -> float:
        return proc.seconds_waited_for_a_core() if self.can_read_proc else 0.0
