"""This module writes a file whole or not at all."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from arena.system import private_files


@contextlib.contextmanager
def replacing(path: Path, private: bool = True) -> Iterator[Path]:
    """Yield an empty draft, which takes the file's place if the block ends without an error.

    Only its owner can read a `private` draft, from the moment that it exists.
    """
    draft = path.with_suffix(".part")
    try:
        draft.unlink(missing_ok=True)  # A process that was killed leaves its draft.
        draft.touch(private_files.FILE_MODE if private else 0o666, exist_ok=False)
        yield draft
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
