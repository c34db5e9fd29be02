"""This module adds games to a run. Only a coordinator writes, and only one at a time."""

import contextlib
import secrets
import sqlite3
import struct
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import astuple, replace

from arena.errors import InputError
from arena.faults import Fault
from arena.store import (
    LAST_RUN_FILE,
    REPORT_DIGEST_FILE,
    STORE_FILE,
    UPLOADS_FILE,
    database,
    ids,
    settings,
)
from arena.store.database import first_value, read_meta, write_meta
from arena.store.lock import LOCK_FILE, only_writer
from arena.store.past import Past
from arena.store.reader import stored_run
from arena.store.records import (
    ATTEMPT,
    FAULT_COLUMNS,
    Entry,
    GameSoFar,
    Record,
    Run,
    Seal,
    SeatFault,
    Tournament,
    from_json,
    to_json,
    unpack_choices,
)
from arena.store.snapshots import Snapshots
from arena.store.tournaments import StoredTournament
from arena.store.versions import Versions
from arena.system import private_files
from arena.text import printable

_SECRET_FILES = (
    f"{STORE_FILE}*",
    f"{UPLOADS_FILE}*",
    LOCK_FILE,
    LAST_RUN_FILE,
    REPORT_DIGEST_FILE,
    "arena.log",
    "arena.part",
    "links.csv",
)


_FAULTS_AT_TABLES = "faults CROSS JOIN tables ON id = table_id WHERE setting = ?"
"""CROSS JOIN makes SQLite walk the faults, which are few, and not the tables."""
_SOME_GAMES = (
    "tables JOIN games ON id = table_id "
    "WHERE setting = ? AND bots = ? AND number >= ? AND number < ?"
)
_PLACE = "UPDATE tables SET position = ? WHERE setting = ? AND bots = ?"

FatalFault = tuple[tuple[int, ...], int, int, Fault]
"""A FatalFault is the ids of a table's bots, a game's number, one bot's id, and its fault."""


def _as_text(bots: Iterable[int]) -> str:
    return ",".join(map(str, bots))


def _close_to_other_users(run: Path) -> None:
    """Make the secret files of a run and of its finals private, whoever has made them."""
    for folder in (run, *run.glob("final*/")):
        for pattern in _SECRET_FILES:
            for path in folder.glob(pattern):
                private_files.tighten(path)


@contextlib.contextmanager
def writing(folder: Path) -> Iterator["Writer"]:
    """Yield the run's only Writer, and make the run if it is new.

    Raise BusyError if another process is writing to it.
    """
    path = folder / STORE_FILE
    with contextlib.ExitStack() as exits:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            _close_to_other_users(folder)
            exits.enter_context(only_writer(folder))
            private_files.ensure(path)  # SQLite gives its side files the same mode.
        except OSError as error:
            words = f"cannot be made a run's folder: {error.strerror}. Use another --out."
            raise InputError(f"{folder}: {words}") from None
        db = exits.enter_context(database.opened(path, "write"))
        try:
            yield Writer(db, path)
        finally:
            is_merged = database.merge_log(db, path)
    if not is_merged:
        words = f"some games are still in {path.name}-wal, so copy the run with `arena backup`."
        print(printable(f"{path}: {words}"), file=sys.stderr)


@contextlib.contextmanager
def rehearsing(folder: Path) -> Iterator["Writer"]:
    """Yield a Writer on a copy of the store, which is thrown away."""
    path = folder / STORE_FILE
    with database.opened(path, "copy") as db:
        yield Writer(db, path)


class Writer:
    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        self._db, self._path = db, path
        self.snapshots, self.versions = Snapshots(db), Versions(db)

    def past(self) -> Past:
        return Past(self._db, stored_run(self._db, self._path))

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def drawn_seed(self) -> int:
        """Return the seed for a config that gives none. It is drawn once, and then kept."""
        if not read_meta(self._db, "drawn seed"):
            write_meta(self._db, "drawn seed", str(secrets.randbits(128)))
        return int(read_meta(self._db, "drawn seed"))

    def describe(self, run: Run) -> None:
        """Replace the description of the run, and give it the present date."""
        run = replace(run, date=datetime.now(UTC).isoformat(timespec="seconds"))
        write_meta(self._db, "run", to_json(run))

    def seal(self, seals: Mapping[str, Seal]) -> None:
        """Keep what a final's tournaments begin with. Only the first call has any effect."""
        self._db.execute("INSERT OR IGNORE INTO meta VALUES ('seals', ?)", [to_json(seals)])

    def change_rating(self, tournaments: Sequence[Tournament]) -> None:
        """Take over the anchors, the luck and the points of these tournaments, and nothing else."""
        run = stored_run(self._db, self._path)
        assert run
        rated = tuple(
            replace(stored, anchors=wanted.anchors, luck=wanted.luck, grading=wanted.grading)
            for stored, wanted in zip(run.tournaments, tournaments)
        )
        if rated != run.tournaments:
            write_meta(self._db, "run", to_json(replace(run, tournaments=rated)))

    def tournament(
        self, tournament: Tournament, seed: str, limits: Mapping[str, str], package: str
    ) -> "TournamentWriter":
        """Return the tournament's part of the store. `package` is the game's fingerprint."""
        return TournamentWriter(
            self._db, *settings.enter(self._db, tournament, seed, package), limits
        )


