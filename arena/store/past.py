"""What a plan needs to know of the run that it continues."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from arena.store import STORE_FILE, database
from arena.store.reader import stored_run
from arena.store.records import Run, Seal, from_json
from arena.store.snapshots import Snapshots


class Past:
    """Without a store, that of a new run."""

    def __init__(self, db: sqlite3.Connection | None = None, run: Run | None = None) -> None:
        self.entrants = run.entrants if run else ()
        self.tournaments = run.tournaments if run else ()
        self.has_open_field = run is not None and run.has_open_field
        self._snapshots = db and Snapshots(db)
        self.fingerprints = self._snapshots.fingerprints() if self._snapshots else frozenset()
        row = db and db.execute("SELECT value FROM meta WHERE key = 'seals'").fetchone()
        self.seals = from_json(row[0], dict[str, Seal]) if row else {}
        """A final's seals, by the names of its tournaments."""

    def restore_build(self, fingerprint: str, target: Path) -> bool:
        return bool(self._snapshots and self._snapshots.restore_build(fingerprint, target))

    def import_outcome(self, key: str) -> str | None:
        return self._snapshots.import_outcome(key) if self._snapshots else None

    def close(self) -> None:
        self._snapshots = None


@contextlib.contextmanager
def past_of(folder: Path) -> Iterator[Past]:
    path = folder / STORE_FILE
    if not os.path.isfile(path):
        yield Past()
        return
    with (
        database.opened(path, "read") as db,
        contextlib.closing(Past(db, stored_run(db, path))) as past,
    ):
        yield past
