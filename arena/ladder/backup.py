"""`arena backup` copies a run, with its uploads and finals, into a folder that is a run itself."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from arena.errors import InputError, MachineError
from arena.ladder import finals
from arena.store import STORE_FILE, UPLOADS_FILE, database
from arena.store.lock import BusyError, only_writer
from arena.store.reader import store_in
from arena.system import atomic, folders

MARK = "backup.txt"
_MARK_TEXT = (
    "This folder was written by `arena backup`, which may replace the stores in it again.\n"
    "It holds the seed, names, code and links, so keep it private.\n"
)
_ELSEWHERE = "Nothing was changed. Give a new or empty folder."


def _lasting_rows(path: Path) -> tuple[set[tuple[object, ...]], int]:
    """Return the rows that a store never changes or deletes, and the number of its games.

    An earlier copy of the same store has no other rows, and no more games.
    """
    with database.opened(path, "read") as db:
        if path.name == UPLOADS_FILE:
            return set(db.execute("SELECT id, digest, received FROM uploads")), 0
        settings = db.execute("SELECT id, tournament, game, players, rules, seed FROM settings")
        bots = db.execute("SELECT id, name, fingerprint FROM bots")
        (games,) = db.execute(
            "SELECT (SELECT count(*) FROM games) + (SELECT count(*) FROM replaced_games)"
        ).fetchone()
        return {*settings, *bots}, games


def _stores_in(folder: Path) -> list[Path]:
    """Return the stores' relative paths. The uploads come last, so their copy is the newest."""
    stores = [Path(final.name, STORE_FILE) for final in finals.with_a_store(folder).values()]
    stores += Path(STORE_FILE), Path(UPLOADS_FILE)
    return [store for store in stores if (folder / store).is_file()]


def _would_be_lost(old: Path, new: Path) -> bool:
    """Return whether the store `old` has something that `new` lacks."""
    if not new.is_file():
        return True
    (new_rows, new_games), (old_rows, old_games) = _lasting_rows(new), _lasting_rows(old)
    return not old_rows <= new_rows or old_games > new_games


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
    mark, text = folder / MARK, _MARK_TEXT.encode()
    return mark.is_file() and mark.stat().st_size == len(text) and mark.read_bytes() == text


@contextlib.contextmanager
def _claimed(destination: Path) -> Iterator[None]:
    """Mark the folder as a backup and make it private. If its first backup fails, clear it."""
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
def _writing_to(destination: Path) -> Iterator[None]:
    """Explain, in terms of the backup and not of the run, why the block could not write."""
    try:
        yield
    except BusyError:
        raise BusyError(
            f"{destination}: is being played, served or backed up into. Nothing was changed. "
            "Wait for that to end, or give another folder."
        ) from None
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise MachineError(
            f"{destination}: the backup could not be written: {cause}. "
            "Any earlier backup there is still whole."
        ) from None


def _replace_stores(run: Path, destination: Path, stores: list[Path]) -> None:
    with contextlib.ExitStack() as exits:
        for final in {store.parent for store in stores} - {Path()}:
            (destination / final).mkdir(0o700, exist_ok=True)
            exits.enter_context(only_writer(destination / final))
        for store in stores:
            draft = exits.enter_context(atomic.replacing(destination / store))
            with database.opened(run / store, "read") as db, _writing_to(destination):
                database.copy_to(db, draft)
        for store in stores:
            database.remove_side_files(destination / store)


def back_up(run: Path, destination: Path) -> list[Path]:
    """Copy the run's stores into the folder, and return their paths relative to it.

    An earlier backup of the same run is replaced only once every new copy is whole. Raise
    InputError for any other folder that is not empty, and MachineError if it cannot be written.
    """
    run = run if (run / UPLOADS_FILE).is_file() else store_in(run).parent
    _check_destination(run, destination)
    stores = _stores_in(run)
    with _writing_to(destination), _claimed(destination), only_writer(destination):
        for store in _stores_in(destination):
            if _would_be_lost(destination / store, run / store):
                raise InputError(
                    f"{destination / store}: holds games or uploads that {run} lacks, so it is "
                    f"the backup of another run, or has been played on. {_ELSEWHERE}"
                )
        _replace_stores(run, destination, stores)
    return stores
