"""This module remembers how a course system named an entrant's files, for their feedback pages."""

from collections.abc import Iterable

from arena.store.records import Entrant
from arena.submissions.courses import CourseName


def _prefix(name: CourseName) -> str:
    """Return the start of a file's name, or nothing if its system takes no feedback by name."""
    late = "LATE_" if name.late else ""
    if name.system == "moodle":
        return f"{name.person}_{name.id}_assignsubmission_file_"
    if name.system == "canvas" and name.id.startswith("anon_"):
        return f"{late}{name.id}_{name.upload}_"
    if name.system == "canvas" and name.id.isdecimal():  # A quiz joins the id to the name.
        return f"{name.person}_{late}{name.id}_{name.upload}_"
    return ""


def download_mark(names: Iterable[CourseName | None]) -> dict[str, str]:
    """Return the mark for these files. Without files it is empty, which replaces an earlier one."""
    prefixes = {_prefix(name) for name in names if name}
    return {"download": "\n".join(sorted(filter(None, prefixes)))}


def download_prefixes(entrant: Entrant) -> list[str]:
    """Return how the names of an entrant's files start in the latest download."""
    return list(filter(None, entrant.marks.get("download", "").split("\n")))
