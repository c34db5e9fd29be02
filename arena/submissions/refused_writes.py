"""This module explains why a bot could not write among its own files."""

import os
from pathlib import Path

from arena.submissions.working_copy import MOST_COPIED_MB


def advice_on_writing(error: BaseException, root: Path | None) -> str:
    """Return advice if the sandbox has kept a bot from writing among its own files."""
    too_large = (
        f"a bot can change only its smallest files, up to {MOST_COPIED_MB} MB in all. "
        "Save under a new name"
    )
    if getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY":
        return f"the database may be too large, since {too_large}"
    if not (root and isinstance(error, PermissionError) and isinstance(error.filename, str)):
        return ""
    path = Path(os.path.abspath(error.filename))
    if root in path.parents and os.path.islink(path):
        return too_large
    if (root in path.parents or path.parent == root.parent) and not os.path.lexists(path):
        return f'save into the current folder instead: use the path "{path.name}" alone'
    return ""
