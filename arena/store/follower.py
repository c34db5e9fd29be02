"""Reading a run for hours, from many threads, without ever being in a writer's way."""

import contextlib
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from arena.store import database
from arena.store.reader import Reader, reader_of, store_in


class _Reopening(threading.local):
    """Stands for a connection. Each thread gets its own when it asks, until it lets go."""

    path: Path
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
    def __init__(self, folder: Path) -> None:
        self._path = store_in(folder)
        self._scratch = tempfile.TemporaryDirectory(prefix="arena-")
        self._own, self._copy = _Reopening(self._path), _Reopening(Path(self._scratch.name, "copy"))
        self._is_checked = False

    def stamp(self) -> object:
        """Changes when the store does."""
        found = []
        for path in (self._path, Path(f"{self._path}-wal")):
            with contextlib.suppress(OSError):
                found.append(((own := path.stat()).st_mtime_ns, own.st_size, own.st_ino))
        return found

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[Reader]:
        """Nothing changes within the block. After it, the reader sees the store as it is then."""
        with database.explained(self._path), contextlib.closing(self._own):
            db = self._own
            is_old = db.execute("PRAGMA user_version").fetchone()[0] != database.FORMAT
            if is_old or not self._is_checked:
                with contextlib.closing(database.open_to_read(self._path)) as checked:
                    if is_old:
                        self._own.close()
                        db = self._copy
                        with contextlib.closing(sqlite3.connect(db.path)) as copy:
                            checked.backup(copy)
                self._is_checked = True
            with contextlib.closing(db):
                db.execute("BEGIN")
                yield reader_of(cast(sqlite3.Connection, db), self._path)

    def let_go(self) -> None:
        """For this thread."""
        self._own.close()
        self._copy.close()

    def close(self) -> None:
        self.let_go()
        self._scratch.cleanup()
