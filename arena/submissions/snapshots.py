"""Submissions are imported and played from copies, which a later edit cannot reach."""

import os
import secrets
import tempfile
import weakref
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from arena.submissions import files
from arena.submissions.discovery import Submission
from arena.submissions.errors import LoadError
from arena.submissions.restoring import restore_names
from arena.system import System, disks, folders
from arena.system.listings import File
from arena.text import file_name


class Version(NamedTuple):
    """A Version is a submission's files at one moment."""

    fingerprint: str
    files: tuple[File, ...]
    path: Path
    """A copy of the files lies here."""
    notes: tuple[str, ...] = ()
    """These tell the author which files got another name in the copy."""

    def paths(self) -> list[Path]:
        return [self.path / file.name for file in self.files]


def version_at(root: Path, paths: list[Path]) -> Version:
    described = files.describe(root, paths)
    return Version(files.fingerprint(described), described, root)


def _remove(folder: Path, owner: int, done: Callable[[], None]) -> None:
    if os.getpid() == owner:  # A forked child must leave the folder to its parent.
        folders.remove_folder(folder)
        done()


class Workspace:
    """A Workspace is a temporary folder, made on first use. It never copies `private` paths."""

    def __init__(self, system: System, private: Collection[Path]) -> None:
        self._system, self.private = system, private
        self.folder = (disks.temporary_folder() / f"arena-{secrets.token_hex(8)}").resolve()
        self._remove: Callable[[], object] | None = None
        self._versions: dict[tuple[str, tuple[File, ...]], Version] = {}

    def scratch(self) -> Path:
        """Return a new, empty folder."""
        with disks.working_in(self.folder):
            if self._remove is None:
                self.folder.mkdir(0o700)
                done = self._system.remove_if_killed(self.folder)
                self._remove = weakref.finalize(self, _remove, self.folder, os.getpid(), done)
            return Path(tempfile.mkdtemp(dir=self.folder))

    def keep_only(self, paths: Iterable[Path]) -> None:
        """Remove every folder that `scratch` gave and in which none of these paths lies."""
        inside = (path for path in paths if self.folder in path.parents)
        kept = {self.folder / path.relative_to(self.folder).parts[0] for path in inside}
        for folder in set(self.folder.glob("*")) - kept:
            folders.remove_folder(folder)
        self._versions = {
            key: version for key, version in self._versions.items() if version.path.parent in kept
        }

    def forget(self, fingerprint: str) -> None:
        """Have the next snapshot of these files make a new copy."""
        versions = self._versions.items()
        self._versions = {key: copy for key, copy in versions if copy.fingerprint != fingerprint}

    def is_private(self, path: Path) -> bool:
        return any(map(path.resolve().is_relative_to, self.private))

    def close(self) -> None:
        if self._remove:
            self._remove()
        self._remove = None
        self._versions.clear()

    def snapshot(self, submission: Submission) -> Version:
        """Copy a submission's files as they are. The same files give the same Version."""
        root = submission.root
        name = root.name if root.is_file() else file_name(submission.name)
        try:
            paths = files.survey(root, self.private, lean=True, is_program=submission.is_program)
            version = self._copy(submission, paths, name)
        except OSError as error:
            disks.rule_out_trouble(error, self.scratch())
            raise LoadError(f"{name}: cannot be read: {error.strerror}") from None
        if root.is_file() and not version.files:
            raise LoadError(f"{name}: was removed while it was being read")
        return version

    def _copy(self, submission: Submission, paths: list[Path], name: str) -> Version:
        root, target = submission.root, self.scratch() / name
        if root.is_dir():
            target.mkdir()
        copies, notes = files.copy(root, paths, target), []
        if root.is_dir() and not submission.is_program:
            notes = restore_names(target, copies, submission.entry)
            copies = files.survey(target)
        version = version_at(target, copies)
        if (name, version.files) in self._versions:
            folders.remove_folder(target.parent)
        return self._versions.setdefault((name, version.files), version)._replace(notes=(*notes,))
