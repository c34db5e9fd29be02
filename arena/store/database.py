"""This module opens a run's store or a ladder's uploads, and migrates an older format."""

import contextlib
import re
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from arena.errors import InputError, MachineError
from arena.store import STORE_FILE, UPLOADS_FILE, migrations
from arena.system import atomic


class StoreKind(NamedTuple):
    application: int
    """SQLite's header holds this number, which tells the file from other databases."""
    migrations: Sequence[migrations.Migration]
    has_log: bool
    """A store with one writer has a write-ahead log, so that no reader holds the writer up."""

    @property
    def format(self) -> int:
        return len(self.migrations)


KINDS = {
    STORE_FILE: StoreKind(int.from_bytes(b"Aren"), migrations.OF_RUN, has_log=True),
    UPLOADS_FILE: StoreKind(0, migrations.OF_LADDER, has_log=False),
}
PATIENCE_MS = 2000
"""A writer waits this long for another program that is in the middle of reading."""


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
            raise InputError(
                f"{path}: cannot be opened: {error}. Check that you may use the file and its "
                "folder, and that no other program has locked it."
            ) from None
        raise damaged(path, error) from None


def damaged(path: Path, cause: object) -> InputError:
    return InputError(
        f"{path}: is damaged or not an Arena store ({cause}). It was left as it is. "
        "Restore it from a copy, or use another --out."
    )


def _without_host(uri: str) -> str:
    """Move the host of a network path into the path, because SQLite takes no host name."""
    return re.sub("^file://(?!/)", "file:////", uri)


def connect(path: Path, mode: str) -> sqlite3.Connection:
    uri = f"{_without_host(path.resolve().as_uri())}?mode={mode}"
    return sqlite3.connect(uri, uri=True, isolation_level=None, timeout=60)


def first_value(db: sqlite3.Connection, query: str, *values: object) -> Any:
    """Return the first column of a query's first row, or None if the query has no rows."""
    row = db.execute(query, values).fetchone()
    return row[0] if row else None


def read_meta(db: sqlite3.Connection, key: str) -> str:
    """Return the text that a store keeps under a key, which is empty if there is none."""
    return first_value(db, "SELECT value FROM meta WHERE key = ?", key) or ""


def write_meta(db: sqlite3.Connection, key: str, text: str) -> None:
    db.execute("REPLACE INTO meta VALUES (?, ?)", (key, text))


def _checked_format(db: sqlite3.Connection, path: Path, verify: bool) -> int:
    """Return the store's format. Raise InputError if it is foreign, too new or damaged."""
    kind = KINDS[path.name]
    application, version, objects = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if objects and (application != kind.application or version < 1):
        raise damaged(path, "it is another program's database")
    if version > kind.format:
        raise InputError(
            f"{path}: was written by a newer Arena (format {version}; this one reads up to "
            f"{kind.format}). It was left as it is. Upgrade Arena to open it."
        )
    if verify or version < kind.format:
        (health,) = db.execute("PRAGMA quick_check(1)").fetchone()
        if health != "ok":
            raise damaged(path, health.splitlines()[-1])
    return int(version)


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    """Run the migrations that are due in one transaction, so that an interruption loses nothing."""
    kind = KINDS[path.name]
    with db:
        db.execute("BEGIN IMMEDIATE")
        # Another process may have migrated the file while this one waited for its turn.
        (version,) = db.execute("PRAGMA user_version").fetchone()
        for migration in kind.migrations[version:]:
            for statement in migration.script.split(";\n"):  # executescript would commit.
                db.execute(statement)
            try:
                migration.then(db, path)
            except (ValueError, LookupError) as error:
                raise damaged(path, error) from None
        db.execute(f"PRAGMA application_id = {kind.application}")
        db.execute(f"PRAGMA user_version = {kind.format}")


@contextlib.contextmanager
def opened(
    path: Path, access: Literal["read", "copy", "write"], verify: bool = True
) -> Iterator[sqlite3.Connection]:
    """Yield a connection to an existing store, in the current format. An empty file is a new store.

    "read" shows the store as it is at one moment, and "copy" gives a temporary copy that may be
    changed. Both leave the file in its format, and "write" migrates it. With `verify`, the whole
    file is first searched for damage. SQLite's errors in the block become Arena's.
    """
    kind = KINDS[path.name]
    # Without a log, only a writable connection can roll back the journal of a killed writer.
    mode = "ro" if kind.has_log and access != "write" else "rw"
    with explained(path), contextlib.ExitStack() as exits:
        db = exits.enter_context(contextlib.closing(connect(path, mode)))
        if access != "write":
            db.execute("BEGIN")
        is_old = _checked_format(db, path, verify) < kind.format
        if access == "copy" or (access == "read" and is_old):
            copy = exits.enter_context(
                contextlib.closing(sqlite3.connect("", isolation_level=None))
            )
            db.backup(copy)
            db.close()
            db = copy
        elif access == "write" and kind.has_log:
            db = exits.enter_context(contextlib.closing(_with_log(db, path)))
        if is_old:
            _migrate(db, path)
        yield db


def copy_to(db: sqlite3.Connection, target: Path) -> None:
    """Write the store into one file that needs no log beside it."""
    with contextlib.closing(sqlite3.connect(target)) as copy:
        db.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")


def remove_side_files(path: Path) -> None:
    """Remove the log and the journal of a store, which SQLite would apply to its replacement."""
    for ending in ("-wal", "-shm", "-journal"):
        Path(f"{path}{ending}").unlink(missing_ok=True)


def _replace_with_copy(db: sqlite3.Connection, path: Path) -> None:
    """Put a complete copy in the file's place, and close `db`. Readers go on with the old file.

    The copy has the same pages, so a log that a crash leaves beside it does no harm.
    """
    with atomic.replacing(path) as draft:
        copy_to(db, draft)
        db.close()
    remove_side_files(path)


def _with_log(db: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    """Start the write-ahead log. Return `db`, or a new connection if a reader was in the way."""
    db.execute(f"PRAGMA busy_timeout = {PATIENCE_MS}")
    try:
        db.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        with contextlib.suppress(PermissionError):  # Windows replaces no open file.
            _replace_with_copy(db, path)
        db = connect(path, "rw")
        db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA busy_timeout = 60000")
    # With this, a power cut may lose the last batches, which are played again, but not the file.
    db.execute("PRAGMA synchronous = NORMAL")
    return db


def merge_log(db: sqlite3.Connection, path: Path) -> bool:
    """Move all that the write-ahead log holds into the main file. Return whether that worked."""
    try:
        db.rollback()
        db.execute(f"PRAGMA busy_timeout = {PATIENCE_MS}")
        _, logged, moved = db.execute("PRAGMA wal_checkpoint(FULL)").fetchone()
        if moved < logged:
            _replace_with_copy(db, path)
            return True
    except (sqlite3.Error, OSError):
        return False
    # Without a log, the store can be opened in a read-only folder.
    with contextlib.suppress(sqlite3.Error):
        db.execute("PRAGMA busy_timeout = 0")
        db.execute("PRAGMA journal_mode = DELETE")
    return True
