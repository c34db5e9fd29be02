"""A run from its plan to a full store."""

import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path

from arena.errors import InputError
from arena.execution import batcher
from arena.execution.executor import Executor, Inline
from arena.execution.pool import Pool
from arena.players.output import BotLog, log
from arena.store.records import Run
from arena.store.writer import writing
from arena.system import this_system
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
def _logging_to(path: Path) -> Iterator[logging.Handler]:
    handler = _LogFile(path, encoding="utf-8", errors="backslashreplace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    level, log.propagate = log.level, False
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield handler
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        with contextlib.suppress(OSError):
            handler.close()


def _cluster(plan: Plan, address: str) -> Executor:
    try:
        from arena.execution.dask.cluster import Cluster
    except ModuleNotFoundError as error:
        raise InputError(
            f"--scheduler needs the dask extra ({error.name} is missing). "
            'In a clone of Arena, run: pip install ".[dask]"'
        ) from None
    sources = {spec.source for event in plan.events for spec in event.bots}
    return Cluster(address, sources, plan.sandbox.on, plan.needs_sandbox)


def _local(plan: Plan, workers: int, handler: logging.Handler) -> Executor:
    live = any(e.source.kind == "class" for event in plan.events for e in event.bots)
    if (
        live and not this_system().can_fork
    ):  # only a fork can inherit a class that was made on the spot
        return Inline(plan.sandbox)
    return Pool(workers, plan.sandbox, handler)


def run(
    plan: Plan,
    workers: int | None = None,
    scheduler: str | None = None,
    retry_faults: bool = False,
    watcher: Watcher | None = None,
) -> None:
    """Play what the run's folder still lacks."""
    watcher = watcher or Watcher()
    with contextlib.ExitStack() as stack:
        cluster = _cluster(plan, scheduler) if scheduler else None
        if cluster:
            stack.callback(cluster.close, abandon=True)
        store = stack.enter_context(writing(plan.folder))
        handler = stack.enter_context(_logging_to(plan.folder / "arena.log"))
        with store.transaction():
            seed = store.drawn_seed() if plan.seed is None else plan.seed
            tournaments = [event.tournament for event in plan.events]
            described = Run(plan.name, str(seed), __version__, plan.config, tournaments)
            round_robins = [
                RoundRobin(event, seed, store, lambda: store.describe(described))
                for event in plan.events
            ]
            for round_robin in round_robins:
                round_robin.resume(retry_faults)
            store.describe(described)

        to_play = sum(round_robin.to_play for round_robin in round_robins)
        log.info("Arena %s: %d games to play.", __version__, to_play)
        for bot in plan.failed:
            BotLog(bot.name).note(f"failed to load: {bot.problem}", bot.detail)
        watcher.begin(to_play, sum(event.games for event in plan.events))

        def tick() -> None:
            played = sum(round_robin.played for round_robin in round_robins)
            watcher.update(played, max(played, round(sum(c.expected for c in round_robins))))

        size = max(1, min(workers or this_system().cores(), to_play))
        batcher.play(round_robins, cluster or _local(plan, size, handler), tick)
        log.info("Played %d games.", sum(round_robin.played for round_robin in round_robins))
