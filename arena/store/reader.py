"""This module reads a run, without importing any bot."""

import contextlib
import copy
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from arena.errors import InputError, suggestion
from arena.plugins import game_files
from arena.store import STORE_FILE, database, ids, settings
from arena.store.content_digest import content_digest
from arena.store.games import StoredGame
from arena.store.outdated import AllGames
from arena.store.publicity import Publicity
from arena.store.records import GRADING_SUFFIX, Run, from_json
from arena.store.tournaments import StoredTournament
from arena.store.versions import Versions


def stored_run(db: sqlite3.Connection, path: Path) -> Run | None:
    """Return the description of the run, or None if the store has none yet."""
    text = database.read_meta(db, "run")
    try:
        return from_json(text, Run) if text else None
    except ValueError as error:
        raise database.damaged(path, error) from None


def store_in(folder: Path) -> Path:
    """Return the path of a run's store. Raise InputError if the folder has none."""
    path = folder if folder.name == STORE_FILE else folder / STORE_FILE
    if not path.is_file():
        raise InputError(
            f"{folder}: is not a run, because it holds no {STORE_FILE}. "
            "Give the folder that `arena run` wrote, such as results/NAME."
        )
    return path


def reader_of(db: sqlite3.Connection, path: Path) -> "Reader":
    run = stored_run(db, path)
    if run is None:
        raise InputError(
            f"{path.parent}: no games have been scheduled there yet. Play some with `arena run`."
        )
    for tournament in run.tournaments:
        if file := tournament.game_file:
            game_files.recall(tournament.game, file.path, file.digest)
    return Reader(db, run, path.parent)


@contextlib.contextmanager
def reading(folder: Path, at_leisure: bool = False) -> Iterator["Reader"]:
    """Yield a Reader of the run. With `at_leisure` it reads a copy, so no run has to wait."""
    path = store_in(folder)
    with database.opened(path, "copy" if at_leisure else "read") as db:
        yield reader_of(db, path)


class Reader:
    def __init__(self, db: sqlite3.Connection, run: Run, folder: Path) -> None:
        self._db, self.run, self.folder, self._unpublished = db, run, folder, self
        self._publish: Callable[[StoredGame], StoredGame] = lambda game: game
        self.versions = Versions(db)
        self.tournaments = [
            StoredTournament(db, tournament, settings.find(db, tournament, run.seed))
            for tournament in run.tournaments
        ]

    def published(self, reader: int | None = None) -> "Reader":
        """Return a Reader of what the public may see, or what the entrant `reader` may see."""
        publicity, shown = Publicity(self.run, reader), copy.copy(self)
        shown.run = publicity.run()
        shown.tournaments = [
            stored.shown_as(tournament, publicity.censor(stored.tournament))
            for stored, tournament in zip(self.tournaments, shown.run.tournaments)
        ]
        shown._publish = lambda game: publicity.game(game, shown.run)
        shown._unpublished = self
        return shown

    def missing_games(self) -> list[str]:
        """Return why the files of the run's games could not be loaded, if that is so."""
        names = dict.fromkeys(one.game for one in self.run.tournaments if one.game_file)
        return list(filter(None, map(game_files.why_missing, names)))

    def content_digest(self) -> str:
        return content_digest(self._db)

    def only(self, tournament: str | None) -> list[StoredTournament]:
        """Return the named tournament, or all for None. Raise InputError for an unknown name."""
        chosen = [s for s in self.tournaments if tournament in (None, s.tournament.name)]
        if tournament is not None and not chosen:
            if tournament in (t.name + GRADING_SUFFIX for t in self.run.tournaments if t.grading):
                raise InputError(
                    f'{self.folder}: "{tournament}" holds grading matches, which are not rated. '
                    "`arena export --all` prints their games."
                )
            hint = suggestion(tournament, (t.name for t in self.run.tournaments))
            raise InputError(f'{self.folder}: has no tournament named "{tournament}".{hint}')
        return chosen

    def with_outdated(self, stored: StoredTournament) -> AllGames:
        """Return all games that were played under the tournament's present rules, with any seed."""
        tournament = stored.tournament
        return AllGames(self._db, tournament, settings.with_any_seed(self._db, tournament))

    def _all_games(self, setting: int, permanent: str = "") -> AllGames:
        for tournament in self.run.tournaments:
            if settings.find(self._db, tournament, self.run.seed) == setting:
                return AllGames(self._db, tournament, [setting], permanent)
        return AllGames(self._db, settings.as_tournament(self._db, setting), [setting], permanent)

    def every_setting(self, tournament: str | None) -> Iterator[AllGames]:
        """Return every stored game of this tournament, or of all for None, setting by setting."""
        query = "SELECT id FROM settings WHERE tournament = coalesce(?, tournament) ORDER BY id"
        rows = self._db.execute(query, [tournament]).fetchall()
        if not rows:
            self.only(tournament)  # This raises InputError for an unknown name.
        return (self._all_games(setting) for (setting,) in rows)

    def game(self, text: str) -> StoredGame:
        """Return the game with this plain or permanent id. Raise InputError if there is none.

        A published run has no games of grading matches, since all entrants get the same dice.
        """
        game = self._unpublished._game(text)
        if self._unpublished is not self and game.tournament.name.endswith(GRADING_SUFFIX):
            raise self._no_game(text)
        return self._publish(game)

    def has_whole_deal(self, game: StoredGame) -> bool:
        """Return whether every rotation of the game's deal is stored."""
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
            if id and (game := stored.game(id)):
                return game
        raise self._no_game(text)

    def _no_game(self, text: str) -> InputError:
        return InputError(
            f'{self.folder}: has no game "{text}". `arena export --no-steps --all` lists the ids.'
        )
