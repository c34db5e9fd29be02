"""One tournament's games, as far as they count.

A game counts if its table is in the latest schedule, none of its bots is withdrawn, and its deal
is complete and within the tournament's number of games.
"""

import contextlib
import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

import msgspec
import numpy as np

from arena.faults import Fault
from arena.rating.deals import Array
from arena.store.games import StoredGame
from arena.store.ids import GameId
from arena.store.records import (
    ATTEMPT,
    FAULT_COLUMNS,
    PackedChoices,
    PackedOutcome,
    Record,
    SeatFault,
    Tournament,
)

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
    capped: Array
    """[deal, game]: whether it was stopped at the cap."""
    luck: Array | None
    """By seat, if the tournament takes it out. It is zero until it has been worked out."""
    tables: Array
    """[deal]: its table's id."""
    numbers: Array
    """[deal]: its first game's."""

    @property
    def ranks_by_member(self) -> Array:
        return self.by_member(self.ranks)

    def by_member(self, by_seat: Array) -> Array:
        return np.take_along_axis(by_seat, self.seating.argsort(axis=2), axis=2)

    def where(self, mask: Array) -> "DealArrays":
        return DealArrays._make(None if column is None else column[mask] for column in self)


class Cause(NamedTuple):
    """A bot's faults of one cause: the first, how many, and the first one's game."""

    bot: str
    fault: Fault
    faults: int
    game: GameId
    permanent_id: str
    step: int


class StoredTable(NamedTuple):
    id: int
    label: str
    permanent_label: str
    members: list[int]
    """Indices into the tournament's entries."""


class Timing(NamedTuple):
    seconds_per_move: float
    slowest: float
    draws: bool


Censor = Callable[[int, Fault], Fault]
"""What may be shown of an entry's fault."""


