"""Submissions' files in the store. Equal files are kept once."""

import json
import platform
import sqlite3
import sys
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from arena.submissions import files
from arena.submissions.files import File
from arena.submissions.snapshots import Version

_PART = 4 << 20


def _platform() -> str:
    return f"{sys.platform} {platform.machine()}"


class Snapshots:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def keep(self, version: Version) -> None:
        listing = self._keep_contents(version)
        self._db.execute("REPLACE INTO snapshots VALUES (?, ?)", (version.fingerprint, listing))

    def keep_build(self, fingerprint: str, built: Version) -> None:
        values = fingerprint, _platform(), self._keep_contents(built)
        self._db.execute("REPLACE INTO builds VALUES (?, ?, ?)", values)

    def _keep_contents(self, version: Version) -> str:
        for file in version.files:
            known = self._db.execute("SELECT 1 FROM contents WHERE digest = ?", [file.digest])
            if file.digest and not known.fetchone():
                with (version.path / file.name).open("rb") as content:
                    for part, data in enumerate(iter(lambda: content.read(_PART), b"")):
                        values = file.digest, part, zlib.compress(data, 1)
                        self._db.execute("INSERT INTO contents VALUES (?, ?, ?)", values)
        return json.dumps(version.files)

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

    def content(self, digest: str) -> Iterator[bytes]:
        parts = "SELECT data FROM contents WHERE digest = ? ORDER BY part"
        return (zlib.decompress(data) for (data,) in self._db.execute(parts, [digest]))

    def _restore(self, listing: list[File] | None, target: Path) -> bool:
        if listing == []:
            target.mkdir(parents=True, exist_ok=True)
        files.restore(listing or (), target, self.content)
        return listing is not None

    def restore(self, fingerprint: str, target: Path) -> bool:
        """Write a version out as the file or folder `target`, if its files were kept."""
        return self._restore(self.files_of(fingerprint), target)

    def restore_build(self, fingerprint: str, target: Path) -> bool:
        """Only one that was made on this kind of machine."""
        query = "builds WHERE (fingerprint, platform) = (?, ?)"
        return self._restore(self._listing(query, fingerprint, _platform()), target)
