"""This module recognises a workbook, and has a child process convert it within limits.

A few bytes can claim billions of cells, and calamine ends the whole process when it finds no memory
for them. So calamine runs in a child, whose memory is watched.
"""

import json
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from arena.errors import InputError

MOST_CELLS, MOST_UNPACKED_MEGABYTES = 5_000_000, 200
_MOST_MEMORY, _MOST_SECONDS = 1 << 30, 120
_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OUT_OF_ROOM = re.compile(rb"limit exceeded|memory alloc|MemoryError")

TOO_LARGE = (
    f"the workbook is too large. A worksheet may span {MOST_CELLS:,} cells, and a workbook may "
    f"unpack to {MOST_UNPACKED_MEGABYTES} MB and take 1 GB of memory and {_MOST_SECONDS} seconds "
    "to read. Delete any cells far from the table, or save the table as CSV."
)
DAMAGED = "the file is damaged, or is no .xlsx, .xls or .ods workbook. Save the table again as CSV."


def is_workbook(path: Path) -> bool:
    """Return whether a file begins as a workbook does. Some systems name their CSV files .xls."""
    with suppress(OSError):
        if path.is_file():  # A pipe would lose the bytes that are read here.
            with path.open("rb") as file:
                return file.read(4) in _SIGNATURES
    return False


def worksheets(path: Path) -> dict[str, str]:
    """Return the CSV of each visible worksheet by its name. Line N of the CSV is row N."""
    import psutil

    command = [sys.executable, "-P", "-m", "arena.workbooks.converting", str(path.resolve())]
    deadline, pipe = time.monotonic() + _MOST_SECONDS, subprocess.PIPE
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe) as child:
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    output, complaint = child.communicate(timeout=0.02)
                    break
                with suppress(psutil.Error):
                    memory = psutil.Process(child.pid).memory_info().rss
                    if memory > _MOST_MEMORY or time.monotonic() > deadline:
                        raise InputError(f"{path}: {TOO_LARGE}")
        finally:
            child.kill()
    if child.returncode:
        raise InputError(f"{path}: {TOO_LARGE if _OUT_OF_ROOM.search(complaint) else DAMAGED}")
    answer: dict[str, str] | str = json.loads(output)
    if isinstance(answer, str):
        raise InputError(f"{path}: {answer}")
    return answer
