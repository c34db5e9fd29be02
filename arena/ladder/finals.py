"""A ladder's finals. Each is a run of its own in the ladder's folder: final, final-2 and so on."""

import os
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
    found = _NAME.fullmatch(name)
    return int(found[1] or 1) if found else None


def numbers_with_a_store(ladder: Path) -> list[int]:
    """Return the numbers of the finals' folders that hold a store, in ascending order."""
    numbers = filter(None, map(number_in, os.listdir(ladder)))
    return sorted(
        number for number in numbers if (folder_of(ladder, number) / STORE_FILE).is_file()
    )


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
