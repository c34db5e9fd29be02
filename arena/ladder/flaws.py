"""This module turns what went wrong with a bot into the flaws that a ladder's pages show."""

import contextlib
import re
from collections.abc import Sequence

from arena.authoring.finding import FaultShown
from arena.config.file import ConfigFile
from arena.entries.found import FoundBot
from arena.errors import InputError
from arena.store.verdicts import Flaw
from arena.text import read_text, shorten

_LINES_AROUND = 2
_LINE_TO_REPLACE = re.compile(r"Replace lines? (\d{1,9})")


def without_folder(text: str, config: ConfigFile) -> str:
    """Return a message that does not tell an entrant where the organiser's config lies."""
    return text.replace(str(config.path), config.path.name)


def _excerpt(bot: FoundBot, file: str, line: int) -> list[tuple[int, str]]:
    """Return the lines around a place. The bot names the file, so only its own are looked at."""
    version = bot.version
    for path in version.paths() if version and line else ():
        assert version
        name = path.relative_to(version.path.parent).as_posix()
        if name == file and path.suffix == ".py" and not path.is_symlink():
            with contextlib.suppress(InputError):
                lines = list(enumerate(read_text(path, megabytes=4).split("\n"), 1))
                near = lines[max(0, line - 1 - _LINES_AROUND) : line + _LINES_AROUND]
                return [(at, shorten(text, 400)) for at, text in near if text.strip() or at == line]
    return []


def _placed(bot: FoundBot, flaw: Flaw) -> Flaw:
    """Move the place from the front of a flaw's cause into an excerpt.

    An illegal move is blamed on its whole method, but the advice may know the very line.
    """
    flaw.cause = flaw.cause.removeprefix(f"{flaw.file}:{flaw.line}: ")
    if flaw.kind == "illegal" and len(lines := _LINE_TO_REPLACE.findall(flaw.advice)) == 1:
        flaw.line = int(lines[0])
    flaw.excerpt = _excerpt(bot, flaw.file, flaw.line)
    return flaw


def flaws_of(bot: FoundBot, problems: Sequence[str], faults: Sequence[FaultShown]) -> list[Flaw]:
    """Return a flaw for each fault of the bot, and for each other problem."""
    flaws = [
        Flaw(
            fault.summary,
            fault.kind,
            fault.count,
            fault.file,
            fault.line,
            advice=fault.advice,
            traceback=fault.traceback,
            position=fault.position,
            legal_moves=fault.legal_moves[:200],
            reproduce=fault.reproduce,
        )
        for fault in faults
    ]
    if fault := bot.fault:
        place, advice = (fault.file, fault.line), fault.advice
        flaws.append(Flaw(fault.message, "", 0, *place, advice=advice, traceback=fault.traceback))
    else:
        flaws += map(Flaw, problems)
    return [_placed(bot, flaw) for flaw in flaws]
