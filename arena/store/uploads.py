"""What a ladder has been sent, and by whom.

It is a database beside the run's, since the server writes here while the coordinator stores games.
A change is on the disk before its method returns.
"""

import contextlib
import hashlib
import json
import secrets
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arena.errors import InputError, MachineError
from arena.store import database
from arena.store.records import from_json, to_json

FILE = "ladder.sqlite"
FORMAT = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS members (
    number INTEGER PRIMARY KEY, token TEXT NOT NULL, place INTEGER, person TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS uploads (
    id INTEGER PRIMARY KEY, member INTEGER NOT NULL, number INTEGER NOT NULL, name TEXT NOT NULL,
    size INTEGER NOT NULL, digest TEXT NOT NULL, received REAL NOT NULL,
    by_organiser INTEGER NOT NULL, precedence INTEGER NOT NULL,
    passed INTEGER, fingerprint TEXT NOT NULL, games TEXT NOT NULL, UNIQUE (member, number));
CREATE INDEX IF NOT EXISTS unchecked ON uploads (id) WHERE passed IS NULL;
CREATE TABLE IF NOT EXISTS verdicts (upload INTEGER PRIMARY KEY, verdict TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS withdrawn (
    member INTEGER, fingerprint TEXT, PRIMARY KEY (member, fingerprint));
CREATE TABLE IF NOT EXISTS contents (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_COLUMNS = (
    "id, member, number, name, size, digest, received, by_organiser, precedence, passed, "
    "fingerprint, games, (member, fingerprint) IN withdrawn"
)
_CANNOT_WRITE = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
)


class NoRoomError(MachineError):
    """A folder that the ladder needs is full, or cannot be written."""


@contextlib.contextmanager
def needing_room(path: Path) -> Iterator[None]:
    """Raise NoRoomError if the block fails because SQLite cannot write this store."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in _CANNOT_WRITE:
            raise
        raise NoRoomError(f"{path}: cannot be written ({error}).") from None


class Member(NamedTuple):
    """Somebody who is on the roster, or once was."""

    number: int
    token: str
    place: int | None
    """On today's roster."""
    person: list[Any]
    """The roster's details, as `ladder.uploaded` writes and reads them."""


class Upload(NamedTuple):
    id: int
    member: int
    number: int
    """Among the member's, from 1."""
    name: str
    size: int
    digest: str
    received: float
    by_organiser: bool
    precedence: int
    """Of a member's uploads for one game, the one with the highest plays."""
    passed: bool | None
    """None until it has been checked."""
    fingerprint: str
    games: list[str]
    is_withdrawn: bool

    @property
    def may_play(self) -> bool:
        return bool(self.passed) and not self.is_withdrawn


class Verdict(msgspec.Struct):
    passed: bool
    text: str
    summary: str = ""
    """A line on what is wrong."""
    fingerprint: str = ""
    seconds_a_game: dict[str, float] = {}
    """For each game that it plays."""
    imports: dict[str, str] = {}
    builds: dict[str, str] = {}
    """By a source's fingerprint, the digest of an archive. With these two, a slow import or build
    holds up nobody a second time.
    """


def new_token() -> str:
    return secrets.token_hex(20)


def is_ladder(folder: Path) -> bool:
    return (folder / FILE).is_file()


def in_play(uploads: Sequence[Upload]) -> dict[tuple[int, str], Upload]:
    """By member and game."""
    ranked = sorted((one for one in uploads if one.may_play), key=lambda one: one.precedence)
    return {(one.member, game): one for one in ranked for game in one.games}


class Uploads:
    """For any thread of any process: each call has a connection of its own."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE

    def create(self) -> None:
        """Unless it exists."""
        self._path.touch(0o600)
        with self._open() as db:
            if not db.execute("PRAGMA user_version").fetchone()[0]:
                db.executescript(_SCHEMA)

    @contextlib.contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """Always for writing, or the journal of a killed writer could not be rolled back."""
        with (
            database.explained(self._path),
            contextlib.closing(database.connect(self._path, "rw")) as db,
        ):
            if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise InputError(f"{self._path}: was written by a newer Arena. Upgrade Arena.")
            yield db

    @contextlib.contextmanager
    def _change(self, bears_on_field: bool = True) -> Iterator[sqlite3.Connection]:
        with self._open() as db, needing_room(self._path):
            db.execute("PRAGMA synchronous = EXTRA")
            with db:
                db.execute("BEGIN IMMEDIATE")
                yield db
                if bears_on_field:
                    db.execute("REPLACE INTO meta VALUES ('field', ?)", [new_token()])

    def open_to_copy(self) -> sqlite3.Connection:
        """Return a connection for the caller to close. Raise InputError if the store is damaged."""
        ((health,),) = self._rows("PRAGMA quick_check(1)")
        if health != "ok":
            raise database.damaged(self._path, health.splitlines()[-1])
        return database.connect(self._path, "rw")

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._open() as db:
            return db.execute(query, values).fetchall()

    def note(self, key: str) -> str:
        """That of "field" changes whenever who plays may have."""
        return "".join(row[0] for row in self._rows("SELECT value FROM meta WHERE key = ?", key))

    def set_note(self, key: str, value: str) -> None:
        with self._change(bears_on_field=False) as db:
            db.execute("REPLACE INTO meta VALUES (?, ?)", (key, value))

    def members(self) -> list[Member]:
        rows = self._rows("SELECT * FROM members ORDER BY number")
        return [Member(row[0], row[1], row[2], json.loads(row[3])) for row in rows]

    def keep_members(self, members: Sequence[Member]) -> None:
        with self._change() as db:
            rows = [(*one[:3], json.dumps(one.person)) for one in members]
            db.executemany("REPLACE INTO members VALUES (?, ?, ?, ?)", rows)

    def _where(self, condition: str, *values: object) -> list[Upload]:
        rows = self._rows(f"SELECT {_COLUMNS} FROM uploads WHERE {condition} ORDER BY id", *values)
        return [one._replace(games=json.loads(row[11])) for row in rows for one in [Upload(*row)]]

    def every(self) -> list[Upload]:
        return self._where("1")

    def of(self, member: int) -> list[Upload]:
        return self._where("member = ?", member)

    def unchecked(self) -> list[Upload]:
        return self._where("passed IS NULL")

    def add(self, member: int, name: str, data: bytes, by_organiser: bool) -> int:
        """Its number."""
        with self._change(bears_on_field=False) as db:
            ((number, precedence),) = db.execute(
                "SELECT count(*) + 1, coalesce(max(precedence), 0) + 1 FROM uploads "
                "WHERE member = ?",
                [member],
            )
            row = member, number, name, len(data), _keep(db, data), time.time(), by_organiser
            db.execute(
                "INSERT INTO uploads VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL, '', '[]')",
                (*row, precedence),
            )
        return int(number)

    def content(self, digest: str) -> bytes:
        return bytes(self._rows("SELECT data FROM contents WHERE digest = ?", digest)[0][0])

    def stored_bytes(self, member: int) -> int:
        """With what was built from them. Equal files count once."""
        ((size,),) = self._rows(
            "SELECT total(length(data)) FROM contents WHERE digest IN ("
            "SELECT digest FROM uploads WHERE member = ?1 UNION SELECT built.value FROM uploads "
            "JOIN verdicts ON upload = uploads.id, json_each(verdict, '$.builds') AS built "
            "WHERE member = ?1)",
            member,
        )
        return int(size)

    def judge(self, upload: Upload, verdict: Verdict, builds: Mapping[str, bytes]) -> None:
        with self._change(bears_on_field=verdict.passed) as db:
            kept = {fingerprint: _keep(db, data) for fingerprint, data in builds.items()}
            text = to_json(msgspec.structs.replace(verdict, builds=kept))
            db.execute("REPLACE INTO verdicts VALUES (?, ?)", (upload.id, text))
            games = json.dumps(list(verdict.seconds_a_game))
            db.execute(
                "UPDATE uploads SET passed = ?, fingerprint = ?, games = ? WHERE id = ?",
                (verdict.passed, verdict.fingerprint, games, upload.id),
            )

    def verdict(self, upload: Upload) -> Verdict:
        """Of one that has been checked."""
        ((text,),) = self._rows("SELECT verdict FROM verdicts WHERE upload = ?", upload.id)
        return from_json(text, Verdict)

    def prefer(self, upload: Upload) -> None:
        with self._change() as db:
            db.execute(
                "UPDATE uploads SET precedence = "
                "(SELECT max(precedence) + 1 FROM uploads WHERE member = ?) WHERE id = ?",
                (upload.member, upload.id),
            )

    def withdraw(self, upload: Upload, is_withdrawn: bool) -> None:
        """It holds for all of the member's uploads of the same files, also for later ones."""
        with self._change() as db:
            db.execute(
                "REPLACE INTO withdrawn VALUES (?, ?)"
                if is_withdrawn
                else "DELETE FROM withdrawn WHERE (member, fingerprint) = (?, ?)",
                (upload.member, upload.fingerprint),
            )


def _keep(db: sqlite3.Connection, data: bytes) -> str:
    digest = hashlib.sha256(data).hexdigest()
    db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (digest, data))
    return digest
