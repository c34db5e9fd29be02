"""This module reads a container's CPU quota, under either version of Linux's control groups."""

import contextlib
from collections.abc import Iterator
from pathlib import Path


def _folders(root: Path, membership: str) -> Iterator[Path]:
    """Yield the folders of this process's control groups and of their parents.

    The root is among them, because a container may see its group as the root.
    """
    yield from (root, root / "cpu", root / "cpu,cpuacct")
    for line in membership.splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            group = Path(path.lstrip("/"))
            yield from (root / controllers / folder for folder in (group, *group.parents))


def _quota(folder: Path) -> int | None:
    for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        with contextlib.suppress(OSError, ValueError, ZeroDivisionError):
            quota, period = (int(n) for name in names for n in (folder / name).read_text().split())
            return -(-quota // period) if quota > 0 else None
    return None


def cores(
    root: Path = Path("/sys/fs/cgroup"), groups_file: Path = Path("/proc/self/cgroup")
) -> int | None:
    """Return the tightest quota in cores, rounded up, or None if there is none."""
    try:
        membership = groups_file.read_text()
    except OSError:
        membership = ""
    return min(filter(None, map(_quota, _folders(root, membership))), default=None)
