"""Copying a run, with its uploads and its finals, into a folder that is a run itself."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError, MachineError
from arena.ladder import finals
from arena.store import database, uploads
from arena.store.reader import store_in
from arena.store.uploads import Uploads, is_ladder
from arena.store.writer import BusyError, only_writer
from arena.submissions.files import STORE_FILE
from arena.system import folders

MARK = "backup.txt"
_MARK_TEXT = (
    "This folder was written by `arena backup`, which may replace the stores in it again.\n"
    "It holds the seed, names, code and links, so keep it private.\n"
)
_DRAFTS = ".unfinished"
_ELSEWHERE = "Nothing was changed. Give a new or empty folder."


class _Games(NamedTuple):
    """What a store of games only ever gains. By that, an earlier copy of it can be recognised."""

    settings: set[tuple[object, ...]]
    bots: set[tuple[object, ...]]
    games: int

    @classmethod
    def of(cls, path: Path) -> "_Games":
        with database.explained(path), contextlib.closing(database.open_to_read(path)) as db:
            settings = db.execute("SELECT id, tournament, game, players, rules, seed FROM settings")
            bots = db.execute("SELECT id, name, fingerprint FROM bots")
            (games,) = db.execute(
                "SELECT (SELECT count(*) FROM games) + (SELECT count(*) FROM replaced_games)"
            ).fetchone()
            return cls(set(settings), set(bots), games)

    def includes(self, other: "_Games") -> bool:
        has_the_rows = self.settings >= other.settings and self.bots >= other.bots
        return has_the_rows and self.games >= other.games


def _stores_in(folder: Path) -> list[Path]:
    """Return the stores' relative paths. The uploads come last, so their copy is the newest."""
    runs = [*(finals.folder_of(Path(), n) for n in finals.numbers_with_a_store(folder)), Path()]
    stores = [*(run / STORE_FILE for run in runs), Path(uploads.FILE)]
    return [store for store in stores if (folder / store).is_file()]


def _would_be_lost(store: Path, old: Path, new: Path) -> bool:
    """Return whether the folder `old` has something in this store that `new` lacks."""
    if not (new / store).is_file():
        return True
    if store.name == STORE_FILE:
        return not _Games.of(new / store).includes(_Games.of(old / store))
    earlier, later = (
        {(one.id, one.digest, one.received) for one in Uploads(folder).every()}
        for folder in (old, new)
    )
    return not earlier <= later


def _check_destination(run: Path, destination: Path) -> None:
    if destination.resolve().is_relative_to(run.resolve()):
        raise InputError(f"{destination}: is the run itself, or lies in it. {_ELSEWHERE}")
    if run.resolve().is_relative_to(destination.resolve()):
        raise InputError(f"{destination}: holds the run itself. {_ELSEWHERE}")
    if os.path.lexists(destination) and not destination.is_dir():
        raise InputError(f"{destination}: is not a folder. {_ELSEWHERE}")
    if destination.is_dir() and any(destination.iterdir()) and not _is_backup(destination):
        raise InputError(
            f"{destination}: is not empty, and `arena backup` did not write it. {_ELSEWHERE}"
        )


def _is_backup(folder: Path) -> bool:
    mark = folder / MARK
    if not mark.is_file():
        return False
    with mark.open("rb") as content:
        return content.read(len(_MARK_TEXT) + 1) == _MARK_TEXT.encode()


@contextlib.contextmanager
def _claimed(destination: Path) -> Iterator[None]:
    """Make the folder a backup's, for its owner alone. If a first backup fails, undo that."""
    is_new, is_first = not destination.exists(), not _is_backup(destination)
    destination.mkdir(0o700, parents=True, exist_ok=True)
    try:
        destination.chmod(0o700)
        if is_first:
            (destination / MARK).touch(0o600)
            (destination / MARK).write_bytes(_MARK_TEXT.encode())
        yield
    except BaseException as error:
        if is_first and not isinstance(error, BusyError):
            (folders.remove_folder if is_new else folders.empty_folder)(destination)
        raise


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    folder.mkdir(0o700, exist_ok=True)
    with contextlib.ExitStack() as exits:
        try:
            exits.enter_context(only_writer(folder))
        except BusyError:
            raise BusyError(
                f"{folder}: is being played, served or backed up into. Nothing was changed. "
                "Wait for that to end, or give another folder."
            ) from None
        yield


def _copy(source: Path, draft: Path) -> None:
    """Copy a store as it is at one moment, into one whole file that only its owner can read."""
    draft.parent.mkdir(0o700, exist_ok=True)
    draft.touch(0o600)
    with contextlib.ExitStack() as exits:
        if source.name == STORE_FILE:
            with database.explained(source):
                db = exits.enter_context(contextlib.closing(database.open_to_read(source)))
        else:
            db = exits.enter_context(contextlib.closing(Uploads(source.parent).open_to_copy()))
        copy = exits.enter_context(contextlib.closing(database.connect(draft, "rw")))
        db.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")


def _put_in_place(draft: Path, target: Path) -> None:
    for ending in ("-wal", "-shm", "-journal"):  # SQLite would apply them to the new file
        Path(f"{target}{ending}").unlink(missing_ok=True)
    draft.replace(target)


def _replace_stores(run: Path, destination: Path, stores: list[Path]) -> None:
    drafts = destination / _DRAFTS
    folders.remove_folder(drafts)  # a backup that was killed leaves them
    drafts.mkdir(0o700)
    try:
        for store in stores:
            _copy(run / store, drafts / store)
        for store in _stores_in(destination):
            if _would_be_lost(store, destination, drafts):
                raise InputError(
                    f"{destination / store}: holds games or uploads that {run} lacks, so it is "
                    f"the backup of another run, or has been played on. {_ELSEWHERE}"
                )
        with contextlib.ExitStack() as locks:
            for final in {store.parent for store in stores} - {Path()}:
                locks.enter_context(_locked(destination / final))
            for store in reversed(stores):
                _put_in_place(drafts / store, destination / store)
    finally:
        folders.remove_folder(drafts)


def back_up(run: Path, destination: Path) -> list[Path]:
    """Copy the run's stores into the folder, and return their paths relative to it.

    An earlier backup of the same run is replaced only once every new copy is whole. Raise
    InputError for any other folder that is not empty, and MachineError if it cannot be written.
    """
    run = run if is_ladder(run) else store_in(run).parent
    _check_destination(run, destination)
    stores = _stores_in(run)
    try:
        with _claimed(destination), _locked(destination):
            _replace_stores(run, destination, stores)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise MachineError(
            f"{destination}: the backup could not be written: {cause}. "
            "Any earlier backup there is still whole."
        ) from None
    return stores
