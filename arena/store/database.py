"""The store's format, and opening it."""

import contextlib
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from arena.errors import InputError, MachineError
from arena.store.migrations import MIGRATIONS
from arena.system import private_files

APPLICATION = int.from_bytes(b"Aren")
FORMAT = len(MIGRATIONS)
PATIENCE_MS = 2000
"""With another program that is in the middle of reading."""


@contextlib.contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into messages that name the file."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise MachineError(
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


def _without_host(uri: str) -> str:
    """SQLite takes no host name, so that of a network path becomes part of the path."""
    return re.sub("^file://(?!/)", "file:////", uri)


def connect(path: Path, mode: str) -> sqlite3.Connection:
    uri = f"{_without_host(path.resolve().as_uri())}?mode={mode}"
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
    db = connect(path, "ro")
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


def _leave_readers_behind(db: sqlite3.Connection, path: Path) -> None:
    """Put a whole copy in the file's place, and close `db`. Readers go on with the old file.

    The copy has the same pages, so a log that a crash leaves beside it does no harm.
    """
    draft = path.with_suffix(".part")
    try:
        draft.unlink(missing_ok=True)
        private_files.ensure(draft)
        with contextlib.closing(sqlite3.connect(draft)) as copy:
            db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        db.close()
        draft.replace(path)
        for ending in ("-wal", "-shm"):
            Path(f"{path}{ending}").unlink(missing_ok=True)
    finally:
        draft.unlink(missing_ok=True)


def _start_logging(db: sqlite3.Connection) -> bool:
    db.execute(f"PRAGMA busy_timeout = {PATIENCE_MS}")
    try:
        db.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    db.execute("PRAGMA busy_timeout = 60000")
    return True


def open_to_write(path: Path) -> sqlite3.Connection:
    with contextlib.suppress(OSError):  # SQLite then says why the file cannot be opened
        private_files.ensure(path)  # and SQLite gives the side files the same mode
    db = connect(path, "rwc")
    try:
        version = _format(db, path)
        if not _start_logging(db):
            with contextlib.suppress(PermissionError):  # Windows replaces no open file
                _leave_readers_behind(db, path)
            db = connect(path, "rwc")
            db.execute("PRAGMA journal_mode = WAL")
        # A power cut may then lose the last batches, which are played again, but never the file.
        db.execute("PRAGMA synchronous = NORMAL")
        _migrate(db, version)
    except BaseException:
        db.close()
        raise
    return db


def make_whole(db: sqlite3.Connection, path: Path) -> bool:
    """After writing, have every game in the one file, and say whether that worked."""
    try:
        db.rollback()
        db.execute(f"PRAGMA busy_timeout = {PATIENCE_MS}")
        _, logged, moved = db.execute("PRAGMA wal_checkpoint(FULL)").fetchone()
        if moved < logged:
            _leave_readers_behind(db, path)
            return True
    except (sqlite3.Error, OSError):
        return False
    with contextlib.suppress(sqlite3.Error):  # so that it opens in a read-only folder
        db.execute("PRAGMA busy_timeout = 0")
        db.execute("PRAGMA journal_mode = DELETE")
    return True
