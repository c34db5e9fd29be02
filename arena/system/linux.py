"""Linux, which can fork, confine, pin and measure."""

import contextlib
import os
import socket
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from arena.system import cgroups, landlock, libc, proc, seccomp
from arena.system.portable import Usage
from arena.system.posix import PosixSystem


class LinuxSystem(PosixSystem):
    can_fork = True

    def __init__(self, disabled: Collection[str]) -> None:
        self.can_confine = "landlock" not in disabled and landlock.version() > 0
        self.can_filter = "seccomp" not in disabled and seccomp.is_available()
        self.can_pin = "pin" not in disabled
        self.can_read_proc = "proc" not in disabled and proc.is_readable()

    def cores(self) -> int:
        """Within the container's quota, if there is one."""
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
        """A worker and its bots take turns, so a second core gains nothing, while waking one
        costs more than many moves. The core is one that no other worker has claimed, if any.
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
                        claim.bind(f"\0arena-core-{core}")  # a name that is free again at any exit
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
        files = "This system has no Landlock, so bots can reach your files."
        network = "This system has no seccomp, so bots can reach the network and local services."
        lacks = [
            landlock.shortfall() if self.can_confine else files,
            "" if self.can_filter else network,
        ]
        return " ".join(filter(None, lacks)) or None

    def filter_calls(self) -> None:
        if self.can_filter:
            seccomp.install()

    def is_paused(self, pid: int) -> bool:
        return proc.is_stopped(pid) if self.can_read_proc else super().is_paused(pid)

    def confine(self, read: Iterable[Path], write: Iterable[Path], hidden: Sequence[Path]) -> None:
        if self.can_confine:
            landlock.confine(read, write, hidden)

    def die_with_parent(self) -> None:
        libc.die_with_parent()

    def adopt_orphans(self) -> None:
        libc.adopt_orphans()

    def children(self, pid: int) -> list[int]:
        return proc.children(pid) if self.can_read_proc else super().children(pid)

    def usage(self, pid: int) -> Usage | None:
        return proc.usage(pid) if self.can_read_proc else super().usage(pid)
