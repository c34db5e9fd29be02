"""This module reads those games of a tournament that count.

A game counts if its table is in the latest schedule, none of its bots is withdrawn, and its deal
is complete and within the tournament's number of games.
"""

import contextlib
import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from arena.faults import Fault
from arena.rating.deals import Array
from arena.rating.mean_scores import ScoredDeals, counted
from arena.store.causes import Cause, FaultsAlike
from arena.store.games import StoredGame
from arena.store.ids import GameId
from arena.store.records import (
    ATTEMPT,
    FAULT_COLUMNS,
    HAS_FAULTS,
    PackedChoices,
    PackedOutcome,
    Record,
    SeatFault,
    Tournament,
)

_CHUNK = 8192
_MOST_CAUSES = 20_000
"""Beyond this many different causes, further faults are grouped by their kind alone."""


class DealArrays(NamedTuple):
    """DealArrays holds complete deals, in arrays indexed by deal and then by game and seat."""

    bots: Array
    """This holds the index among the tournament's entries, by deal and member of the table."""
    keys: Array
    seating: Array
    ranks: Array
    scores: Array
    capped: Array
    """This tells, by deal and game, whether the game was stopped at the cap."""
    luck: Array | None
    """This is None unless the tournament takes luck out, and zero for games not yet worked out."""
    tables: Array
    """This holds the id of each deal's table."""
    numbers: Array
    """This holds the number of each deal's first game."""

    @property
    def ranks_by_member(self) -> Array:
        return self.by_member(self.ranks)

    def scored(self) -> ScoredDeals:
        """Return what these deals are worth in a game that is played for points."""
        scores = self.by_member(counted(self.ranks, self.scores))
        squares = float(((scores - scores.mean(axis=2, keepdims=True)) ** 2).sum())
        return ScoredDeals(self.tables, self.bots, scores.mean(axis=1), squares)

    def by_member(self, by_seat: Array) -> Array:
        return np.take_along_axis(by_seat, self.seating.argsort(axis=2), axis=2)

    def where(self, mask: Array) -> "DealArrays":
        return DealArrays._make(None if column is None else column[mask] for column in self)


class StoredTable(NamedTuple):
    id: int
    label: str
    permanent_label: str
    members: list[int]
    """The members are indices into the tournament's entries."""


class Timing(NamedTuple):
    seconds_per_move: float
    slowest: float
    draws: bool
    uses_clock: bool


Censor = Callable[[int, Fault], Fault]
"""A Censor takes an entry's index and a fault of that entry, and returns what may be shown."""


