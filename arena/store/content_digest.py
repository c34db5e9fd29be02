"""This module tells whether a run's results or its description have changed."""

import hashlib
import sqlite3

_FILES = {"contents", "snapshots", "builds", "imports"}
"""These tables keep the bots' files, which the other tables name by fingerprint."""
_ONLY_ADDED_TO = {"games", "luck", "replaced_games"}
"""A row of these tables never changes, and a game leaves only by moving to `replaced_games`."""
_WITHOUT_DATE = "key, CASE key WHEN 'run' THEN json_remove(value, '$.date') ELSE value END"


def content_digest(db: sqlite3.Connection) -> str:
    """Return a text that changes with all that a store holds, except the date of its last run."""
    digest = hashlib.sha256()
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    for table in sorted(tables - _FILES):
        columns = _WITHOUT_DATE if table == "meta" else "*"
        if table in _ONLY_ADDED_TO:
            columns = "count(*)"
        rows = db.execute(f'SELECT {columns} FROM "{table}"')
        # A row that is written again as it was may move, so the order must not count.
        total = sum(int.from_bytes(hashlib.sha256(ascii(row).encode()).digest()) for row in rows)
        digest.update(f"{table} {total} ".encode())
    return digest.hexdigest()
