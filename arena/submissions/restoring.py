"""This module gives the files in a submission's copy the names that its code asks for."""

import os
import posixpath
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.submissions import files
from arena.submissions.copy_names import earlier_names, folded
from arena.submissions.entry_files import find_entries
from arena.submissions.mentions import GAP, as_regex, mentioned_in
from arena.submissions.neighbours import Neighbours
from arena.submissions.outline import outline

_MOST_NOTES = 10


def restore_names(copy: Path, paths: Sequence[Path], chosen: str) -> list[str]:
    """Rename the files that the code asks for under a name which no file has, and return notes.

    `chosen` is the entry file, if the user named one. A program's files keep their names.
    """
    entries = [entry.name for entry in find_entries(copy, paths, chosen) if not entry.is_manifest]
    neighbours = Neighbours(copy, entries)
    if not chosen:
        neighbours.note_copies_of_entries()
    notes = list(neighbours.notes)
    uses = Counter(neighbours.found.values())
    room = (files.MOST_MEGABYTES << 20) - sum(path.lstat().st_size for path in paths)
    for asked, actual in neighbours.found.items():
        source, target = copy / actual, copy / asked
        is_same_on_windows = folded(posixpath.normpath(asked.replace("\\", "/"))) == folded(actual)
        is_named_itself = neighbours.found.get(actual) == actual
        if asked == actual or (is_named_itself and not is_same_on_windows):
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        uses[actual] -= 1
        if not (uses[actual] or "\\" in asked or source.is_symlink()):
            source.rename(target)
        elif not os.path.lexists(target) and (room := room - source.stat().st_size) > 0:
            shutil.copy(source, target)  # Outside Windows, a backslash is part of a file's name.
        if "\\" not in asked:
            notes.append(f"The code asks for {asked}, so Arena gives that name to {actual}.")
    return notes[:_MOST_NOTES]


class CanvasNames:
    """CanvasNames tell from an author's code which numbers in their files' names Canvas added."""

    def __init__(self, code: Iterable[Path]) -> None:
        sources = tuple((path.name, outline(path).text) for path in code)
        self._text = "".join(text for _, text in sources)
        parts = {posixpath.basename(path.text) for _, path in mentioned_in(sources).paths}
        self._patterns = [as_regex(part) for part in parts if GAP in part and part[-1] != GAP]

    def asked_for(self, name: str) -> str | None:
        """Return the name that the code has for a file, or None if it has none."""
        # A browser's marks stay, since the author may have sent the file without them as well.
        marks = name.count("(")
        names = [name, *(n for n in earlier_names(name) if "-" in name and n.count("(") == marks)]
        spelt_out = (name for name in names if name in self._text)
        fitting = (n for n in reversed(names) if any(p.fullmatch(n) for p in self._patterns))
        return next(spelt_out, None) or next(fitting, None)
