"""What the operating system offers: processes and the sandbox."""

import os
import sys

ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""Arena fills the cores with games, so numeric libraries' threads would only compete."""


def disabled(feature: str) -> bool:
    """ARENA_DISABLE=fork or =landlock takes the path of a system without the feature."""
    return feature in os.environ.get("ARENA_DISABLE", "").split(",")


def can_fork() -> bool:
    return sys.platform == "linux" and not disabled("fork")


def cores() -> int:
    """The cores that this process may use, within its container's quota."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    allowed = len(os.sched_getaffinity(0))
    try:
        with open("/sys/fs/cgroup/cpu.max") as file:
            quota, period = map(int, file.read().split())
    except (OSError, ValueError):
        return allowed
    return min(allowed, -(-quota // period))
