"""Format 2 of a ladder's uploads keeps files as a run does, and names the fields of a person."""

import hashlib
import io
import json
import platform
import sqlite3
import sys
import tarfile
import zlib
from pathlib import Path

SCRIPT = """
ALTER TABLE contents RENAME TO first_contents;
CREATE TABLE contents (digest TEXT, part INTEGER, data BLOB, PRIMARY KEY (digest, part));
CREATE TABLE builds (
    fingerprint TEXT, platform TEXT, files TEXT, PRIMARY KEY (fingerprint, platform)
);
ALTER TABLE members ADD COLUMN marks TEXT NOT NULL DEFAULT '{}';
UPDATE meta SET value = '1' WHERE key = 'final' AND value = 'begun';
"""
_PART = 4 << 20


def fill(db: sqlite3.Connection, path: Path) -> None:
    for number, text in db.execute("SELECT number, person FROM members").fetchall():
        person = dict(zip(("name", "id", "alias", "other_ids", "late"), json.loads(text)))
        db.execute("UPDATE members SET person = ? WHERE number = ?", (json.dumps(person), number))
    for upload, text in db.execute("SELECT upload, verdict FROM verdicts").fetchall():
        verdict = json.loads(text)
        for fingerprint, digest in verdict["builds"].items():
            listing = json.dumps(_unpack(db, _first_content(db, digest)))
            row = fingerprint, f"{sys.platform} {platform.machine()}", listing
            db.execute("INSERT OR IGNORE INTO builds VALUES (?, ?, ?)", row)
        text = json.dumps(verdict | {"builds": list(verdict["builds"])})
        db.execute("UPDATE verdicts SET verdict = ? WHERE upload = ?", (text, upload))
    for (digest,) in db.execute("SELECT DISTINCT digest FROM uploads").fetchall():
        _keep(db, _first_content(db, digest))
        # The next file then reuses these pages, so the store does not grow to twice its size.
        db.execute("DELETE FROM first_contents WHERE digest = ?", [digest])
    db.execute("DROP TABLE first_contents")


def _first_content(db: sqlite3.Connection, digest: str) -> bytes:
    ((data,),) = db.execute("SELECT data FROM first_contents WHERE digest = ?", [digest])
    return bytes(data)


def _keep(db: sqlite3.Connection, data: bytes) -> str:
    digest = hashlib.sha256(data).hexdigest()
    for part, start in enumerate(range(0, len(data), _PART)):
        row = digest, part, zlib.compress(data[start : start + _PART], 1)
        db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?, ?)", row)
    return digest


def _unpack(db: sqlite3.Connection, build: bytes) -> list[tuple[str, str, bool, str]]:
    """Keep the files of a build, which was a tar archive of one folder. Return their listing."""
    listing = []
    with tarfile.open(fileobj=io.BytesIO(build)) as archive:
        for member in archive:
            link = member.linkname if member.issym() else ""
            content = None if link else archive.extractfile(member)
            digest = _keep(db, content.read()) if content else ""
            listing.append((member.name.partition("/")[2], digest, bool(member.mode & 0o100), link))
    return listing
