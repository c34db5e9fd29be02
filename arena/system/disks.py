"""This module notices when one of Arena's temporary folders is full or out of reach."""

import contextlib
import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from arena.errors import MachineError

LEAST_FREE = 1 << 20
"""A disk with fewer free bytes than this counts as full."""
_ERRORS_OF_A_DISK = ("ENOSPC", "EDQUOT", "EFBIG", "EROFS", "EIO")
_ERRORS_OF_A_BUSY_MACHINE = ("EMFILE", "ENFILE", "ENOMEM", "EAGAIN")


def trouble(folder: Path, cause: str) -> MachineError:
    """Return the error for a temporary folder that cannot be used, with what to do about it."""
    return MachineError(
        f"Arena cannot use its temporary folder {folder}: {cause}. No bot is blamed for that, and "
        "the games so far are kept. Mend it, or start Arena with TMPDIR set to another folder."
    )


@contextlib.contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """Turn the errors of Arena's own work in a temporary folder into a MachineError."""
    try:
        yield
    except OSError as error:
        raise trouble(folder, error.strerror or str(error)) from None


def temporary_folder() -> Path:
    """Return the machine's folder for temporary files."""
    with working_in(Path(os.environ.get("TMPDIR", "/tmp"))):
        return Path(tempfile.gettempdir())


def free_bytes(folder: Path) -> int:
    with working_in(folder):
        return shutil.disk_usage(folder).free


def require_room(folder: Path) -> None:
    """Raise MachineError unless files can be written into a temporary folder."""
    if free_bytes(folder) < LEAST_FREE:
        raise trouble(folder, "its disk is full")
    with working_in(folder), tempfile.TemporaryFile(dir=folder) as probe:
        probe.write(bytes(4096))  # Only writing reveals a quota or a lack of inodes.


def is_the_machines(error: OSError) -> bool:
    """Return whether an error is caused by the machine's state, and not by a particular file."""
    return errno.errorcode.get(error.errno or 0) in _ERRORS_OF_A_DISK + _ERRORS_OF_A_BUSY_MACHINE


def rule_out_trouble(error: OSError, folder: Path) -> None:
    """Raise MachineError if the machine is why a submission could not be put into `folder`."""
    if is_the_machines(error):
        raise trouble(folder, error.strerror or str(error)) from None
    require_room(folder)
