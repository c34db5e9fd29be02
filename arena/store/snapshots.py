"""The files of versions, builds and uploads, as both kinds of store keep them.

Equal files are kept once, in compressed parts, under the SHA-256 digest of their content.
"""

import json
import platform
import sqlite3
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from arena.system import listings
from arena.system.listings import File

_PART = 4 << 20


def _platform() -> str:
    return f"{sys.platform} {platform.machine()}"


class Snapshots:
    """A ladder's uploads have only contents and builds. A run also has versions and imports."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def keep(self, fingerprint: str, files: Sequence[File], root: Path) -> None:
        """Keep a version, whose files lie at `root`."""
        listing = self._keep_files(files, root)
        self._db.execute("REPLACE INTO snapshots VALUES (?, ?)", (fingerprint, listing))

    def keep_build(self, fingerprint: str, files: Sequence[File], root: Path) -> None:
        """Keep what this machine built from the source with this fingerprint."""
        values = fingerprint, _platform(), self._keep_files(files, root)
        self._db.execute("REPLACE INTO builds VALUES (?, ?, ?)", values)

    def _keep_files(self, files: Sequence[File], root: Path) -> str:
        for file in files:
            if file.digest and not self.has_content(file.digest):
                with (root / file.name).open("rb") as content:
                    self.keep_content(file.digest, content)
        return json.dumps(files)

    def has_content(self, digest: str) -> bool:
        found = self._db.execute("SELECT 1 FROM contents WHERE digest = ?", [digest])
        return found.fetchone() is not None

    def keep_content(self, digest: str, content: BinaryIO) -> None:
        for part, data in enumerate(iter(lambda: content.read(_PART), b"")):
            values = digest, part, zlib.compress(data, 1)
            self._db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?, ?)", values)

    def content(self, digest: str) -> Iterator[bytes]:
        parts = "SELECT data FROM contents WHERE digest = ? ORDER BY part"
        return (zlib.decompress(data) for (data,) in self._db.execute(parts, [digest]))

    def keep_imports(self, outcomes: Mapping[str, str]) -> None:
        self._db.executemany("REPLACE INTO imports VALUES (?, ?)", outcomes.items())

    def import_outcome(self, key: str) -> str | None:
        row = self._db.execute("SELECT outcome FROM imports WHERE key = ?", [key]).fetchone()
        return str(row[0]) if row else None

    def fingerprints(self) -> frozenset[str]:
        return frozenset(row[0] for row in self._db.execute("SELECT fingerprint FROM snapshots"))

    def _listing(self, query: str, *values: str) -> list[File] | None:
        row = self._db.execute(f"SELECT files FROM {query}", values).fetchone()
        return row and [File(*file) for file in json.loads(row[0])]

    def files_of(self, fingerprint: str) -> list[File] | None:
        return self._listing("snapshots WHERE fingerprint = ?", fingerprint)

    def files_of_build(self, fingerprint: str) -> list[File] | None:
        """Return the listing of a build, if one was made on this kind of machine."""
        query = "builds WHERE (fingerprint, platform) = (?, ?)"
        return self._listing(query, fingerprint, _platform())

    def _restore(self, listing: list[File] | None, target: Path) -> bool:
        if listing is not None:
            listings.restore(listing, target, self.content)
        return listing is not None

    def restore(self, fingerprint: str, target: Path) -> bool:
        """Write a version out as the file or folder `target`. Return whether it was kept."""
        return self._restore(self.files_of(fingerprint), target)

    def restore_build(self, fingerprint: str, target: Path) -> bool:
        """Write a build out as the folder `target`. Return whether it was kept."""
        return self._restore(self.files_of_build(fingerprint), target)
