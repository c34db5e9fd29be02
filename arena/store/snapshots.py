"""This module keeps the files of versions, builds and uploads, in both kinds of store.

Equal files are kept once, in compressed parts, under the SHA-256 digest of their content.
"""

import json
import platform
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from arena.store.database import first_value
from arena.system import listings
from arena.system.listings import File

_PART = 4 << 20


def _platform() -> str:
    return f"{sys.platform} {platform.machine()}"


class Snapshots:
    """Snapshots reads and writes a store's files.

    The store of a ladder's uploads has only contents and builds. That of a run also has versions
    and the outcomes of imports.
    """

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
        """Keep the contents of files, and return their listing as JSON."""
        query = "SELECT 1 FROM contents WHERE digest = ?"
        for file in files:
            if file.digest and not first_value(self._db, query, file.digest):
                with (root / file.name).open("rb") as content:
                    self.keep_content(file.digest, content)
        return json.dumps(files)

    def keep_content(self, digest: str, content: BinaryIO) -> None:
        for part, data in enumerate(iter(lambda: content.read(_PART), b"")):
            values = digest, part, zlib.compress(data, 1)
            self._db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?, ?)", values)

    def content(self, digest: str) -> Iterator[bytes]:
        parts = "SELECT data FROM contents WHERE digest = ? ORDER BY part"
        return (zlib.decompress(data) for (data,) in self._db.execute(parts, [digest]))

    def remove_builds(self, builds: Iterable[str], uploads: Iterable[str] | None = None) -> None:
        """Remove builds, and then all content that nothing in the store needs.

        The store of a ladder's uploads has no versions, and gives the digests of its `uploads`.
        """
        db, needed = self._db, set(uploads or ())
        db.executemany("DELETE FROM builds WHERE fingerprint = ?", [[build] for build in builds])
        for table in ("builds", "snapshots") if uploads is None else ("builds",):
            for (listing,) in db.execute(f"SELECT files FROM {table}"):
                needed.update(File(*file).digest for file in json.loads(listing))
        unneeded = "digest NOT IN (SELECT value FROM json_each(?))"
        db.execute(f"DELETE FROM contents WHERE {unneeded}", [json.dumps(list(needed))])

    def keep_imports(self, outcomes: Mapping[str, str]) -> None:
        self._db.executemany("REPLACE INTO imports VALUES (?, ?)", outcomes.items())

    def import_outcome(self, key: str) -> str | None:
        return first_value(self._db, "SELECT outcome FROM imports WHERE key = ?", key) or None

    def fingerprints(self) -> frozenset[str]:
        return frozenset(row[0] for row in self._db.execute("SELECT fingerprint FROM snapshots"))

    def _listing(self, query: str, *values: str) -> list[File] | None:
        text = first_value(self._db, f"SELECT files FROM {query}", *values)
        return [File(*file) for file in json.loads(text)] if text else None

    def files_of(self, fingerprint: str) -> list[File] | None:
        """Return the listing of a version, if its files were kept."""
        return self._listing("snapshots WHERE fingerprint = ?", fingerprint)

    def files_of_build(self, fingerprint: str) -> list[File] | None:
        """Return the listing of a build, if one was made on this kind of machine."""
        query = "builds WHERE (fingerprint, platform) = (?, ?)"
        return self._listing(query, fingerprint, _platform())

    def restore_build(self, fingerprint: str, target: Path) -> bool:
        """Write a build out as the folder `target`. Return whether it was kept."""
        files = self.files_of_build(fingerprint)
        if files is not None:
            listings.restore(files, target, self.content)
        return files is not None
