"""A bot runs in a working copy of the files that were handed in, which it may change.

The copy serves for batch after batch while the bot leaves it as it is, and is otherwise made anew.
"""

import errno
import functools
import os
import re
import shutil
import stat
import time
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.submissions import files
from arena.submissions.errors import LoadError
from arena.submissions.sources import Source
from arena.system import copied_files, disks, folders
from arena.system.folders import FolderItem

MOST_COPIED_MB = 32
"""In the sandbox, the smallest files are copied up to this total. The others are only linked."""
_COARSEST_CLOCK_NS = 2 * 10**9
"""On some file systems, two changes that lie this close together get the same time."""
_CODE = (".py", ".ipynb")
_ALWAYS_COPIED = (*_CODE, ".js", ".mjs", ".cjs")
"""Code may find other files from its own real path, which must therefore lie in the copy."""


def _entry_file(source: Source) -> Path:
    assert source.path is not None
    return source.path / source.entry if source.path.is_dir() else source.path


def needs_working_copy(source: Source, is_confined: bool) -> bool:
    """Return whether the source is a program's folder, or holds more than its entry file.

    A bot that is not confined also needs a copy if it could write to the source by `__file__`.
    """
    if source.kind not in ("python", "command") or source.bundled or source.path is None:
        return False
    entry = _entry_file(source)
    way_down = entry.parents[: len(entry.parts) - len(source.path.parts)]
    if source.command or any(len(list(folder.glob("*"))) > 1 for folder in way_down):
        return True
    return not is_confined and entry.is_file() and b"__file__" in entry.read_bytes()


class CopyPlaces(NamedTuple):
    """CopyPlaces say where a working copy lies, and in which of its folders the bot starts."""

    holder: Path
    source: Source
    start_in: Path


class _Original(NamedTuple):
    """A _Original is a file, folder or link that was handed in, and its place in the copy."""

    path: Path
    status: os.stat_result
    place: Path

    def turn(self) -> tuple[object, ...]:
        mode = self.status.st_mode
        size = self.status.st_size if stat.S_ISREG(mode) else 0
        return stat.S_ISLNK(mode), stat.S_ISREG(mode), size, self.path.parts


