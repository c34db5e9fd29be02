"""Format 5 of a run keeps the bots' libraries, and the advice of each fault."""

import contextlib
import shutil
import sqlite3

from arena.store import STORE_FILE, database
from tests.kit import FIXTURES


def test_faults_keep_their_attempt_and_only_failed_imports_are_forgotten(tmp_path):
    store = tmp_path / STORE_FILE
    shutil.copy(FIXTURES / "stores/format-4" / STORE_FILE, store)
    with contextlib.closing(sqlite3.connect(store)) as db, db:
        db.execute("INSERT INTO replaced_faults SELECT *, 7 FROM faults")
        db.execute("DELETE FROM imports")
        outcomes = [("good", '{"offers": [], "fault": null}'), ("bad", '{"fault": {"kind": "x"}}')]
        db.executemany("INSERT INTO imports VALUES (?, ?)", outcomes)
    with database.opened(store, "write") as db:
        expected = db.execute("SELECT *, 7 FROM faults").fetchall()
        assert expected
        assert db.execute("SELECT * FROM replaced_faults WHERE attempt = 7").fetchall() == expected
        assert db.execute("SELECT key FROM imports").fetchall() == [("good",)]
