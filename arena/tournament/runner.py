"""A run from its plan to a full store."""

import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path

from arena.execution.dispatcher import Dispatcher
from arena.players.output import BotLog
from arena.store.records import Run
from arena.store.writer import writing
from arena.tournament.plan import Plan
from arena.tournament.round_robin import RoundRobin
from arena.version import __version__


class Watcher:
    """Told how a run goes. This one says nothing."""

    def begin(self, to_play: int, total: int) -> None: ...

    def update(self, played: int, expected: int) -> None: ...


class _LogFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """On a full disk the store's message is the one to show."""


@contextlib.contextmanager
def _logging_to(log: logging.Logger, path: Path) -> Iterator[None]:
    handler = _LogFile(path, encoding="utf-8", errors="backslashreplace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        with contextlib.suppress(OSError):
            handler.close()


def run(
    plan: Plan, dispatcher: Dispatcher, log: logging.Logger, retry_faults: bool, watcher: Watcher
) -> None:
    """Play what the run's folder still lacks."""
    with writing(plan.folder) as store, _logging_to(log, plan.folder / "arena.log"):

        def describe() -> None:
            tournaments = tuple(one.tournament for one in round_robins)
            store.describe(Run(plan.name, str(seed), __version__, plan.config, tournaments))

        def tick() -> None:
            played = sum(one.played for one in round_robins)
            watcher.update(played, max(played, round(sum(one.expected for one in round_robins))))

        with store.transaction():
            seed = store.drawn_seed() if plan.seed is None else plan.seed
            round_robins = [RoundRobin(one, seed, store, log, describe) for one in plan.tournaments]
            for one in round_robins:
                one.resume(retry_faults)
            describe()

        to_play = sum(one.to_play for one in round_robins)
        log.info("Arena %s: %d games to play.", __version__, to_play)
        for bot in plan.failed:
            BotLog(log, bot.name).note(f"failed to load: {bot.problem}", bot.detail)
        watcher.begin(to_play, plan.games)
        dispatcher.play(round_robins, tick)
        log.info("Played %d games.", sum(one.played for one in round_robins))
