"""This module keeps each entrant's versions: their files, where they played and their output."""

import sqlite3
from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from arena.store.database import first_value
from arena.store.records import Entry, to_json
from arena.store.snapshots import Snapshots
from arena.system import listings
from arena.text import shorten

MOST_OUTPUT = 64 << 10
"""The store keeps at most this many characters of what a version prints."""
_IS_VERSION = "(entrant, fingerprint) = (?, ?)"


class StoredVersion(NamedTuple):
    entrant: int
    number: int
    """An entrant's versions are numbered from 1, in the order in which the run saw them.

    On a ladder, a version has the number of its upload. If its entrant also has versions that were
    not uploaded, those are numbered up to 0.
    """
    fingerprint: str
    name: str | None
    """This is the name of the file or folder. It is None if the files were not kept."""
    first_seen: str | None


class Versions:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def by_id(self, only: int | None = None) -> dict[int, StoredVersion]:
        """Return the versions of all entrants, or of `only` this one, by their ids in the store."""
        rows = self._db.execute(
            "SELECT id, entrant, upload, fingerprint, name, first_seen FROM versions "
            f"WHERE {'1' if only is None else f'entrant = {only:d}'} ORDER BY id"
        ).fetchall()
        uploaders = {entrant for _, entrant, upload, *_ in rows if upload}
        counted: Counter[int] = Counter()
        counted.subtract(row[1] for row in rows if row[1] in uploaders and not row[2])
        versions = {}
        for id, entrant, upload, *rest in rows:
            counted[entrant] += not upload
            versions[id] = StoredVersion(entrant, upload or counted[entrant], *rest)
        return versions

    def number_as_uploads(self, numbers: Mapping[tuple[int, str], int]) -> None:
        """Give versions the numbers of their uploads, which are by entrant and fingerprint."""
        rows = self._db.execute("SELECT id, entrant, fingerprint, upload FROM versions").fetchall()
        changes = [
            (number, id)
            for id, entrant, fingerprint, before in rows
            if (number := numbers.get((entrant, fingerprint), before)) != before
        ]
        self._db.executemany("UPDATE versions SET upload = ? WHERE id = ?", changes)

    def of(self, entry: Entry) -> StoredVersion | None:
        """Return the version with which an entry plays. A bundled bot has none."""
        versions = self.by_id(entry.entrant).values() if entry.entrant is not None else ()
        return next((version for version in versions if version.fingerprint == entry.version), None)

    def restore(self, version: StoredVersion, parent: Path, folder_name: str = "") -> Path | None:
        """Write a version's file or folder into `parent`, and return its path.

        A folder gets `folder_name` in place of the name that it had. Return None if the store does
        not have the files.
        """
        snapshots, name = Snapshots(self._db), Path(version.name or "bot.py").name
        files = snapshots.files_of(version.fingerprint)
        if files is None:
            return None
        is_single_file = any(file.name == "." for file in files)
        path = parent / (name if is_single_file else folder_name or name)
        listings.restore(files, path, snapshots.content)
        return path

    def enter(self, setting: int, entry: Entry, file_name: str) -> None:
        """Record that an entry plays in a setting, and record its version if that is new."""
        db, key, version = self._db, (entry.entrant, entry.version), 0
        if entry.entrant is not None and entry.version:
            db.execute(
                "INSERT OR IGNORE INTO versions (entrant, fingerprint, name, first_seen) "
                "VALUES (?, ?, ?, ?)",
                (*key, shorten(file_name, 300), datetime.now(UTC).isoformat(timespec="seconds")),
            )
            version = first_value(db, f"SELECT id FROM versions WHERE {_IS_VERSION}", *key)
        row = setting, entry.seed_name, entry.fingerprint or "", version, to_json(entry)
        db.execute("REPLACE INTO entered VALUES (?, ?, ?, ?, ?)", row)

    def add_output(self, entrant: int, fingerprint: str, text: str) -> None:
        self._db.execute(
            "UPDATE versions SET output = substr(output || ?, 1, ?) "
            f"WHERE {_IS_VERSION} AND length(output) < ?",
            (text, MOST_OUTPUT, entrant, fingerprint, MOST_OUTPUT),
        )

    def output(self, entry: Entry) -> str:
        """Return what the entry's version has printed."""
        query = f"SELECT output FROM versions WHERE {_IS_VERSION}"
        return first_value(self._db, query, entry.entrant, entry.version) or ""
