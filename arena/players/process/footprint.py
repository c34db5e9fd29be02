"""This module measures how much room a bot's files take, on the disk and in memory."""

import stat
import time
from collections.abc import Sequence
from pathlib import Path

from arena.submissions.working_copy import WorkingCopy
from arena.system import System, folders
from arena.system.copied_files import in_whole_blocks
from arena.system.portable import NamelessFile

MOST_FILES = 50_000
"""A bot may have only this many files and folders, because each takes time to measure."""
_REST_FOR_EACH_SECOND = 4
"""The pause after a walk through the folders is this many times as long as the walk took."""


def measure(places: Sequence[Path], working_copy: WorkingCopy | None = None) -> tuple[int, int]:
    """Return the number of entries below these folders, and their bytes in whole blocks.

    The sizes are the same on any file system. Counting stops once there are far too many. What
    was handed in, and so lies in the `working_copy`, does not count.
    """
    entries, sizes = -working_copy.entries if working_copy else 0, {}
    for place in places:
        for item in folders.walk(place):
            entries += 1
            status = item.status
            if stat.S_ISREG(status.st_mode) and (status.st_dev, status.st_ino) not in sizes:
                handed_in = working_copy.bytes_handed_in(item) if working_copy else 0
                written = max(0, in_whole_blocks(status.st_size) - handed_in)
                sizes[status.st_dev, status.st_ino] = written
            if entries > 2 * MOST_FILES:
                break
    return entries, sum(sizes.values())


class Footprint:
    """A Footprint is what a bot has added to its writable folders, plus its files without a name.

    `before` is the measure of what the folders held already.
    """

    def __init__(
        self,
        system: System,
        places: Sequence[Path],
        before: tuple[int, int],
        working_copy: WorkingCopy | None,
    ) -> None:
        self._working_copy = working_copy
        self._system, self._places, self._before = system, places, before
        self._nameless: dict[tuple[int, int], NamelessFile] = {}
        self._next_walk = 0.0
        self._named_bytes = self.entries = 0

    @property
    def on_disk(self) -> int:
        deleted = (file.size for file in self._nameless.values() if not file.is_in_memory)
        return self._named_bytes + sum(deleted)

    @property
    def in_memory(self) -> int:
        return sum(file.size for file in self._nameless.values() if file.is_in_memory)

    def update(self, pids: Sequence[int], thoroughly: bool) -> None:
        """Measure again. Unless `thoroughly`, a large tree is walked only now and then."""
        self._find_nameless_files(pids)
        started = time.monotonic()
        if thoroughly or started >= self._next_walk:
            entries, size = measure(self._places, self._working_copy)
            self.entries, self._named_bytes = entries - self._before[0], size - self._before[1]
            now = time.monotonic()
            self._next_walk = now + _REST_FOR_EACH_SECOND * (now - started)

    def _find_nameless_files(self, pids: Sequence[int]) -> None:
        held = {file.identity: file for pid in pids for file in self._system.nameless_files(pid)}
        if closed := self._nameless.keys() - held.keys():
            # A file that was closed still takes its room while any part of it is mapped.
            for pid in pids:
                for identity in closed & self._system.mapped_files(pid):
                    held[identity] = self._nameless[identity]
        self._nameless = held
