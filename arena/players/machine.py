"""This module makes sure that the machine is not the cause of a bot's fault."""

import contextlib
import os
import re
from pathlib import Path

from arena.faults import Fault
from arena.players.player import BotSpec
from arena.submissions import files
from arena.submissions.errors import LoadError
from arena.submissions.sources import Source
from arena.system import disks

_OUT_OF_ROOM = re.compile(
    "No space left on device|Disk quota exceeded|not enough space on the disk"
)


def copied_files(source: Source) -> list[Path]:
    """Return the path of Arena's copy of a submission, and then those of the files in it."""
    if source.path is None or source.bundled or source.kind == "installed":
        return []
    with contextlib.suppress(LoadError):
        return [source.path, *files.survey(source.path)]
    return [source.path]


class MachineCheck:
    """A MachineCheck examines the machine at a bot's fault, before anything is cleared away.

    The bot writes below `folder`, and needs the `copies` of its files that Arena has made.
    """

    def __init__(self, spec: BotSpec, folder: Path, copies: list[Path]) -> None:
        self._spec, self._folder, self._copies = spec, folder, copies

    def rule_out(self, fault: Fault) -> None:
        """Raise MachineError if the machine may have caused this fault."""
        if fault.kind == "memory":  # Arena has measured that itself.
            return
        disks.require_room(self._folder)
        for path in self._copies:
            if not os.access(path, os.R_OK):
                raise disks.trouble(self._copies[0].parent, f"{path.name} is gone or unreadable")
        if _OUT_OF_ROOM.search(f"{fault.summary}\n{fault.traceback}"):
            self._require_promised_room()
        command = self._spec.source.command
        if fault.kind == "start" and self._copies and command and command[0].startswith("."):
            self._require_programs_to_run()

    def _require_promised_room(self) -> None:
        """Believe a bot that complains of a full disk, if the disk has less than it may write.

        The bot may have deleted its half-written file by now, so the disk need not look full.
        """
        free_mb, promised_mb = disks.free_bytes(self._folder) >> 20, self._spec.limits.scratch_mb
        if free_mb < promised_mb:
            raise disks.trouble(
                self._folder,
                f'its disk was full for the bot "{self._spec.name}". It has {free_mb} MB free, '
                f"and a bot may write {promised_mb} MB (scratch_mb)",
            )

    def _require_programs_to_run(self) -> None:
        copy = self._copies[0]
        if hasattr(os, "ST_NOEXEC") and os.statvfs(copy).f_flag & os.ST_NOEXEC:
            raise disks.trouble(copy.parent, "no program can run there (it is mounted noexec)")
