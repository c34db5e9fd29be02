"""This module keeps a ladder's members and their uploads.

They have a database beside the run's, since the server writes here while the coordinator stores
games. A change is on the disk before its method returns.
"""

import contextlib
import hashlib
import io
import json
import secrets
import sqlite3
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arena.errors import MachineError
from arena.store import UPLOADS_FILE, database
from arena.store.people import Person
from arena.store.records import from_json, to_json
from arena.store.snapshots import Snapshots
from arena.store.verdicts import Verdict
from arena.system import private_files
from arena.system.listings import File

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
    """A Member is somebody who is on the ladder's roster, or once was."""

    number: int
    token: str
    place: int | None
    """This is the member's position on the present roster, or None if they have left it."""
    person: Person
    marks: dict[str, str]
    """A member is recognised by these marks, which include those from earlier rosters."""
    teammates: tuple[Person, ...] = ()
    """If the member is a team, these are its people besides `person`."""

    @property
    def people(self) -> tuple[Person, ...]:
        return self.person, *self.teammates


class Upload(NamedTuple):
    id: int
    member: int
    number: int
    """A member's uploads are numbered from 1."""
    name: str
    size: int
    digest: str
    received: float
    by_organiser: bool
    precedence: int
    """Among a member's uploads for one game, the one with the highest precedence plays."""
    passed: bool | None
    """This is None until the upload has been checked."""
    fingerprint: str
    games: list[str]
    is_withdrawn: bool

    @property
    def may_play(self) -> bool:
        return bool(self.passed) and not self.is_withdrawn


def new_token() -> str:
    return secrets.token_hex(20)


def is_ladder(folder: Path) -> bool:
    return (folder / UPLOADS_FILE).is_file()


def in_play(uploads: Sequence[Upload]) -> dict[tuple[int, str], Upload]:
    """Return the uploads that play, by the member's number and the game."""
    ranked = sorted(uploads, key=lambda upload: upload.precedence)
    playable = [upload for upload in ranked if upload.may_play]
    return {(upload.member, game): upload for upload in playable for game in upload.games}


def heirs_in(db: sqlite3.Connection) -> dict[int, int]:
    """Return, for each member whose uploads were handed over, the member who has them."""
    return msgspec.json.decode(database.read_meta(db, "heirs") or "{}", type=dict[int, int])


