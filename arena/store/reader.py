"""Reading a run. No bot is imported.

A game counts if its table is in the latest schedule, none of its bots is withdrawn, and its deal
is complete and within the tournament's number of games.
"""

import contextlib
import sqlite3
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from arena.errors import InputError, suggestion
from arena.faults import Fault
from arena.rating.deals import Array
from arena.store import database
from arena.store.games import StoredGame
from arena.store.records import FAULT_COLUMNS, Record, Run, SeatFault, Tournament
from arena.store.writer import setting_key
from arena.submissions.sources import STORE_FILE

_CHUNK = 8192
_MOST_CAUSES = 20_000
"""Past so many different messages, the rest are grouped by kind alone."""


class DealArrays(NamedTuple):
    """Complete deals as arrays: by deal, then by game and seat."""

    bots: Array
    """[deal, member]: an index into the tournament's entries."""
    keys: Array
    seating: Array
    ranks: Array
    scores: Array


class Cause(NamedTuple):
    """A bot's faults of one cause: the first, how many, and the first one's game."""

    bot: str
    fault: Fault
    faults: int
    game: str


@contextlib.contextmanager
def reading(folder: Path) -> Iterator["Reader"]:
    path = folder if folder.name == STORE_FILE else folder / STORE_FILE
    if not path.is_file():
        raise InputError(
            f"{folder}: is not a run: it holds no {STORE_FILE}. "
            "Give the folder that `arena run` wrote, such as results/NAME."
        )
    with database.explained(path), contextlib.closing(database.open_to_read(path)) as db:
        row = db.execute("SELECT value FROM meta WHERE key = 'run'").fetchone()
        if row is None:
            raise InputError(f"{folder}: no games have been scheduled there yet.")
        try:
            run = msgspec.json.decode(row[0], type=Run)
        except ValueError as error:
            raise database.damaged(path, error) from None
        yield Reader(db, run, path.parent)


class Reader:
    def __init__(self, db: sqlite3.Connection, run: Run, folder: Path) -> None:
        self.run = run
        self.folder = folder
        self.tournaments = [
            StoredTournament(db, tournament, run.seed) for tournament in run.tournaments
        ]

    def only(self, tournament: str | None) -> list["StoredTournament"]:
        """The tournament of this name or, for None, all."""
        found = [s for s in self.tournaments if tournament in (None, s.tournament.name)]
        if tournament is not None and not found:
            hint = suggestion(tournament, (t.name for t in self.run.tournaments))
            raise InputError(f'{self.folder}: has no tournament named "{tournament}".{hint}')
        return found

    def game(self, game_id: str) -> StoredGame:
        for stored in self.tournaments:
            if found := stored.game(game_id):
                return found
        raise InputError(
            f'{self.folder}: has no game "{game_id}". `arena export --no-steps` lists the ids.'
        )


