"""This module finds signs that a bot without faults does not play as it does at home."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from arena.submissions import notebooks
from arena.submissions.entry_files import is_test
from arena.submissions.mentions import mentioned_in
from arena.submissions.mistakes.surroundings import HOME_PATH
from arena.submissions.outline import CODE, outline
from arena.submissions.sources import Source
from arena.text import shorten

_MOST_FILES_READ = 200
_ASKS_FOR_AGE = re.compile(r"\b(get[mc]time|st_[mc]time)\b")


def _about_code(path: Path) -> Iterator[str]:
    code = outline(path).text
    if path.suffix == ".py" and (line := notebooks.needed_guard(path, code)):
        yield (
            f"{path.name}:{line}: Arena does not run the code under this `__main__` guard, though "
            "it changes something that the bot reads. If it trains the bot, save the result to a "
            "file, have the bot load that file, and hand in both."
        )
    strings = mentioned_in(((path.name, code),)).strings
    homes = (text for text in strings if HOME_PATH.match(text) and re.search(r"[/\\]\w", text))
    if home := min(homes, default=None):
        yield (
            f"{path.name} has the path {shorten(home, 200)}, which exists only on your own "
            "computer. If the bot needs that file, hand it in and open it by its name alone."
        )
    if _ASKS_FOR_AGE.search(code):
        yield (
            f"{path.name} asks how old a file is, but files lose their dates when they are handed "
            "in. Open the file that you mean by its name."
        )


def _passed_over(source: Source, names: Sequence[str]) -> list[str]:
    """Return the submission's other files that hold a bot for the same game, and go unused."""
    assert source.path is not None
    entry = outline(source.path / source.entry)
    paths = (PurePosixPath(name) for name in names if name != source.entry)
    code = [path for path in paths if path.suffix in CODE and not is_test(path)]
    return [
        str(path)
        for path in code[:_MOST_FILES_READ]
        if path.stem not in entry.imports
        if (other := outline(source.path / path)).offers_bot and other.games & entry.games
    ]


def cautions(source: Source, names: Sequence[str]) -> Iterator[str]:
    """Yield a note for each sign in a Python submission, whose files have these `names`."""
    if source.kind != "python" or not (source.path and source.entry_file):
        return
    yield from _about_code(source.entry_file)
    if source.path.is_dir() and (others := _passed_over(source, names)):
        yield (
            f"The bot that plays is in {source.entry}, and not in "
            f"{shorten(', '.join(others), 300)}. If you meant another, hand in only that one."
        )
