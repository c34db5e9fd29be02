"""Keeping a worker and its bots on one core.

They take turns, so a second core gains nothing, while waking one costs more than many moves.
"""

import contextlib
import os
import socket
from collections.abc import Iterator

from arena.system import can_fork, linux


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """Stay on a core that no other Arena worker has claimed, if there is one."""
    if not can_fork():
        yield
        return
    allowed = os.sched_getaffinity(0)
    with socket.socket(socket.AF_UNIX) as claim:
        with contextlib.suppress(OSError):
            current = linux.call("sched_getcpu")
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


def bring_along(pid: int) -> None:
    """Give a process, and so those that it forks, this one's cores."""
    with contextlib.suppress(OSError):
        os.sched_setaffinity(pid, os.sched_getaffinity(0))
