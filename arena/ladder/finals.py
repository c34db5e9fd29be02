"""Each final of a ladder is a separate run in the ladder's folder: final, final-2 and so on."""

import re
from pathlib import Path

from arena.store import STORE_FILE
from arena.store.past import past_of
from arena.store.reader import reading
from arena.store.uploads import is_ladder

_NAME = re.compile(r"final(?:-([2-9]|[1-9]\d{1,5}))?", re.ASCII)


def folder_of(ladder: Path, number: int) -> Path:
    return ladder / ("final" if number == 1 else f"final-{number}")


def number_in(name: str) -> int | None:
    """Return the number of the final whose folder has this name, or None for any other name."""
    match = _NAME.fullmatch(name)
    return int(match[1] or 1) if match else None


def with_a_store(ladder: Path) -> dict[int, Path]:
    """Return the finals' folders that hold a store, by their numbers in ascending order."""
    folders = (store.parent for store in ladder.glob(f"final*/{STORE_FILE}"))
    return dict(sorted((number, path) for path in folders if (number := number_in(path.name))))


def is_reserved(folder: Path) -> bool:
    """Return whether the folder is one that a ladder keeps for its finals."""
    folder = folder.resolve()
    return number_in(folder.name) is not None and is_ladder(folder.parent)


def is_final(folder: Path) -> bool:
    """Return whether the folder holds a final that has begun.

    A final plays a ladder's bots but has no uploads beside it, so a copy is recognised anywhere.
    """
    if is_ladder(folder):
        return False
    with past_of(folder) as past:
        return past.has_open_field


def is_finished(folder: Path) -> bool:
    """Return whether the folder holds a final that has all its games."""
    if not is_final(folder):
        return False
    with reading(folder) as run:
        return all(stored.is_finished() for stored in run.tournaments)