class Uploads:
    """Uploads reads and changes a ladder's members and uploads.

    Any thread of any process may use it, because each call opens a new connection.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / UPLOADS_FILE

    def create(self) -> None:
        """Make the file if it is missing. Raise InputError if the one there is damaged."""
        private_files.ensure(self._path)
        with database.opened(self._path, "write"):
            pass

    def _open(self) -> contextlib.AbstractContextManager[sqlite3.Connection]:
        return database.opened(self._path, "write", verify=False)

    @contextlib.contextmanager
    def _change(self, bears_on_field: bool = True) -> Iterator[sqlite3.Connection]:
        with self._open() as db, needing_room(self._path):
            db.execute("PRAGMA synchronous = EXTRA")
            with db:
                db.execute("BEGIN IMMEDIATE")
                yield db
                if bears_on_field:
                    database.write_meta(db, "field", new_token())

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._open() as db:
            return db.execute(query, values).fetchall()

    def note(self, key: str) -> str:
        """Return the note with this key. The note "field" changes whenever the field may have."""
        with self._open() as db:
            return database.read_meta(db, key)

    def set_note(self, key: str, value: str) -> None:
        with self._change(bears_on_field=False) as db:
            database.write_meta(db, key, value)

    def members(self) -> list[Member]:
        rows = self._rows("SELECT * FROM members ORDER BY number")
        members = []
        for number, token, place, stored, marks in rows:
            people = stored if stored.startswith("[") else f"[{stored}]"  # Only a team has a list.
            person, *teammates = from_json(people, list[Person])
            members.append(Member(number, token, place, person, json.loads(marks), (*teammates,)))
        return members

    def keep_members(self, members: Sequence[Member]) -> None:
        with self._change() as db:
            rows = [
                (*m[:3], to_json(m.people if m.teammates else m.person), to_json(m.marks))
                for m in members
            ]
            db.executemany("REPLACE INTO members VALUES (?, ?, ?, ?, ?)", rows)

    def _where(self, condition: str, *values: object) -> list[Upload]:
        rows = self._rows(f"SELECT {_COLUMNS} FROM uploads WHERE {condition} ORDER BY id", *values)
        return [Upload(*row)._replace(games=json.loads(row[11])) for row in rows]

    def every(self) -> list[Upload]:
        return self._where("1")

    def of(self, member: int) -> list[Upload]:
        return self._where("member = ?", member)

    def unchecked(self) -> list[Upload]:
        return self._where("passed IS NULL")

    def add(self, member: int, name: str, data: bytes, by_organiser: bool) -> int:
        """Keep an upload, and return its number among the member's."""
        digest = hashlib.sha256(data).hexdigest()
        with self._change(bears_on_field=False) as db:
            ((number, precedence),) = db.execute(
                "SELECT count(*) + 1, coalesce(max(precedence), 0) + 1 FROM uploads "
                "WHERE member = ?",
                [member],
            )
            Snapshots(db).keep_content(digest, io.BytesIO(data))
            row = member, number, name, len(data), digest, time.time(), by_organiser
            db.execute(
                "INSERT INTO uploads VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL, '', '[]')",
                (*row, precedence),
            )
        return int(number)

    def content(self, digest: str) -> bytes:
        with self._open() as db:
            return b"".join(Snapshots(db).content(digest))

    def keep_build(self, fingerprint: str, files: Sequence[File], root: Path) -> None:
        """Keep what a check built, unless an earlier check has built the same source."""
        with self._change(bears_on_field=False) as db:
            if Snapshots(db).files_of_build(fingerprint) is None:
                Snapshots(db).keep_build(fingerprint, files, root)

    def restore_build(self, fingerprint: str, target: Path) -> bool:
        """Write a build out as the folder `target`. Return whether it was kept."""
        with self._open() as db:
            return Snapshots(db).restore_build(fingerprint, target)

    def stored_bytes(self, member: int) -> int:
        """Return the size of a member's uploads and compressed builds. Equal files count once."""
        (uploaded,), (built,) = self._rows(
            "SELECT total(size) FROM (SELECT DISTINCT digest, size FROM uploads WHERE member = ?1) "
            "UNION ALL SELECT total(length(data)) FROM contents WHERE digest IN ("
            "SELECT json_extract(file.value, '$[1]') FROM uploads "
            "JOIN verdicts ON upload = uploads.id, json_each(verdict, '$.builds') AS built "
            "JOIN builds ON builds.fingerprint = built.value, json_each(files) AS file "
            "WHERE member = ?1)",
            member,
        )
        return int(uploaded + built)

    def judge(self, upload: Upload, verdict: Verdict) -> None:
        """Keep the verdict of an upload's check."""
        with self._change(bears_on_field=verdict.passed) as db:
            db.execute("REPLACE INTO verdicts VALUES (?, ?)", (upload.id, to_json(verdict)))
            games = json.dumps(list(verdict.seconds_a_game))
            db.execute(
                "UPDATE uploads SET passed = ?, fingerprint = ?, games = ? WHERE id = ?",
                (verdict.passed, verdict.fingerprint, games, upload.id),
            )

    def verdict(self, upload: Upload) -> Verdict:
        """Return the verdict on an upload that has been checked."""
        ((text,),) = self._rows("SELECT verdict FROM verdicts WHERE upload = ?", upload.id)
        return from_json(text, Verdict)

    def prefer(self, upload: Upload) -> None:
        """Give an upload precedence over all others of its member."""
        with self._change() as db:
            db.execute(
                "UPDATE uploads SET precedence = "
                "(SELECT max(precedence) + 1 FROM uploads WHERE member = ?) WHERE id = ?",
                (upload.member, upload.id),
            )

    def heirs(self) -> dict[int, int]:
        with self._open() as db:
            return heirs_in(db)

    def hand_over(self, member: int, heir: int) -> None:
        """Make a member's uploads those of `heir`, who has none."""
        heirs = {one: heir if to == member else to for one, to in self.heirs().items()}
        heirs.pop(heir, None)
        with self._change() as db:
            for table in ("uploads", "withdrawn"):
                db.execute(f"UPDATE {table} SET member = ? WHERE member = ?", (heir, member))
            database.write_meta(db, "heirs", to_json(heirs | {member: heir}))

    def withdraw(self, upload: Upload, is_withdrawn: bool) -> None:
        """Withdraw or reinstate all the member's uploads of these files, even later ones."""
        with self._change() as db:
            db.execute(
                "REPLACE INTO withdrawn VALUES (?, ?)"
                if is_withdrawn
                else "DELETE FROM withdrawn WHERE (member, fingerprint) = (?, ?)",
                (upload.member, upload.fingerprint),
            )
