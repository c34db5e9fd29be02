"""This module shows a folder without the things that a bot must never get from it."""

import os
from collections.abc import Collection
from pathlib import Path

from arena.submissions import files
from arena.submissions.copy_names import earlier_names, folded

MOST_LOOKS = 1_000_000
"""A view gives out at most this many names to be compared with patterns."""


class FolderView:
    """A FolderView hides dot files, caches, environments, runs, and the `private` paths.

    It follows no link out of the folder. It adds to `notes` what an author would miss. All names
    are relative to the folder, and have slashes.
    """

    def __init__(self, top: Path, private: Collection[Path], notes: dict[str, None]) -> None:
        self._top, self._private, self._notes = Path(os.path.realpath(top)), private, notes
        self._listings: dict[str, list[str]] = {}
        self._copies: dict[tuple[str, str], dict[str, list[str]]] = {}
        """For a folder and a first letter, this has the files by their earlier names."""
        self._allowed: dict[Path, bool] = {self._top: True}
        self._looks = 0

    def _listing(self, folder: str) -> list[str]:
        if folder not in self._listings:
            try:
                names = sorted(os.listdir(self._top / folder))
            except OSError:
                names = []
            self._listings[folder] = [n for n in names if n[0] != "." and n not in files.CACHES]
        return self._listings[folder]

    def inside(self, folder: str) -> list[str]:
        """Return the names in a subfolder. Ask `may_take` before using one."""
        self._looks += len(self._listing(folder)) + 1
        if self._looks <= MOST_LOOKS:
            return self._listing(folder)
        self._notes["The folder is too large to search. Move the bot to a folder of its own."] = (
            None
        )
        return []

    def standing_for(self, folder: str, wanted: str) -> list[str]:
        """Return the names that are the wanted one, but for letter case and a copy's marks."""
        key = folder, folded(wanted)[:1]
        if key not in self._copies:
            self._copies[key] = {}
            for name in self._listing(folder):
                if folded(name).startswith(key[1]):
                    for earlier in {folded(n) for n in (name, *earlier_names(name))}:
                        self._copies[key].setdefault(earlier, []).append(name)
        return self._copies[key].get(folded(wanted), [])

    def has(self, folder: str, name: str) -> bool:
        return name in self.standing_for(folder, name)

    def may_take(self, name: str) -> bool:
        path = self._top / name
        real = Path(os.path.realpath(path))
        if real != path and self._top not in real.parents:
            self._notes[f"{name} is a link that leaves the folder. Put a copy in its place."] = None
            return False
        return self._is_allowed(real)

    def _is_allowed(self, path: Path) -> bool:
        if path not in self._allowed:
            is_foreign = os.path.isdir(path) and (files.is_run(path) or files.is_environment(path))
            is_hidden = path.name.startswith(".") or path in self._private
            self._allowed[path] = not (is_foreign or is_hidden) and self._is_allowed(path.parent)
        return self._allowed[path]
