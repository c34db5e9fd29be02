"""Each entrant's versions: when they were first seen, where they played, and what they printed."""

import sqlite3
from collections import Counter
from datetime import UTC, datetime
from typing import NamedTuple

from arena.store.records import Entry, to_json
from arena.text import shorten

MOST_OUTPUT = 64 << 10
"""Characters kept of what a version prints."""


class StoredVersion(NamedTuple):
    entrant: int
    number: int
    """Among the entrant's, from 1."""
    fingerprint: str
    name: str | None
    """Of its file or folder."""
    first_seen: str | None


class Versions:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def by_id(self, only: int | None = None) -> dict[int, StoredVersion]:
        """Everybody's, or `only` one entrant's."""
        numbers: Counter[int] = Counter()
        found = {}
        for id, entrant, *rest in self._db.execute(
            "SELECT id, entrant, fingerprint, name, first_seen FROM versions "
            f"WHERE {'1' if only is None else f'entrant = {only:d}'} ORDER BY id"
        ):
            numbers[entrant] += 1
            found[id] = StoredVersion(entrant, numbers[entrant], *rest)
        return found

    def of(self, entry: Entry) -> StoredVersion | None:
        known = self.by_id(entry.entrant).values() if entry.entrant is not None else ()
        return next((version for version in known if version.fingerprint == entry.version), None)

    def enter(self, setting: int, entry: Entry, file_name: str) -> None:
        """Note a row of the standings as it is now."""
        has_version = entry.entrant is not None and entry.version
        version = self._id(entry, file_name) if has_version else 0
        row = setting, entry.seed_name, entry.fingerprint or "", version, to_json(entry)
        self._db.execute("REPLACE INTO entered VALUES (?, ?, ?, ?, ?)", row)

    def _id(self, entry: Entry, file_name: str) -> int:
        db, key = self._db, (entry.entrant, entry.version)
        db.execute(
            "INSERT OR IGNORE INTO versions (entrant, fingerprint, name, first_seen) "
            "VALUES (?, ?, ?, ?)",
            (*key, shorten(file_name, 300), datetime.now(UTC).isoformat(timespec="seconds")),
        )
        found = db.execute("SELECT id FROM versions WHERE (entrant, fingerprint) = (?, ?)", key)
        return int(found.fetchone()[0])

    def add_output(self, entrant: int, fingerprint: str, text: str) -> None:
        self._db.execute(
            "UPDATE versions SET output = substr(output || ?, 1, ?) "
            "WHERE (entrant, fingerprint) = (?, ?) AND length(output) < ?",
            (text, MOST_OUTPUT, entrant, fingerprint, MOST_OUTPUT),
        )

    def output(self, entry: Entry) -> str:
        query = "SELECT output FROM versions WHERE (entrant, fingerprint) = (?, ?)"
        row = self._db.execute(query, (entry.entrant, entry.version)).fetchone()
        return str(row[0]) if row else ""
