"""This module checks that the machine has disk space for a ladder's work."""

import shutil
import tempfile
from pathlib import Path

from arena.errors import MachineError
from arena.system.disks import LEAST_FREE


def check_disk_space(run: Path, size: int = 0) -> None:
    """Raise MachineError unless the run's folder and the temporary one can take `size` bytes."""
    for folder in (run, Path(tempfile.gettempdir())):
        try:
            free = shutil.disk_usage(folder).free
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise MachineError(f"{folder}: cannot be written: {error.strerror}.") from None
        if free < size + LEAST_FREE:
            raise MachineError(f"{folder}: the disk is full.")
