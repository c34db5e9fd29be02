"""`arena check` examines each bot of a file, a folder or a collection."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from arena.authoring.examination import Examination
from arena.entries.found import FoundBot
from arena.entries.naming import one_for_each_game
from arena.entries.targets import split_target
from arena.errors import InputError
from arena.plugins import game_files
from arena.session import Session
from arena.submissions.discovery import Submission, is_collection, notes_on_strays
from arena.system import this_system


def _reference(path: Path, submission: Submission, bot: FoundBot, is_one: bool) -> str:
    """Return the argument that names this bot on the command line."""
    origin = submission.origin
    text = str(path if origin == path.resolve() else Path(os.path.relpath(origin)))
    if submission.is_packed:
        return f"{text}:{submission.name}"
    # If it were named by itself, such a submission would have other files.
    if (submission.owner or submission.notes) and origin != path.resolve():
        return f"{path}:{submission.name}"
    return text if is_one else f"{text}:{bot.name}"


def examinations(
    session: Session, target: str, games: int, say: Callable[[Iterable[str]], object]
) -> Iterator[Examination]:
    """Yield an examination for each bot of a submission or a collection.

    A target of the form PATH:NAME picks one submission or one bot. Each submission is loaded only
    once those before it are done.
    """
    path, name = split_target(target) or (None, "")
    if path is None:
        raise InputError(f"{target}: there is no such file or folder.")
    config = ["--config", str(session.file.path)] if session.file.path.name else []
    for file in game_files.known() if not config else ():
        config += "--game", os.path.relpath(file.path)
    catalog = session.catalog
    session.read_roster()
    submissions, strays = catalog.discovery.under(path)
    if named := [s for s in submissions if s.name == name and len(submissions) > 1]:
        submissions, name = named, ""
    elif is_collection(path, submissions):
        catalog.sandbox_rule.admit_collection(path)
    say([*session.warnings, *notes_on_strays(strays)])
    is_empty = True
    for number, submission in enumerate(submissions, 1):
        if len(submissions) > 1:
            say([f"Checking {number} of {len(submissions)}: {submission.name}"])
        bots = catalog.inspect(submission)
        if session.file.config.entrants:
            bots = list(one_for_each_game(bots))
        for bot in bots:
            if name in ("", bot.name) or (
                name == submission.name and is_collection(path, [submission])
            ):
                words = ["arena", "check", _reference(path, submission, bot, len(bots) == 1)]
                is_empty = False
                yield Examination(bot, session, this_system().quote(words + config), games)
    if is_empty:
        raise InputError(f"{target}: there is no such bot or submission. Try `arena bots {path}`.")
