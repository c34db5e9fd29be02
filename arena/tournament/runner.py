"""A run from its plan to a full store."""

import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from arena.errors import InputError
from arena.execution.dispatcher import Dispatcher
from arena.execution.logs import private_logger
from arena.players.output import BotLog
from arena.store.records import Run
from arena.store.writer import Writer, rehearsing, writing
from arena.submissions.files import is_run
from arena.tournament.plan import Plan
from arena.tournament.round_robin import RoundRobin
from arena.version import __version__


class Watcher:
    """Told how a run goes. This one says nothing."""

    def begin(self, to_play: int, total: int) -> None: ...

    def update(self, played: int, expected: int) -> None: ...


class _LogFile(logging.FileHandler):
    def __init__(self, path: Path) -> None:
        super().__init__(path, encoding="utf-8", errors="backslashreplace")
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))

    def handleError(self, record: logging.LogRecord) -> None:
        """On a full disk the store's message is the one to show."""


@contextlib.contextmanager
def _logging_to(log: logging.Logger, handler: logging.Handler) -> Iterator[None]:
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        with contextlib.suppress(OSError):
            handler.close()


class _Output(logging.Handler):
    """Gathers what entrants' bots print, for their feedback."""

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._versions = {
            (bot.name, bot.source.fingerprint): (entry.entrant, entry.version)
            for one in plan.tournaments
            for bot, entry in zip(one.bots, one.tournament.entries)
            if entry.entrant is not None
        }
        self._lines: dict[tuple[int, str], list[str]] = {}

    def emit(self, record: logging.LogRecord) -> None:
        printed = vars(record).get("printed")
        if printed and (version := self._versions.get((printed.bot, printed.fingerprint))):
            self._lines.setdefault(version, []).append(f"{printed.text}\n")

    def store_in(self, store: Writer) -> None:
        lines, self._lines = self._lines, {}
        for version, own in lines.items():
            store.versions.add_output(*version, "".join(own))


class _Run:
    """Making one takes stock of the store, and describes the plan in it."""

    def __init__(self, plan: Plan, store: Writer, log: logging.Logger, retry_faults: bool) -> None:
        self._plan, self._store = plan, store
        self._seed = store.drawn_seed() if plan.seed is None else plan.seed
        self.round_robins = [
            RoundRobin(one, self._seed, store, log, self.describe) for one in plan.tournaments
        ]
        for one in self.round_robins:
            one.resume(retry_faults)
        self.describe()

    def describe(self) -> None:
        plan, tournaments = self._plan, tuple(one.tournament for one in self.round_robins)
        run = Run(plan.name, str(self._seed), __version__, plan.config, tournaments)
        self._store.describe(replace(run, entrants=plan.entrants, adopted=plan.adopted))


def to_play(plan: Plan, retry_faults: bool) -> list[int]:
    """For each tournament, how many games a run would play. Nothing is written."""
    if not is_run(plan.folder):
        return [one.games for one in plan.tournaments]
    with rehearsing(plan.folder) as store, store.transaction():
        return [
            one.to_play for one in _Run(plan, store, private_logger(), retry_faults).round_robins
        ]


def _keep_files(plan: Plan, store: Writer) -> None:
    for one in plan.tournaments:
        for version in one.versions.values():
            store.snapshots.keep(version)
    for fingerprint, built in plan.builds.items():
        store.snapshots.keep_build(fingerprint, built)


def run(
    plan: Plan, dispatcher: Dispatcher, log: logging.Logger, retry_faults: bool, watcher: Watcher
) -> None:
    """Play what the run's folder still lacks."""
    output = _Output(plan)
    with (
        writing(plan.folder) as store,
        _logging_to(log, _LogFile(plan.folder / "arena.log")),
        _logging_to(log, output),
    ):
        if store.entrants() not in (plan.known, plan.entrants):
            raise InputError(f"{plan.folder}: another run has just played there. Try again.")
        with store.transaction():
            _keep_files(plan, store)
            round_robins = _Run(plan, store, log, retry_faults).round_robins

        def tick() -> None:
            output.store_in(store)
            played = sum(one.played for one in round_robins)
            watcher.update(played, max(played, round(sum(one.expected for one in round_robins))))

        games = sum(one.to_play for one in round_robins)
        log.info("Arena %s: %d games to play.", __version__, games)
        for bot in plan.failed:
            detail = bot.fault.traceback if bot.fault else ""
            BotLog(log, bot.name).note(f"failed to load: {bot.problem}", detail)
        watcher.begin(games, plan.games)
        dispatcher.play(round_robins, tick)
        log.info("Played %d games.", sum(one.played for one in round_robins))