class StoredTournament:
    """One tournament's games."""

    def __init__(self, db: sqlite3.Connection, tournament: Tournament, seed: str) -> None:
        self.tournament = tournament
        self._db = db
        (self._setting,) = db.execute(
            "SELECT id FROM settings "
            "WHERE (tournament, game, players, rules, seed) = (?, ?, ?, ?, ?)",
            setting_key(tournament, seed),
        ).fetchone()
        entry = {(e.name, e.fingerprint): i for i, e in enumerate(tournament.entries)}
        bots = db.execute("SELECT id, name, fingerprint FROM bots")
        self._entry = {str(row[0]): entry[row[1:]] for row in bots if row[1:] in entry}
        self._unrated = {i for i, e in enumerate(tournament.entries) if e.reason}

    def _members(self, bots: str) -> list[int]:
        return [self._entry[bot] for bot in bots.split(",")]

    def tables(self) -> Iterator[tuple[int, str, list[int]]]:
        """Those that count, in schedule order: id, label and entries."""
        for table, label, bots in self._db.execute(
            "SELECT id, label, bots FROM tables WHERE setting = ? AND position IS NOT NULL "
            "ORDER BY position",
            [self._setting],
        ):
            if self._unrated.isdisjoint(members := self._members(bots)):
                yield table, label, members

    def results(self) -> Iterator[DealArrays]:
        players = self.tournament.players
        tables: list[list[int]] = []
        sizes: list[int] = []
        rows: list[tuple[int, bytes, bytes]] = []
        for table, _, members in self.tables():
            for start in range(0, self.tournament.games, _CHUNK * players):
                found = self._db.execute(
                    "SELECT number, seed, outcome FROM games "
                    "WHERE table_id = ? AND number >= ? AND number < ? ORDER BY number",
                    (table, start, min(start + _CHUNK * players, self.tournament.games)),
                ).fetchall()
                rows += found
                tables.append(members)
                sizes.append(len(found))
                if len(rows) >= _CHUNK:
                    yield _arrays(players, tables, sizes, rows)
                    tables, sizes, rows = [], [], []
        if rows:
            yield _arrays(players, tables, sizes, rows)

    def games(self) -> Iterator[StoredGame]:
        for table in self.tables():
            yield from self.games_at(*table, range(self.tournament.games))

    def games_at(
        self, table: int, label: str, members: list[int], numbers: range, whole: bool = True
    ) -> Iterator[StoredGame]:
        """A table's games within `numbers`; unless `whole`, also those of incomplete deals."""
        names = [self.tournament.entries[member].name for member in members]
        players = self.tournament.players
        rows = self._db.execute(
            "SELECT number, seed, outcome, choices, EXISTS (SELECT 1 FROM faults "
            "WHERE (faults.table_id, faults.number) = (games.table_id, games.number)) "
            "FROM games WHERE table_id = ? AND number >= ? AND number < ? ORDER BY number",
            (table, numbers.start, numbers.stop),
        )
        for _, group in groupby(rows, lambda row: row[0] // players):
            deal = list(group)
            for number, seed, outcome, choices, faulty in deal:
                if len(deal) == players or not whole:
                    faults = self._faults(table, number) if faulty else ()
                    record = Record(number, seed, outcome, choices, faults)
                    yield StoredGame(self.tournament, label, names, record)

    def _faults(self, table: int, number: int) -> tuple[SeatFault, ...]:
        rows = self._db.execute(
            f"SELECT seat, step, {FAULT_COLUMNS} FROM faults "
            "WHERE table_id = ? AND number = ? ORDER BY step, seat",
            (table, number),
        )
        return tuple(SeatFault(seat, step, Fault(*fault)) for seat, step, *fault in rows)

    def game(self, game_id: str) -> StoredGame | None:
        """Also a withdrawn bot's game, so that its author can see the fault."""
        label, *parts = game_id.strip().lower().split("-")
        if len(parts) != 2 or not all(part.isdecimal() and len(part) < 12 for part in parts):
            return None
        deal, rotation = map(int, parts)
        if rotation >= self.tournament.players:
            return None
        number = deal * self.tournament.players + rotation
        for table, bots in self._db.execute(
            "SELECT id, bots FROM tables WHERE label = ? AND +setting = ? AND position IS NOT NULL",
            (label, self._setting),
        ):
            at = range(number, number + 1)
            return next(self.games_at(table, label, self._members(bots), at, whole=False), None)
        return None

    def causes(self) -> list[Cause]:
        """Faults in the games that count, and those that led to a withdrawal, in schedule order."""
        players, entries = self.tournament.players, self.tournament.entries
        found: dict[tuple[int, object], Cause] = {}
        until_withdrawal = [entry.faults for entry in entries]
        # CROSS JOIN makes SQLite walk the tables in order, so nothing has to be sorted.
        rows = self._db.execute(
            "SELECT label, bots, number, bot, "
            "(SELECT count(*) FROM games WHERE games.table_id = id AND games.number "
            "BETWEEN faults.number / :p * :p AND faults.number / :p * :p + :p - 1), "
            f"{FAULT_COLUMNS} "
            "FROM tables CROSS JOIN faults ON id = table_id "
            "WHERE setting = :setting AND position IS NOT NULL AND number < :games "
            "ORDER BY position, id, number",
            {"p": players, "setting": self._setting, "games": self.tournament.games},
        )
        for label, bots, number, bot, rotations, *columns in rows:
            entry, fault = self._entry[str(bot)], Fault(*columns)
            if until_withdrawal[entry]:
                until_withdrawal[entry] -= fault.is_fatal
            elif rotations < players or not self._unrated.isdisjoint(self._members(bots)):
                continue
            key: tuple[int, object] = entry, fault.cause
            if key not in found and len(found) > _MOST_CAUSES:
                key = entry, fault.kind
            game = f"{label}-{number // players}-{number % players}"
            old = found.get(key) or Cause(entries[entry].name, fault, 0, game)
            first = old.fault
            if fault.traceback and not first.traceback:
                first = msgspec.structs.replace(first, traceback=fault.traceback)
            found[key] = old._replace(fault=first, faults=old.faults + 1)
        return list(found.values())

    def seconds_per_move(self) -> dict[int, float]:
        rows = self._db.execute(
            "SELECT bot, seconds / moves FROM timings WHERE setting = ? AND moves", [self._setting]
        )
        return {self._entry[str(bot)]: time for bot, time in rows if str(bot) in self._entry}


def _arrays(
    players: int, tables: list[list[int]], sizes: list[int], rows: list[tuple[int, bytes, bytes]]
) -> DealArrays:
    numbers, seeds, outcomes = zip(*rows)
    deal = np.array(numbers) // players
    table = np.repeat(np.arange(len(sizes)), sizes)
    ends = np.arange(players - 1, len(rows))
    starts = ends - (players - 1)
    starts = starts[(deal[starts] == deal[ends]) & (table[starts] == table[ends])]
    layout = [("seating", "u1", players), ("ranks", "u1", players), ("scores", "<f8", players)]
    games = np.frombuffer(b"".join(outcomes), layout)[starts[:, None] + np.arange(players)]
    keys = np.frombuffer(b"".join(seeds), "<u8").reshape(len(rows), -1)[starts, 0]
    bots = np.array(tables)[table[starts]]
    return DealArrays(bots, keys, games["seating"], games["ranks"], games["scores"])