class StoredTournament:
    """A StoredTournament reads the games that a store has for one setting."""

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
        """Yield the tables that meet an SQL condition, except those with a bot that is no entry.

        Such a bot may have entered since this object was made.
        """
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
        """Yield the complete deals that count, in schedule order and in chunks."""
        players = self.tournament.players
        source = "NULL FROM games"
        if self.tournament.luck:
            shares = f"coalesce(shares, zeroblob({4 * players}))"
            source = f"{shares} FROM games LEFT JOIN luck USING (table_id, number)"
        tables: list[StoredTable] = []
        sizes: list[int] = []
        rows: list[tuple[int, bytes, bytes, int, bytes]] = []
        for table in self.tables():
            numbers = self.tournament.numbers_at(table.label)
            for start in numbers[:: _CHUNK * players]:
                chunk = self._db.execute(
                    f"SELECT number, seed, outcome, capped, {source} "
                    "WHERE table_id = ? AND number >= ? AND number < ? ORDER BY number",
                    (table.id, start, min(start + _CHUNK * players, numbers.stop)),
                ).fetchall()
                rows += chunk
                tables.append(table)
                sizes.append(len(chunk))
                if len(rows) >= _CHUNK:
                    yield _arrays(players, tables, sizes, rows)
                    tables, sizes, rows = [], [], []
        if rows:
            yield _arrays(players, tables, sizes, rows)

    def is_finished(self) -> bool:
        """Return whether every game that the tournament wants is stored."""
        tournament = self.tournament
        if tournament.awaits_a_round or (tournament.grading and not tournament.grading.is_finished):
            return False
        counts = (self._select("count(*)", table).fetchone()[0] for table in self.tables())
        return bool(sum(counts) >= tournament.planned_games)

    def _select(self, columns: str, table: StoredTable) -> sqlite3.Cursor:
        """Return these columns of the games that count at a table."""
        numbers = self.tournament.numbers_at(table.label)
        query = f"SELECT {columns} FROM games WHERE table_id = ? AND number >= ? AND number < ?"
        return self._db.execute(query, (table.id, numbers.start, numbers.stop))

    def games(self) -> Iterator[StoredGame]:
        for table in self.tables():
            yield from self.games_at(table, self.tournament.numbers_at(table.label))

    def game_at(self, table: int, number: int) -> StoredGame | None:
        (stored,) = self._tables_where("id = ?", table)
        return next(self.games_at(stored, range(number, number + 1), whole=False), None)

    def games_with_faults(self) -> Iterator[tuple[int, int]]:
        """Yield the table's id and the game's number for each fault."""
        query = "SELECT table_id, number FROM tables CROSS JOIN faults ON id = table_id"
        return self._db.execute(f"{query} WHERE setting = ?", [self._setting])

    def distinct_games(self, table: int) -> Iterator[tuple[PackedOutcome, PackedChoices]]:
        """Yield the outcome and the moves of a table's games, and of equal games only one."""
        (stored,) = self._tables_where("id = ?", table)
        return self._select("DISTINCT outcome, choices", stored)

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
        """Yield a table's games within `numbers`. With `whole`, leave out incomplete deals."""
        players = self.tournament.players
        rows = self._db.execute(
            f"SELECT number, seed, outcome, choices, {ATTEMPT.format(games='games')}, {HAS_FAULTS} "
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
        tournament = self.tournament
        permanent = GameId(
            table.permanent_label, *divmod(record.number, tournament.players), attempt
        )
        members = [tournament.entries[member] for member in table.members]
        return StoredGame(tournament, table.label, members, record, str(permanent))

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
        """Return the game with this plain id, if there is one.

        The games of a withdrawn bot are found too, so that its author can see the fault.
        """
        players, whole = self.tournament.players, self.tournament.has_open_field
        deal = range(id.deal * players, (id.deal + 1) * players)
        scheduled = "label = ? AND +setting = ? AND position IS NOT NULL"
        for table in self._tables_where(scheduled, id.label, self._setting):
            for game in self.games_at(table, deal, whole):
                if game.id == str(id):
                    return game
        return None

    def causes(self) -> list[Cause]:
        """Return the causes of the faults in games that count, and of those behind a withdrawal.

        They are in schedule order.
        """
        players, entries = self.tournament.players, self.tournament.entries
        causes: dict[tuple[int, object], FaultsAlike] = {}
        until_withdrawal = [entry.faults for entry in entries]
        # CROSS JOIN makes SQLite walk the tables in order, so nothing has to be sorted.
        rows = self._db.execute(
            "SELECT label, permanent, bots, number, step, seat, bot, "
            f"{ATTEMPT.format(games='faults')}, "
            "(SELECT count(*) FROM games WHERE games.table_id = id AND games.number "
            "BETWEEN faults.number / :p * :p AND faults.number / :p * :p + :p - 1), "
            f"{FAULT_COLUMNS} "
            "FROM tables CROSS JOIN faults ON id = table_id "
            "WHERE setting = :setting AND position IS NOT NULL "
            "ORDER BY position, id, number",
            {"p": players, "setting": self._setting},
        )
        for label, permanent, bots, number, step, seat, bot, attempt, rotations, *columns in rows:
            if number not in self.tournament.numbers_at(label):
                continue
            entry, fault = self._entry[str(bot)], Fault(*columns)
            if until_withdrawal[entry]:
                until_withdrawal[entry] -= fault.is_fatal
            elif rotations < players or not self._unrated.isdisjoint(self._members(bots)):
                continue
            key: tuple[int, object] = entry, fault.cause
            if key not in causes and len(causes) > _MOST_CAUSES:
                key = entry, fault.kind
            if key not in causes:
                deal, rotation = divmod(number, players)
                game = GameId(label, deal, rotation)
                permanent_id = str(GameId(permanent, deal, rotation, attempt))
                first = Cause(entries[entry].name, fault, 1, game, permanent_id, step, seat)
                causes[key] = FaultsAlike(first)
            causes[key].add(fault)
        return [alike.cause(partial(self._censor, entry)) for (entry, _), alike in causes.items()]

    def timings(self) -> dict[int, Timing]:
        """Return how long each bot takes over a move, by its index among the entries."""
        rows = self._db.execute(
            "SELECT bot, seconds / moves, slowest, draws, uses_clock FROM timings "
            "WHERE setting = ? AND moves",
            [self._setting],
        )
        return {self._entry[str(bot)]: Timing(*t) for bot, *t in rows if str(bot) in self._entry}

    def libraries(self) -> dict[int, list[str]]:
        """Return the libraries that each bot has imported, by its index among the entries."""
        query = "SELECT bot, library FROM libraries WHERE setting = ? ORDER BY library"
        found: dict[int, list[str]] = {}
        for bot, library in self._db.execute(query, [self._setting]):
            if str(bot) in self._entry:
                found.setdefault(self._entry[str(bot)], []).append(library)
        return dict(sorted(found.items()))


def _arrays(
    players: int,
    tables: list[StoredTable],
    sizes: list[int],
    rows: list[tuple[int, bytes, bytes, int, bytes]],
) -> DealArrays:
    """Return the complete deals among rows of games. `sizes` counts the rows of each table."""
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
    bots = np.array([stored.members for stored in tables])[table[starts]]
    ids = np.array([stored.id for stored in tables])[table[starts]]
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