class WorkingCopy:
    """A WorkingCopy of a source's folder lies alone inside a `holder` folder.

    Say `is_confined` only if the bot cannot write to the source, because large files are then
    links to it.
    """

    def __init__(self, source: Source, holder: Path, is_confined: bool) -> None:
        assert source.path is not None
        self._source, self._entry = source, _entry_file(source)
        self._path = source.path
        self._root = source.path if source.path.is_dir() else source.path.parent
        self._holder, self._is_confined = holder, is_confined
        copied = replace(source, path=self._place_of(source.path))
        self.places = CopyPlaces(holder, copied, self._place_of(self._entry.parent))
        self._stamps: dict[tuple[int, int], tuple[int, ...]] = {}
        self._originals: dict[tuple[int, int], Path] = {}
        self._compared_until = 0
        """A file that was made before this time cannot change unless its stamp does."""

    def create(self) -> None:
        """Make the copy, unless it has been kept. Raise LoadError if the source is to blame."""
        if self._stamps:
            return
        with disks.working_in(self._holder):
            self._holder.mkdir(exist_ok=True)
            self._holder.chmod(0o700)
            self._place_of(self._root).mkdir(0o700)
            try:
                self._fill()
            except OSError as error:
                self.remove()
                if error.errno != errno.ENAMETOOLONG:
                    raise
                words = "a path in it is too long. Nest its folders less deeply"
                raise LoadError(f"{self._root.name}: {words}.") from None
            self._holder.chmod(0o500)
        self._stamps = {
            copied_files.identity_of(status): copied_files.stamp_of(status)
            for _, _, status in folders.walk(self._holder)
        }

    @functools.cached_property
    def _contents(self) -> list[_Original]:
        """These are the source's folders, then its files from the smallest up, then its links."""
        paths: set[Path] = set()
        for path in files.survey(self._path):
            while path != self._root and path not in paths:
                paths.add(path)
                path = path.parent
        found = [_Original(path, path.lstat(), self._place_of(path)) for path in paths]
        return sorted(found, key=_Original.turn)

    def _fill(self) -> None:
        room = MOST_COPIED_MB << 20
        for path, status, place in self._contents:
            if stat.S_ISDIR(status.st_mode):
                place.mkdir()
            elif stat.S_ISLNK(status.st_mode):
                self._link(place, self._root / path.resolve().relative_to(self._root.resolve()))
            else:
                counts = self._is_confined and path.suffix not in _ALWAYS_COPIED
                if counts and (room := room - status.st_size) < 0:
                    place.symlink_to(path)
                else:
                    self._originals[copied_files.copy_file(path, status, place)] = path
        if not self._source.command:
            self._link_from_above()
        if self._is_confined:
            copied_files.hide_reading(self._holder)

    def _place_of(self, path: Path) -> Path:
        return self._holder.joinpath(*path.parts[len(self._root.parts) - 1 :])

    def _link(self, place: Path, original: Path) -> None:
        try:
            text = os.path.relpath(self._place_of(original), place.parent)
            place.symlink_to(text, target_is_directory=original.is_dir())
        except OSError:  # Windows lets few users make links.
            (shutil.copytree if original.is_dir() else shutil.copy)(original, place)

    def _link_from_above(self) -> None:
        """Let an entry file in a subfolder use paths that begin in the folders above it.

        What the code names is linked into the entry file's folder. If that folder has no data of
        its own, so is all other data.
        """
        start = self._entry.parent
        if start == self._root:
            return
        plain = [path for path, status, _ in self._contents if stat.S_ISREG(status.st_mode)]
        code = [path for path in plain if path.suffix in _CODE]
        text = "".join(path.read_text("utf-8", "replace") for path in code)
        named = set(re.findall(r"""(?<=["'])(?:\./)?([^"'/\\\n]+)(?=["'/\\])""", text))
        holds_code = {*code, *(folder for path in code for folder in path.parents)}
        has_data = any(start in path.parents and path not in holds_code for path in plain)
        for folder in start.parents[: len(start.parts) - len(self._root.parts)]:
            for path in files.children(folder):
                place = self._place_of(start) / path.name
                is_wanted = path.name in named or not (has_data or path in holds_code)
                if is_wanted and path.suffix not in _CODE and not os.path.lexists(place):
                    self._link(place, path)

    @property
    def entries(self) -> int:
        """The copy was made with this many files, links and folders."""
        return len(self._stamps)

    def bytes_handed_in(self, item: FolderItem) -> int:
        """Return how much of a file, in whole blocks, is still as it was handed in."""
        identity = copied_files.identity_of(item.status)
        if self._stamps.get(identity) == copied_files.stamp_of(item.status):
            return copied_files.in_whole_blocks(item.status.st_size)
        original = self._originals.get(identity)
        return copied_files.bytes_as_in(original, item) if original else 0

    def _is_unchanged(self) -> bool:
        entries = 0
        for item in folders.walk(self._holder):
            entries += 1
            status, identity = item.status, copied_files.identity_of(item.status)
            if self._stamps.get(identity) != copied_files.stamp_of(status):
                return False
            original = status.st_ctime_ns >= self._compared_until and self._originals.get(identity)
            if original and copied_files.bytes_as_in(original, item) < status.st_size:
                return False
        return entries == self.entries

    def remove_if_changed(self) -> None:
        """Remove the copy if the bot, which must have ended, has left any trace in it."""
        if not self._is_unchanged():
            self.remove()
        elif copied_files.times_show_every_write(self._holder.parent.parent):
            self._compared_until = time.time_ns() - _COARSEST_CLOCK_NS

    def remove(self) -> None:
        folders.empty_folder(self._holder)
        self._stamps, self._originals = {}, {}
