"""This module lets many threads read a run for hours, without holding up its writer."""

import contextlib
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from arena.store import STORE_FILE, database
from arena.store.reader import Reader, reader_of, store_in
from arena.system.stamps import stamps_of


class _ThreadConnection(threading.local):
    """A _ThreadConnection opens a separate connection for each thread, when that first needs it."""

    db: sqlite3.Connection | None = None

    def __init__(self, path: Path) -> None:
        self.path = path

    def execute(self, *statement: Any) -> sqlite3.Cursor:
        self.db = self.db or database.connect(self.path, "ro")
        return self.db.execute(*statement)

    def close(self) -> None:
        db, self.db = self.db, None
        if db:
            db.close()


class Follower:
    """A Follower reads the store itself or, while that has an older format, a migrated copy."""

    def __init__(self, folder: Path) -> None:
        self._path = store_in(folder)
        self._scratch = tempfile.TemporaryDirectory(prefix="arena-")
        self._store = _ThreadConnection(self._path)
        self._copy = _ThreadConnection(Path(self._scratch.name, STORE_FILE))
        self._is_verified = False

    def stamp(self) -> object:
        """Return a value that changes when the store does."""
        # A reader that runs as root gives the log an owner, which would count as a change.
        stamps = stamps_of([self._path, f"{self._path}-wal"])
        return [(stamp.written, stamp.inode) for stamp in stamps]

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[Reader]:
        """Yield a Reader that sees no change within the block, and every change after it."""
        with database.opened(self._path, "read", verify=not self._is_verified) as checked:
            self._is_verified = True
            is_copy = not database.first_value(checked, "SELECT file FROM pragma_database_list")
            if is_copy:
                database.copy_to(checked, self._copy.path)
        db = self._copy if is_copy else self._store
        with database.explained(self._path), contextlib.closing(db):
            db.execute("BEGIN")
            yield reader_of(cast(sqlite3.Connection, db), self._path)

    def let_go(self) -> None:
        """Close the connections of the calling thread."""
        self._store.close()
        self._copy.close()

    def close(self) -> None:
        self.let_go()
        self._scratch.cleanup()
