"""This module reads every game that was ever stored, with every version that ever played."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from arena.store.games import StoredGame
from arena.store.ids import GameId
from arena.store.records import Entry, Record, Tournament, from_json
from arena.store.tournaments import StoredTable, StoredTournament


class AllGames(StoredTournament):
    """AllGames holds the games of some settings with the same rules, whether they count or not.

    Its entries are all the bots that have played in those settings. A bot that still plays has its
    present name. With a `permanent` label, it holds only the table that has that label.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        tournament: Tournament,
        settings: Sequence[int],
        permanent: str = "",
    ) -> None:
        self._settings = f"setting IN (SELECT value FROM json_each('{json.dumps(settings)}'))"
        entries: dict[tuple[str, str], Entry] = {}
        rows = db.execute(
            f"SELECT name, fingerprint, version, entry FROM entered WHERE {self._settings} "
            "ORDER BY rowid"
        ).fetchall()
        for name, fingerprint, _, entry in rows:
            entries[name, fingerprint] = from_json(entry, Entry)
        if permanent.isalnum():
            self._settings = f"permanent = '{permanent}' AND +{self._settings}"
        for entry in tournament.entries:  # The present entries go last.
            entries.pop(key := (entry.seed_name, entry.fingerprint or ""), None)
            entries[key] = entry
        present_names = {entry.seed_name: entry.name for entry in tournament.entries}
        renamed = [
            replace(entry, name=present_names.get(name, entry.name), earlier_name=name)
            for (name, _), entry in entries.items()
        ]
        (last,) = db.execute(
            "SELECT max((SELECT max(number) FROM games WHERE table_id = id)) FROM tables "
            f"WHERE {self._settings}"
        ).fetchone()
        whole = replace(tournament, entries=tuple(renamed), games=(last or 0) + 1, spans={})
        super().__init__(db, whole, settings[0])
        self.number = {key: at for at, key in enumerate(entries)}
        """This maps a bot's seed name and fingerprint to its index among the entries."""
        self.appearances = dict.fromkeys((row[2], self.number[row[:2]]) for row in rows if row[2])
        """Each key pairs the id of a version with the index of an entry that played with it."""

    def tables(self) -> Iterator[StoredTable]:
        """Yield the tables without a withdrawn bot, since that bot's games count for nobody."""
        return (t for t in self._every_table() if self._unrated.isdisjoint(t.members))

    def _every_table(self) -> Iterator[StoredTable]:
        return self._tables_where(
            f"{self._settings} ORDER BY position IS NULL, position, permanent"
        )

    def fault_counts(self) -> Counter[int]:
        """Return the number of each bot's faults, by its index among the entries."""
        rows = self._db.execute(
            "SELECT bot, count(*) FROM faults JOIN tables ON id = table_id "
            f"WHERE {self._settings} GROUP BY bot"
        )
        return Counter({self._entry[str(bot)]: faults for bot, faults in rows})

    def games(self) -> Iterator[StoredGame]:
        for table in self._every_table():
            yield from self._set_aside(table, range(1 << 62))
            yield from self.games_at(table, range(1 << 62), whole=False)

    def _set_aside(self, table: StoredTable, numbers: range) -> Iterator[StoredGame]:
        """Yield the table's games within `numbers` that were set aside to be played again."""
        for number, seed, outcome, choices, attempt in self._db.execute(
            "SELECT number, seed, outcome, choices, attempt FROM replaced_games "
            "WHERE table_id = ? AND number >= ? AND number < ? ORDER BY number, attempt",
            (table.id, numbers.start, numbers.stop),
        ):
            source = f"replaced_faults WHERE attempt = {int(attempt)} AND"
            faults = self._faults(source, table.id, number)
            yield self._game(table, Record(number, seed, outcome, choices, faults), attempt)

    def game(self, id: GameId) -> StoredGame | None:
        """Return the game with this permanent id, if there is one."""
        number = id.deal * self.tournament.players + id.rotation
        at = range(number, number + 1)
        for table in self._tables_where(f"permanent = ? AND {self._settings}", id.label):
            for game in (*self._set_aside(table, at), *self.games_at(table, at, whole=False)):
                if game.permanent_id == str(id):
                    return game
        return None