class StoredTournament:
    """Its games are those of one setting."""

    def __init__(
        self,
        db: sqlite3.Connection,
        tournament: Tournament,
        setting: int,
        censor: Censor = lambda entry, fault: fault,
    ) -> None:
        self.tournament = tournament
        self._db, self._setting, self._censor = db, setting, censor
        entry = {(e.seed_name, e.fingerprint): i for i, e in enumerate(tournament.entries)}
        bots = db.execute("SELECT id, name, fingerprint FROM bots")
        self._entry = {str(row[0]): entry[row[1:]] for row in bots if row[1:] in entry}
        self._unrated = {i for i, e in enumerate(tournament.entries) if e.reason}

    def shown_as(self, tournament: Tournament, censor: Censor) -> "StoredTournament":
        return StoredTournament(self._db, tournament, self._setting, censor)

    def _members(self, bots: str) -> list[int]:
        return [self._entry[bot] for bot in bots.split(",")]

    def _tables_where(self, condition: str, *values: object) -> Iterator[StoredTable]:
        """But for those of a bot that has entered since this object was made."""
        query = f"SELECT id, label, permanent, bots FROM tables WHERE {condition}"
        for table, label, permanent, bots in self._db.execute(query, values):
            with contextlib.suppress(KeyError):
                yield StoredTable(table, label, permanent, self._members(bots))

    def tables(self) -> Iterator[StoredTable]:
        """Yield the tables that count, in schedule order."""
        return self.tables_of()

    def tables_of(self, *entries: int) -> Iterator[StoredTable]:
        """Yield the tables that count and at which all of these entries sit."""
        ids = {entry: bot for bot, entry in self._entry.items()}
        seated = "".join(" AND instr(',' || bots || ',', ?)" for _ in entries)
        scheduled = f"setting = ? AND position IS NOT NULL{seated} ORDER BY position"
        for table in self._tables_where(
            scheduled, self._setting, *(f",{ids.get(e)}," for e in entries)
        ):
            if self._unrated.isdisjoint(table.members):
                yield table

    def results(self) -> Iterator[DealArrays]:
        players = self.tournament.players
        source = "NULL FROM games"
        if self.tournament.luck:
            shares = f"coalesce(shares, zeroblob({4 * players}))"
            source = f"{shares} FROM games LEFT JOIN luck USING (table_id, number)"
        tables: list[StoredTable] = []
        sizes: list[int] = []
        rows: list[tuple[int, bytes, bytes, int, bytes]] = []
        for table in self.tables():
            for start in range(0, self.tournament.games, _CHUNK * players):
                found = self._db.execute(
                    f"SELECT number, seed, outcome, capped, {source} "
                    "WHERE table_id = ? AND number >= ? AND number < ? ORDER BY number",
                    (table.id, start, min(start + _CHUNK * players, self.tournament.games)),
                ).fetchall()
                rows += found
                tables.append(table)
                sizes.append(len(found))
                if len(rows) >= _CHUNK:
                    yield _arrays(players, tables, sizes, rows)
                    tables, sizes, rows = [], [], []
        if rows:
            yield _arrays(players, tables, sizes, rows)

    def is_finished(self) -> bool:
        """Return whether every game that the tournament wants is stored."""
        tournament = self.tournament
        if tournament.precision and not tournament.stop:
            return False
        query = "SELECT count(*) FROM games WHERE table_id = ? AND number < ?"
        stored: int = sum(
            self._db.execute(query, (table.id, tournament.games)).fetchone()[0]
            for table in self.tables()
        )
        return stored >= tournament.tables_that_count * tournament.games

    def games(self) -> Iterator[StoredGame]:
        for table in self.tables():
            yield from self.games_at(table, range(self.tournament.games))

    def game_at(self, table: int, number: int) -> StoredGame | None:
        (own,) = self._tables_where("id = ?", table)
        return next(self.games_at(own, range(number, number + 1), whole=False), None)

    def games_with_faults(self) -> Iterator[tuple[int, int]]:
        """Each as its table's id and its number."""
        query = "SELECT table_id, number FROM tables CROSS JOIN faults ON id = table_id"
        return self._db.execute(f"{query} WHERE setting = ?", [self._setting])

    def distinct_games(self, table: int) -> Iterator[tuple[PackedOutcome, PackedChoices]]:
        """Yield the outcome and the moves of a table's games, and of equal games only one."""
        query = "SELECT DISTINCT outcome, choices FROM games WHERE table_id = ? AND number < ?"
        return self._db.execute(query, (table, self.tournament.games))

    def faults_in(self, deals: DealArrays) -> Array | None:
        """Return, by deal and member, in how many games it faulted. Return None if nobody did."""
        players, tables = self.tournament.players, json.dumps(np.unique(deals.tables).tolist())
        rows = self._db.execute(
            "SELECT table_id << 32 | (number - number % ?), bot FROM faults "
            "WHERE table_id IN (SELECT value FROM json_each(?)) AND number >= ? AND number < ?",
            (players, tables, int(deals.numbers.min()), int(deals.numbers.max()) + players),
        )
        keys = deals.tables.astype(np.int64) << 32 | deals.numbers
        if not (counts := Counter(rows)):
            return None
        position, members = dict(zip(keys.tolist(), range(len(keys)))), deals.bots.tolist()
        faults = np.zeros(deals.bots.shape, np.uint8)
        for (key, bot), games in counts.items():
            if (deal := position.get(key)) is not None:
                faults[deal, members[deal].index(self._entry[str(bot)])] = games
        return faults

    def games_at(
        self, table: StoredTable, numbers: range, whole: bool = True
    ) -> Iterator[StoredGame]:
        """A table's games within `numbers`; unless `whole`, also those of incomplete deals."""
        players = self.tournament.players
        rows = self._db.execute(
            f"SELECT number, seed, outcome, choices, {ATTEMPT.format(games='games')}, "
            "EXISTS (SELECT 1 FROM faults "
            "WHERE (faults.table_id, faults.number) = (games.table_id, games.number)) "
            "FROM games WHERE table_id = ? AND number >= ? AND number < ? ORDER BY number",
            (table.id, numbers.start, numbers.stop),
        )
        for _, group in groupby(rows, lambda row: row[0] // players):
            deal = list(group)
            for number, seed, outcome, choices, attempt, faulty in deal:
                if len(deal) == players or not whole:
                    faults = self._faults("faults WHERE", table.id, number) if faulty else ()
                    yield self._game(table, Record(number, seed, outcome, choices, faults), attempt)

    def _game(self, table: StoredTable, record: Record, attempt: int) -> StoredGame:
        own = self.tournament
        permanent = GameId(table.permanent_label, *divmod(record.number, own.players), attempt)
        members = [own.entries[member] for member in table.members]
        return StoredGame(own, table.label, members, record, str(permanent))

    def _faults(self, source: str, table: int, number: int) -> tuple[SeatFault, ...]:
        rows = self._db.execute(
            f"SELECT seat, step, bot, {FAULT_COLUMNS} FROM {source} "
            "table_id = ? AND number = ? ORDER BY step, seat",
            (table, number),
        )
        return tuple(
            SeatFault(seat, step, self._censor(self._entry[str(bot)], Fault(*fault)))
            for seat, step, bot, *fault in rows
        )

    def game(self, id: GameId) -> StoredGame | None:
        """By its plain id. Also a withdrawn bot's game, so that its author can see the fault."""
        number = id.deal * self.tournament.players + id.rotation
        if id.rotation >= self.tournament.players or id.attempt:
            return None
        scheduled = "label = ? AND +setting = ? AND position IS NOT NULL"
        for table in self._tables_where(scheduled, id.label, self._setting):
            return self._one(table, number)
        return None

    def _one(self, table: StoredTable, number: int) -> StoredGame | None:
        own = self.tournament
        first, games = number, 1
        if own.has_open_field:
            first, games = number - number % own.players, own.players
        found = self.games_at(table, range(first, first + games), whole=own.has_open_field)
        return next((game for game in found if game.record.number == number), None)

    def causes(self) -> list[Cause]:
        """Faults in the games that count, and those that led to a withdrawal, in schedule order."""
        players, entries = self.tournament.players, self.tournament.entries
        found: dict[tuple[int, object], Cause] = {}
        until_withdrawal = [entry.faults for entry in entries]
        # CROSS JOIN makes SQLite walk the tables in order, so nothing has to be sorted.
        rows = self._db.execute(
            f"SELECT label, permanent, bots, number, step, bot, {ATTEMPT.format(games='faults')}, "
            "(SELECT count(*) FROM games WHERE games.table_id = id AND games.number "
            "BETWEEN faults.number / :p * :p AND faults.number / :p * :p + :p - 1), "
            f"{FAULT_COLUMNS} "
            "FROM tables CROSS JOIN faults ON id = table_id "
            "WHERE setting = :setting AND position IS NOT NULL AND number < :games "
            "ORDER BY position, id, number",
            {"p": players, "setting": self._setting, "games": self.tournament.games},
        )
        for label, permanent, bots, number, step, bot, attempt, rotations, *columns in rows:
            entry, fault = self._entry[str(bot)], Fault(*columns)
            if until_withdrawal[entry]:
                until_withdrawal[entry] -= fault.is_fatal
            elif rotations < players or not self._unrated.isdisjoint(self._members(bots)):
                continue
            key: tuple[int, object] = entry, fault.cause
            if key not in found and len(found) > _MOST_CAUSES:
                key = entry, fault.kind
            if key not in found:
                deal, rotation = divmod(number, players)
                both = (
                    GameId(label, deal, rotation),
                    str(GameId(permanent, deal, rotation, attempt)),
                )
                found[key] = Cause(entries[entry].name, fault, 0, *both, step)
            old = found[key]
            first = old.fault
            if fault.traceback and not first.traceback:
                first = msgspec.structs.replace(first, traceback=fault.traceback)
            found[key] = old._replace(fault=first, faults=old.faults + 1)
        return [
            cause._replace(fault=self._censor(entry, cause.fault))
            for (entry, _), cause in found.items()
        ]

    def timings(self) -> dict[int, Timing]:
        rows = self._db.execute(
            "SELECT bot, seconds / moves, slowest, draws FROM timings WHERE setting = ? AND moves",
            [self._setting],
        )
        return {self._entry[str(bot)]: Timing(*t) for bot, *t in rows if str(bot) in self._entry}


def _arrays(
    players: int,
    tables: list[StoredTable],
    sizes: list[int],
    rows: list[tuple[int, bytes, bytes, int, bytes]],
) -> DealArrays:
    numbers, seeds, outcomes, capped, lucks = zip(*rows)
    deal = np.array(numbers) // players
    table = np.repeat(np.arange(len(sizes)), sizes)
    ends = np.arange(players - 1, len(rows))
    starts = ends - (players - 1)
    starts = starts[(deal[starts] == deal[ends]) & (table[starts] == table[ends])]
    layout = [("seating", "u1", players), ("ranks", "u1", players), ("scores", "<f8", players)]
    at = starts[:, None] + np.arange(players)
    games = np.frombuffer(b"".join(outcomes), layout)[at]
    keys = np.frombuffer(b"".join(seeds), "<u8").reshape(len(rows), -1)[starts, 0]
    bots = np.array([own.members for own in tables])[table[starts]]
    ids = np.array([own.id for own in tables])[table[starts]]
    luck = np.frombuffer(b"".join(lucks), "<f4").reshape(-1, players)[at] if lucks[0] else None
    return DealArrays(
        bots,
        keys,
        games["seating"],
        games["ranks"],
        games["scores"],
        np.array(capped, bool)[at],
        luck,
        ids,
        np.array(numbers)[starts],
    )