class TournamentWriter:
    """A TournamentWriter adds to one tournament's part of the store.

    Its methods name a bot by its seed name, and a table by the sorted seed names of its bots.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        setting: int,
        tournament: Tournament,
        limits: Mapping[str, str],
    ) -> None:
        self._db, self._limits = db, limits
        self._setting, self.tournament = setting, tournament
        self._identities = {
            entry.seed_name: (entry.seed_name, entry.fingerprint or "")
            for entry in tournament.entries
            if entry.kind
        }
        self.bot_ids = {name: self._bot_id(identity) for name, identity in self._identities.items()}
        seeds = read_meta(db, f"table seeds {setting}")
        self._kept_seeds = from_json(seeds or "{}", dict[str, str])
        self.is_new = not first_value(db, "SELECT 1 FROM tables WHERE setting = ?", setting)

    def is_same_as(self, other: "TournamentWriter") -> bool:
        """Return whether both add to the same part of the store."""
        return self._setting == other._setting

    def reader(self, tournament: Tournament) -> StoredTournament:
        return StoredTournament(self._db, tournament, self._setting)

    def enter(self, entries: Iterable[Entry], file_names: Mapping[str, str]) -> None:
        """Record that these entries play. `file_names` names each version's file or folder."""
        for entry in entries:
            Versions(self._db).enter(self._setting, entry, file_names.get(entry.version, ""))

    def _bot_id(self, identity: tuple[str, str]) -> int:
        self._db.execute("INSERT OR IGNORE INTO bots VALUES (NULL, ?, ?)", identity)
        query = "SELECT id FROM bots WHERE (name, fingerprint) = (?, ?)"
        return int(first_value(self._db, query, *identity))

    def _key(self, names: Sequence[str]) -> tuple[int, str]:
        return self._setting, _as_text(map(self.bot_ids.__getitem__, names))

    def kept_seed(self, names: Sequence[str]) -> bytes:
        """Return the seed of a table at which `arena forget` has changed a name, or no bytes."""
        return bytes.fromhex(self._kept_seeds.get(self._key(names)[1], ""))

    def reschedule(self, tables: Iterable[Sequence[str]]) -> None:
        """Make the stored games of these tables count, in this order, and no others."""
        self.place_only(enumerate([self.bot_ids[name] for name in names] for names in tables))

    def place_only(self, tables: Iterable[tuple[int, Sequence[int]]]) -> None:
        """Do as `place` does, and take all other tables out of the schedule."""
        query = "SELECT bots, position FROM tables WHERE setting = ?"
        before = dict(self._db.execute(query, [self._setting]))
        now: dict[str, int | None] = dict.fromkeys(before)
        for position, bots in tables if before else ():
            if (text := _as_text(bots)) in now:
                now[text] = position
        moved = ((at, self._setting, bots) for bots, at in now.items() if at != before[bots])
        self._db.executemany(_PLACE, moved)

    def place(self, tables: Iterable[tuple[int | None, Sequence[int]]]) -> None:
        """Give tables, which are named by their bots' ids, these positions in the schedule.

        Positions may leave gaps. The games of a table whose position is None do not count.
        """
        self._db.executemany(_PLACE, ((at, self._setting, _as_text(bots)) for at, bots in tables))

    def position_of(self, bots: Sequence[int], otherwise: int) -> int:
        """Return a table's position in the schedule, if it has one and has been played."""
        query = (
            "SELECT position FROM tables WHERE setting = ? AND bots = ? AND position IS NOT NULL"
        )
        row = self._db.execute(query, (self._setting, _as_text(bots))).fetchone()
        return int(row[0]) if row else otherwise

    def place_if_outside(self, position: int, bots: Sequence[int]) -> bool:
        """Give a table this position unless it is in the schedule. Return whether it was moved."""
        values = position, self._setting, _as_text(bots)
        return bool(self._db.execute(f"{_PLACE} AND position IS NULL", values).rowcount)

    def reopen_faults(self, every: bool, only: Sequence[int] = ()) -> bool:
        """Set aside the games with faults: all, or those of bots whose limits have changed.

        `only` may name the bots of one table. Return whether there were any such games.
        """
        limits = to_json({str(self.bot_ids[name]): text for name, text in self._limits.items()})
        return self._set_aside(
            "position IS NOT NULL AND (? OR (bot, limits) NOT IN "
            "(SELECT CAST(key AS INTEGER), value FROM json_each(?))) AND ? IN ('', bots)",
            every,
            limits,
            _as_text(only),
        )

    def reopen_faults_of(self, name: str) -> None:
        """Set aside every game in which this bot had a fault, also at outdated tables."""
        self._set_aside("bot = ?", self.bot_ids[name])

    def _set_aside(self, condition: str, *values: object) -> bool:
        """Set aside each game with a fault that meets this condition in SQL, if there is any."""
        db, values = self._db, (self._setting, *values)
        faulty = f"SELECT DISTINCT table_id, number FROM {_FAULTS_AT_TABLES} AND {condition}"
        if not first_value(db, faulty, *values):
            return False
        db.execute(f"CREATE TEMP TABLE again AS {faulty}", values)
        for table in ("faults", "games"):
            chosen = f"FROM {table} WHERE (table_id, number) IN again"
            attempt = ATTEMPT.format(games=table)
            db.execute(f"INSERT INTO replaced_{table} SELECT *, {attempt} {chosen}")
            db.execute(f"DELETE {chosen}")
        db.execute("DELETE FROM luck WHERE (table_id, number) IN again")
        db.execute("DROP TABLE again")
        return True

    def note_sendings(self, precedences: Mapping[str, int]) -> list[str]:
        """Note the precedence of each uploaded bot, and return those sent since the last call."""
        key = f"sendings {self._setting}"
        text = read_meta(self._db, key)
        seen = from_json(text, dict[str, int]) if text else dict(precedences)
        newer = {name: now for name, now in precedences.items() if now > seen.get(name, 0)}
        if newer or not text:
            write_meta(self._db, key, to_json(seen | newer))
        return list(newer)

    def was_withdrawn(self, name: str) -> bool:
        """Return whether the bot was withdrawn when it was last entered."""
        query = "SELECT entry FROM entered WHERE (setting, name, fingerprint) = (?, ?, ?)"
        text = first_value(self._db, query, self._setting, *self._identities[name])
        return bool(text and from_json(text, Entry).faults)

    def fatal_faults_of(self, name: str) -> int:
        query = f"SELECT count(*) FROM {_FAULTS_AT_TABLES} AND bot = ? AND fatal"
        return int(first_value(self._db, query, self._setting, self.bot_ids[name]))

    def games_of(self, name: str) -> int:
        query = (
            "SELECT count(*) FROM tables CROSS JOIN games ON id = table_id "
            "WHERE setting = ? AND instr(',' || bots || ',', ?)"
        )
        return int(first_value(self._db, query, self._setting, f",{self.bot_ids[name]},"))

    def fatal_faults(self) -> Iterator[FatalFault]:
        """Yield the fatal faults at the tables of the schedule."""
        for bots, number, bot, *fault in self._db.execute(
            f"SELECT bots, number, bot, {FAULT_COLUMNS} FROM {_FAULTS_AT_TABLES} "
            "AND fatal AND position IS NOT NULL AND number < ?",
            (self._setting, self.tournament.games),
        ):
            yield tuple(map(int, bots.split(","))), number, bot, Fault(*fault)

    def count(self, bots: Sequence[int], numbers: range) -> int:
        """Return how many of these games are stored at the table of the bots with these ids."""
        values = self._setting, _as_text(bots), numbers.start, numbers.stop
        return int(first_value(self._db, f"SELECT count(*) FROM {_SOME_GAMES}", *values))

    def stored(self, names: Sequence[str], numbers: range) -> list[int]:
        """Return the numbers of those of these games that are stored."""
        values = (*self._key(names), numbers.start, numbers.stop)
        return [row[0] for row in self._db.execute(f"SELECT number FROM {_SOME_GAMES}", values)]

    def _table(self, names: Sequence[str]) -> int | None:
        query = "SELECT id FROM tables WHERE setting = ? AND bots = ?"
        return first_value(self._db, query, *self._key(names)) or None

    def game_so_far(self, names: Sequence[str], number: int) -> GameSoFar | None:
        """Return the moves and the faults of a game, or None if it is not stored."""
        key, where = (self._table(names), number), "WHERE (table_id, number) = (?, ?)"
        row = self._db.execute(f"SELECT choices FROM games {where}", key).fetchone()
        rows = self._db.execute(f"SELECT seat, step, {FAULT_COLUMNS} FROM faults {where}", key)
        faults = tuple(SeatFault(seat, step, Fault(*fault)) for seat, step, *fault in rows)
        return row and GameSoFar(tuple(unpack_choices(row[0])), faults)

    def records(self, names: Sequence[str]) -> list[Record]:
        """Return all stored games of a table, in their order."""
        table, faults = self._table(names), defaultdict[int, list[SeatFault]](list)
        for number, seat, step, *fault in self._db.execute(
            f"SELECT number, seat, step, {FAULT_COLUMNS} FROM faults WHERE table_id = ? "
            "ORDER BY step, seat",
            [table],
        ):
            faults[number].append(SeatFault(seat, step, Fault(*fault)))
        query = "SELECT number, seed, outcome, choices FROM games WHERE table_id = ? ORDER BY 1"
        return [
            Record(number, seed, outcome, choices, tuple(faults[number]))
            for number, seed, outcome, choices in self._db.execute(query, [table])
        ]

    def without_luck(self, names: Sequence[str], numbers: range) -> list[int]:
        """Return the numbers of those stored games whose luck has not been worked out."""
        rows = self._db.execute(
            "SELECT number FROM games LEFT JOIN luck USING (table_id, number) "
            "WHERE table_id = ? AND number >= ? AND number < ? AND shares IS NULL",
            (self._table(names), numbers.start, numbers.stop),
        )
        return [number for (number,) in rows]

    def add_luck(self, names: Sequence[str], by_number: Mapping[int, Sequence[float]]) -> None:
        table = self._table(names) if by_number else None
        self._db.executemany(
            "INSERT OR IGNORE INTO luck VALUES (?, ?, ?)",
            [(table, n, struct.pack(f"<{len(luck)}f", *luck)) for n, luck in by_number.items()],
        )

    def add(self, names: Sequence[str], label: str, position: int, games: list[Record]) -> None:
        """Store games of the table that has this label and this position in the schedule."""
        key, table = self._key(names), self._table(names)
        if table is None:
            permanent = ids.permanent_label(self._setting, map(self._identities.__getitem__, names))
            row = (*key, label, position, permanent)
            table = self._db.execute(
                "INSERT INTO tables VALUES (NULL, ?, ?, ?, ?, ?)", row
            ).lastrowid
        self._db.executemany(
            f"INSERT INTO games VALUES ({table}, ?, ?, ?, ?, ?)",
            [(game.number, game.seed, game.outcome, game.choices, game.capped) for game in games],
        )
        for game in games:
            for seat, step, fault in game.faults:
                name = names[game.member_in(seat)]
                values = (
                    *(table, game.number, seat, step),
                    *(fault.is_fatal, self.bot_ids[name], self._limits[name]),
                    *astuple(fault),
                )
                self._db.execute(
                    "INSERT INTO faults (table_id, number, seat, step, fatal, bot, limits, "
                    f"{FAULT_COLUMNS}) VALUES ({', '.join('?' * len(values))})",
                    values,
                )

    def add_time(
        self, name: str, moves: int, seconds: float, slowest: float, draws: bool, uses_clock: bool
    ) -> None:
        """Add to a bot's timings. `draws` tells whether it has drawn random numbers."""
        self._db.execute(
            "INSERT INTO timings VALUES (?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (setting, bot) DO UPDATE "
            "SET moves = moves + excluded.moves, seconds = seconds + excluded.seconds, "
            "slowest = max(slowest, excluded.slowest), draws = draws OR excluded.draws, "
            "uses_clock = uses_clock OR excluded.uses_clock",
            (self._setting, self.bot_ids[name], moves, seconds, slowest, draws, uses_clock),
        )

    def add_libraries(self, name: str, libraries: Iterable[str]) -> None:
        """Record that a bot has imported these libraries, which have the form `numpy==2.1.0`."""
        rows = [(self._setting, self.bot_ids[name], library) for library in libraries]
        self._db.executemany("INSERT OR IGNORE INTO libraries VALUES (?, ?, ?)", rows)
