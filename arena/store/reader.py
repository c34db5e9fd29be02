"""Reading a run. No bot is imported."""

import contextlib
import copy
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from arena.errors import InputError, suggestion
from arena.store import STORE_FILE, database, ids, settings
from arena.store.games import StoredGame
from arena.store.outdated import AllGames
from arena.store.publicity import Publicity
from arena.store.records import Run, from_json
from arena.store.snapshots import Snapshots
from arena.store.tournaments import StoredTournament
from arena.store.versions import Versions


def stored_run(db: sqlite3.Connection, path: Path) -> Run | None:
    row = db.execute("SELECT value FROM meta WHERE key = 'run'").fetchone()
    try:
        return from_json(row[0], Run) if row else None
    except ValueError as error:
        raise database.damaged(path, error) from None


def store_in(folder: Path) -> Path:
    path = folder if folder.name == STORE_FILE else folder / STORE_FILE
    if not path.is_file():
        raise InputError(
            f"{folder}: is not a run: it holds no {STORE_FILE}. "
            "Give the folder that `arena run` wrote, such as results/NAME."
        )
    return path


def reader_of(db: sqlite3.Connection, path: Path) -> "Reader":
    run = stored_run(db, path)
    if run is None:
        raise InputError(f"{path.parent}: no games have been scheduled there yet.")
    return Reader(db, run, path.parent)


@contextlib.contextmanager
def reading(folder: Path, at_leisure: bool = False) -> Iterator["Reader"]:
    """Yield a Reader of the run. With `at_leisure` it reads a copy, so no run has to wait."""
    path = store_in(folder)
    with database.opened(path, "copy" if at_leisure else "read") as db:
        yield reader_of(db, path)


class Reader:
    def __init__(self, db: sqlite3.Connection, run: Run, folder: Path) -> None:
        self._db, self.run, self.folder, self._whole = db, run, folder, self
        self._publish: Callable[[StoredGame], StoredGame] = lambda game: game
        self.snapshots, self.versions = Snapshots(db), Versions(db)
        self.tournaments = [
            StoredTournament(db, tournament, settings.find(db, tournament, run.seed))
            for tournament in run.tournaments
        ]

    def published(self, reader: int | None = None) -> "Reader":
        """As anyone may see it or, with their own in full, as the entrant `reader` may."""
        publicity, shown = Publicity(self.run, reader), copy.copy(self)
        shown.run = publicity.run()
        shown.tournaments = [
            stored.shown_as(tournament, publicity.censor(stored.tournament))
            for stored, tournament in zip(self.tournaments, shown.run.tournaments)
        ]
        shown._publish = lambda game: publicity.game(game, shown.run)
        shown._whole = self
        return shown

    def only(self, tournament: str | None) -> list[StoredTournament]:
        """The tournament of this name or, for None, all."""
        found = [s for s in self.tournaments if tournament in (None, s.tournament.name)]
        if tournament is not None and not found:
            hint = suggestion(tournament, (t.name for t in self.run.tournaments))
            raise InputError(f'{self.folder}: has no tournament named "{tournament}".{hint}')
        return found

    def with_outdated(self, stored: StoredTournament) -> AllGames:
        """All games under the tournament's present rules, with any seed."""
        tournament = stored.tournament
        return AllGames(self._db, tournament, settings.with_any_seed(self._db, tournament))

    def _all_games(self, setting: int, permanent: str = "") -> AllGames:
        for tournament in self.run.tournaments:
            if settings.find(self._db, tournament, self.run.seed) == setting:
                return AllGames(self._db, tournament, [setting], permanent)
        return AllGames(self._db, settings.as_tournament(self._db, setting), [setting], permanent)

    def every_setting(self, tournament: str | None) -> Iterator[AllGames]:
        """Between them, these have every stored game of this tournament or, for None, of all."""
        query = "SELECT id FROM settings WHERE tournament = coalesce(?, tournament) ORDER BY id"
        found = self._db.execute(query, [tournament]).fetchall()
        if not found:
            self.only(tournament)
        return (self._all_games(setting) for (setting,) in found)

    def game(self, text: str) -> StoredGame:
        """By either of its ids."""
        return self._publish(self._whole._game(text))

    def has_whole_deal(self, game: StoredGame) -> bool:
        players, label = game.tournament.players, game.permanent_id.partition("-")[0]
        first = game.record.number // players * players
        (stored,) = self._db.execute(
            "SELECT count(*) FROM tables JOIN games ON id = table_id "
            "WHERE permanent = ? AND number >= ? AND number < ?",
            (label, first, first + players),
        ).fetchone()
        return bool(stored == players)

    def _game(self, text: str) -> StoredGame:
        id, places = ids.parse(text), self.tournaments
        if id and id.is_permanent:
            rows = self._db.execute("SELECT setting FROM tables WHERE permanent = ?", [id.label])
            places = [self._all_games(setting, id.label) for (setting,) in rows.fetchall()]
        for stored in places:
            if id and (found := stored.game(id)):
                return found
        raise InputError(
            f'{self.folder}: has no game "{text}". `arena export --no-steps --all` lists the ids.'
        )
