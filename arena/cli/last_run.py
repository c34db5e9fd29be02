"""This module lets `arena run` repeat its last answer when nothing has changed since.

Finding that out by planning would cost a class of bots a second or more. So a finished run leaves
a note of what it printed, with a digest of every file that could bear on the next run. The digest
covers more than planning reads. If in doubt, the run is planned as usual.
"""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from arena.config.file import ConfigFile
from arena.store import LAST_RUN_FILE, STORE_FILE, UPLOADS_FILE
from arena.submissions import watching
from arena.system import atomic, this_system
from arena.system.stamps import stamps_of

if TYPE_CHECKING:
    from arena.store.records import Run
    from arena.tournament.plan import Plan

_VARIABLES = ("ARENA_", "PYTHON", "PATH", "HOME", "TMPDIR")
_LEADS_OUTSIDE = re.compile(r"(^|[^\w.]|^-\w)[/\\]|\.\.|~")


class Answer(msgspec.Struct):
    """An Answer is what a run with nothing to play prints on stderr, and then on stdout."""

    remarks: list[str]
    standings: str


class _Note(msgspec.Struct):
    digest: str
    answer: Answer


def _named_paths(file: ConfigFile) -> Iterator[Path]:
    """Yield the paths that a config names. A file stands for its folder, which it may draw on."""
    yield from file.present(file.config.entrants)
    texts = [override.submission or "" for override in file.config.overrides.values()]
    overriding = {text[: end.start()] for text in texts for end in re.finditer(":|$", text)}
    for path in (*file.present_plugins(), *file.command_folders(), *file.present(*overriding)):
        yield path if path.is_dir() or path.suffix.lower() == ".zip" else path.parent


def _inputs_digest(file: ConfigFile, folder: Path, options: object) -> str | None:
    folder = folder.resolve()
    try:
        named = watching.trees_digest(_named_paths(file), [folder, *folder.parents])
        code = watching.code_digest()
    except watching.CannotWatchError:
        return None
    config = file.config, file.root, file.path, file.path.resolve()
    games = [(game.path, game.digest) for game in file.game_files]
    variables = sorted(item for item in os.environ.items() if item[0].startswith(_VARIABLES))
    machine = watching.libraries(), variables, this_system().sandbox_shortfall()
    return watching.digest_of([config, games, named, code, machine, folder, options])


def _is_settled(plan: "Plan", run: "Run") -> bool:
    """Return whether a second run on the same files would play nothing and say the same."""
    if run.has_open_field:  # A ladder or a final has inputs of its own.
        return False
    if plan.warnings and plan.past_entrants not in ((), plan.entrants):
        return False  # A warning may be about what has changed since the run before.
    if any(bot.source.entry.lower().endswith((".yaml", ".yml")) for bot in plan.failed):
        return False  # A build that has failed is tried again.
    for planned, played in zip(plan.tournaments, run.tournaments):
        if any(entry.reason and not entry.faults for entry in played.entries[: len(planned.bots)]):
            return False  # The bot's files changed during the run.
        words = (word for bot in (*planned.bots, *planned.opponents) for word in bot.source.command)
        if any(map(_LEADS_OUTSIDE.search, words)):
            return False
    return True


class LastRun:
    """A LastRun reads and writes a folder's note. `options` are those that bear on the answer.

    Make it before planning, so that a file which is edited during the run counts as changed.
    """

    def __init__(self, file: ConfigFile, folder: Path, options: object) -> None:
        self._folder, self._path = folder, folder / LAST_RUN_FILE
        self._inputs = _inputs_digest(file, folder, options)

    def _digest(self) -> str:
        names = (STORE_FILE, f"{STORE_FILE}-wal", UPLOADS_FILE, ".lock", "arena.log", "report.html")
        stamps = stamps_of(self._folder.resolve() / name for name in names)
        return watching.digest_of([self._inputs, stamps])

    def answer(self) -> Answer | None:
        """Return the last run's answer, or None if anything may have changed since."""
        try:
            note = msgspec.json.decode(self._path.read_bytes(), type=_Note)
        except (OSError, ValueError, msgspec.DecodeError):
            return None
        return note.answer if self._inputs and note.digest == self._digest() else None

    def store_stamps(self) -> object:
        """Return a value that changes when another command writes to the store."""
        return stamps_of(self._folder / name for name in (STORE_FILE, f"{STORE_FILE}-wal"))

    def keep(self, plan: "Plan", run: "Run", answer: Answer) -> None:
        """Leave a note for the next run, if that could rely on it. It holds real names."""
        with contextlib.suppress(OSError, UnicodeError):
            self._path.unlink(missing_ok=True)
            if self._inputs and _is_settled(plan, run):
                with atomic.replacing(self._path) as draft:
                    draft.write_bytes(msgspec.json.encode(_Note(self._digest(), answer)))
