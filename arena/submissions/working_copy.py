"""A bot that has handed in several files runs in a working copy of them, which it may change.

The copy serves for batch after batch while the bot leaves it as it is, and is otherwise made anew.
"""

import contextlib
import functools
import mmap
import os
import re
import shutil
import stat
import tempfile
import time
from pathlib import Path

from arena.submissions import files
from arena.submissions.sources import Source
from arena.system import disks, folders
from arena.system.folders import FolderItem

MOST_COPIED_MB = 32
"""In the sandbox, the smallest files are copied up to this total. The others are only linked."""
BLOCK = 4096
_COARSEST_CLOCK_NS = 2 * 10**9
"""On some file systems, two changes that lie this close together get the same time."""
_CODE = (".py", ".ipynb")
_ALWAYS_COPIED = (*_CODE, ".js", ".mjs", ".cjs")
"""Code may find other files from its own real path, which must therefore lie in the copy."""
_WITHOUT_WAITING_OR_FOLLOWING = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0)


def needs_working_copy(source: Source) -> bool:
    """Return whether the source is a program's folder, or holds more than its entry file."""
    if source.kind not in ("python", "command") or source.bundled or source.path is None:
        return False
    if source.command:
        return True
    entry = source.path / source.entry
    way_down = (entry, *entry.parents)
    return any(path not in way_down for path in source.path.rglob("*"))


def in_whole_blocks(size: int) -> int:
    return -(-size // BLOCK) * BLOCK


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@functools.cache
def _times_show_every_write(folder: Path) -> bool:
    """Return whether a write through `mmap` changes a file's time, which on tmpfs it does not."""
    with contextlib.suppress(OSError, TypeError), tempfile.TemporaryFile(dir=folder) as probe:
        probe.truncate(1)
        os.utime(probe.fileno(), (0, 0))
        with mmap.mmap(probe.fileno(), 1) as mapped:
            mapped[0] += 1
        return os.fstat(probe.fileno()).st_mtime != 0
    return False


def _bytes_as_in(original: Path, item: FolderItem) -> int:
    """Return the size of those blocks of a file that are the same as in the original."""

    def opener(name: str, flags: int) -> int:
        return os.open(name, flags | _WITHOUT_WAITING_OR_FOLLOWING, dir_fd=item.inside)

    same = 0
    with (
        contextlib.suppress(OSError),
        open(original, "rb") as before,
        open(item.name, "rb", opener=opener) as after,
    ):
        while block := before.read(BLOCK):
            same += BLOCK * (block == after.read(BLOCK))
    return same


class WorkingCopy:
    """A WorkingCopy of a source's folder lies alone inside a `holder` folder.

    Say `is_confined` only if the bot cannot write to the source, because large files are then
    links to it.
    """

    def __init__(self, source: Source, holder: Path, is_confined: bool) -> None:
        assert source.path is not None
        self._source, self._root = source, source.path
        self._holder, self._is_confined = holder, is_confined
        self.path = holder / source.path.name
        self._stamps: dict[tuple[int, int], tuple[int, ...]] = {}
        self._originals: dict[tuple[int, int], Path] = {}
        self._compared_until = 0
        """A file that was made before this time cannot change unless its stamp does."""

    def create(self) -> None:
        """Make the copy, unless it has been kept."""
        if self._stamps:
            return
        with disks.working_in(self._holder):
            self._holder.mkdir(exist_ok=True)
            self._holder.chmod(0o700)
            self.path.mkdir(0o700)
            self._fill()
            self._holder.chmod(0o500)
        self._stamps = {
            _identity(status): _stamp(status) for _, _, status in folders.walk(self._holder)
        }

    def _fill(self) -> None:
        found = {path: path.lstat() for path in self._root.rglob("*")}
        plain = [path for path, status in found.items() if stat.S_ISREG(status.st_mode)]
        for path, status in found.items():
            if stat.S_ISDIR(status.st_mode):
                self._place_of(path).mkdir(parents=True, exist_ok=True)
        room = MOST_COPIED_MB << 20
        for path in sorted(plain, key=lambda path: (found[path].st_size, path.parts)):
            status, place = found[path], self._place_of(path)
            if self._is_confined and path.suffix not in _ALWAYS_COPIED:
                room -= status.st_size
                if room < 0:
                    place.symlink_to(path)
                    continue
            shutil.copy(path, place)
            os.utime(place, ns=(status.st_atime_ns, status.st_mtime_ns))
            self._originals[_identity(place.stat())] = path
        for path, status in found.items():
            if stat.S_ISLNK(status.st_mode):
                self._link(self._place_of(path), path.resolve())
        if not self._source.command:
            self._link_from_above(plain)

    def _place_of(self, path: Path) -> Path:
        return self._holder.joinpath(*path.parts[len(self._root.parts) - 1 :])

    def _link(self, place: Path, original: Path) -> None:
        try:
            text = os.path.relpath(self._place_of(original), place.parent)
            place.symlink_to(text, target_is_directory=original.is_dir())
        except OSError:  # Windows lets few users make links.
            (shutil.copytree if original.is_dir() else shutil.copy)(original, place)

    def _link_from_above(self, plain: list[Path]) -> None:
        """Let an entry file in a subfolder use paths that begin in the folders above it.

        What the code names is linked into the entry file's folder. If that folder has no data of
        its own, so is all other data.
        """
        start = (self._root / self._source.entry).parent
        if start == self._root:
            return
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
        identity = _identity(item.status)
        if self._stamps.get(identity) == _stamp(item.status):
            return in_whole_blocks(item.status.st_size)
        original = self._originals.get(identity)
        return _bytes_as_in(original, item) if original else 0

    def _is_unchanged(self) -> bool:
        entries = 0
        for item in folders.walk(self._holder):
            entries += 1
            status, identity = item.status, _identity(item.status)
            if self._stamps.get(identity) != _stamp(status):
                return False
            original = status.st_ctime_ns >= self._compared_until and self._originals.get(identity)
            if original and _bytes_as_in(original, item) < status.st_size:
                return False
        return entries == self.entries

    def remove_if_changed(self) -> None:
        """Remove the copy if the bot, which must have ended, has left any trace in it."""
        if not self._is_unchanged():
            self.remove()
        elif _times_show_every_write(self._holder.parent.parent):
            self._compared_until = time.time_ns() - _COARSEST_CLOCK_NS

    def remove(self) -> None:
        folders.empty_folder(self._holder)
        self._stamps, self._originals = {}, {}


def advice_on_writing(error: BaseException, root: Path | None) -> str:
    """Return advice if the sandbox has kept a bot from writing among its own files."""
    too_large = (
        f"a bot can change only its smallest files, up to {MOST_COPIED_MB} MB in all. "
        "Save under a new name"
    )
    if getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY":
        return f"if the database is large: {too_large}"
    if not (root and isinstance(error, PermissionError) and isinstance(error.filename, str)):
        return ""
    path = Path(os.path.abspath(error.filename))
    if root in path.parents and os.path.islink(path):
        return too_large
    if (root in path.parents or path.parent == root.parent) and not os.path.lexists(path):
        return f'save into the current folder instead: use the path "{path.name}" alone'
    return ""
