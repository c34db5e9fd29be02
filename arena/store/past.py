"""This module tells a plan what it needs to know about the run that it continues."""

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
    """A Past holds what a run has stored about its entrants and their code. `Past()` is empty."""

    def __init__(self, db: sqlite3.Connection | None = None, run: Run | None = None) -> None:
        self.entrants = run.entrants if run else ()
        self.tournaments = run.tournaments if run else ()
        self.has_open_field = run is not None and run.has_open_field
        self._snapshots = db and Snapshots(db)
        self.fingerprints = self._snapshots.fingerprints() if self._snapshots else frozenset()
        seals = database.read_meta(db, "seals") if db else ""
        self.seals = from_json(seals or "{}", dict[str, Seal])
        """This maps the names of a final's tournaments to their seals. Other runs have none."""

    def restore_build(self, fingerprint: str, target: Path) -> bool:
        """Write a build out as the folder `target`. Return whether it was kept."""
        return bool(self._snapshots and self._snapshots.restore_build(fingerprint, target))

    def import_outcome(self, key: str) -> str | None:
        return self._snapshots.import_outcome(key) if self._snapshots else None

    def close(self) -> None:
        """Stop using the store. From then on, no build and no import is found."""
        self._snapshots = None


@contextlib.contextmanager
def past_of(folder: Path) -> Iterator[Past]:
    """Yield the Past of the run in a folder, which is empty if the folder has no store."""
    path = folder / STORE_FILE
    if not os.path.isfile(path):
        yield Past()
        return
    with (
        database.opened(path, "read") as db,
        contextlib.closing(Past(db, stored_run(db, path))) as past,
    ):
        yield past
