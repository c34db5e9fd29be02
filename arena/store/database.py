"""The store's format, and opening it."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from arena.errors import ArenaError, InputError
from arena.store.migrations import MIGRATIONS

APPLICATION = int.from_bytes(b"Aren")
FORMAT = len(MIGRATIONS)


@contextlib.contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into messages that name the file."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise ArenaError(
                f"{path}: cannot be written ({error}). The games stored so far are safe. "
                "Free some disk space and run the same command again."
            ) from None
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_BUSY):
            raise InputError(f"{path}: cannot be opened: {error}.") from None
        raise damaged(path, error) from None


def damaged(path: Path, cause: object) -> InputError:
    return InputError(
        f"{path}: is damaged or not an Arena store ({cause}). It was left as it is. "
        "Restore it from a copy, or use another --out."
    )


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    uri = f"{path.resolve().as_uri()}?mode={mode}"
    return sqlite3.connect(uri, uri=True, isolation_level=None, timeout=60)


def _format(db: sqlite3.Connection, path: Path) -> int:
    application, version, objects = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if objects and (application != APPLICATION or version < 1):
        raise damaged(path, "it is another program's database")
    if version > FORMAT:
        raise InputError(
            f"{path}: was written by a newer Arena (format {version}; this one reads up to "
            f"{FORMAT}). It was left as it is. Upgrade Arena to open it."
        )
    (health,) = db.execute("PRAGMA quick_check(1)").fetchone()
    if health != "ok":
        raise damaged(path, health.splitlines()[-1])
    return int(version)


def _migrate(db: sqlite3.Connection, version: int) -> None:
    for reached, migration in enumerate(MIGRATIONS[version:], version + 1):
        db.executescript(f"BEGIN; {migration.script}")
        migration.then(db)
        db.execute(f"PRAGMA application_id = {APPLICATION}")
        db.execute(f"PRAGMA user_version = {reached}")
        db.execute("COMMIT")


def open_to_read(path: Path, private: bool = False) -> sqlite3.Connection:
    """A snapshot, even during a run. An older format is brought up to date in a private copy.

    With `private` it is always a copy, which may be written to.
    """
    db = _connect(path, "ro")
    try:
        db.execute("BEGIN")
        version = _format(db, path)
        if version == FORMAT and not private:
            return db
        with contextlib.closing(db):
            db.backup(copy := sqlite3.connect("", isolation_level=None))
        _migrate(copy, version)
    except BaseException:
        db.close()
        raise
    return copy


def open_to_write(path: Path) -> sqlite3.Connection:
    db = _connect(path, "rwc")
    try:
        version = _format(db, path)
        db.execute("PRAGMA journal_mode = WAL")
        # A power cut may then lose the last batches, which are played again, but never the file.
        db.execute("PRAGMA synchronous = NORMAL")
        _migrate(db, version)
    except BaseException:
        db.close()
        raise
    return db
