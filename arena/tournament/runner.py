"""This module plays a plan, round by round, until the run's store has all its games."""

import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path

from arena.errors import InputError
from arena.execution.dispatcher import Dispatcher
from arena.execution.logs import private_logger
from arena.execution.scheduler import Scheduler
from arena.players.output import BotLog
from arena.store.origins import origins
from arena.store.records import Run
from arena.store.writer import Writer, rehearsing, writing
from arena.submissions.files import is_run
from arena.system import private_files
from arena.text import printable
from arena.tournament.grading_rounds import GradingRounds
from arena.tournament.knockout import KnockoutRounds, League
from arena.tournament.plan import Plan, TournamentPlan
from arena.tournament.playoff import PlayoffRounds
from arena.tournament.round_robin import NewRoundRobin, RoundRobin
from arena.tournament.round_robin_rounds import RoundRobinRounds
from arena.tournament.rounds import GameCounts, Rounds
from arena.tournament.storing import StoredTables
from arena.version import __version__


class Watcher:
    """A Watcher is told how a run goes. This base class shows nothing."""

    def begin(self, to_play: int, total: int) -> None: ...

    def update(self, played: int, expected: int) -> None: ...

    def status(self, text: str) -> None: ...


class _LogFile(logging.FileHandler):
    def __init__(self, path: Path) -> None:
        private_files.ensure(path)
        super().__init__(path, encoding="utf-8", errors="backslashreplace")
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))

    def handleError(self, record: logging.LogRecord) -> None:
        """Ignore a failed write. On a full disk, the store's error is the one to show."""


class Output(logging.Handler):
    """Output gathers what entrants' bots print, for their feedback."""

    def __init__(self) -> None:
        super().__init__()
        self._versions: dict[tuple[str, str], tuple[int, str]] = {}
        self._lines: dict[tuple[int, str], list[str]] = {}

    def follow(self, plan: Plan) -> None:
        self._versions |= {
            (bot.name, bot.source.fingerprint): (entry.entrant, entry.version)
            for planned in plan.tournaments
            for bot, entry in zip(planned.bots, planned.tournament.entries)
            if entry.entrant is not None
        }

    def emit(self, record: logging.LogRecord) -> None:
        printed = vars(record).get("printed")
        if printed and (version := self._versions.get((printed.bot, printed.fingerprint))):
            self._lines.setdefault(version, []).append(f"{printed.text}\n")

    def store_in(self, store: Writer) -> None:
        lines, self._lines = self._lines, {}
        for version, printed in lines.items():
            store.versions.add_output(*version, "".join(printed))


@contextlib.contextmanager
def logged(folder: Path, log: logging.Logger) -> Iterator[Output]:
    """Write the log to the run's folder for the length of the block, and gather bots' output."""
    file, output = _LogFile(folder / "arena.log"), Output()
    log.addHandler(file)
    log.addHandler(output)
    try:
        yield output
    finally:
        log.removeHandler(output)
        log.removeHandler(file)
        with contextlib.suppress(OSError):
            file.close()


class RunInProgress:
    """A RunInProgress holds the rounds of each part of a plan.

    Making one counts the games that the store lacks, and writes the plan's description to it.
    """

    def __init__(
        self,
        plan: Plan,
        store: Writer,
        log: logging.Logger,
        retry_faults: bool,
        new_round_robin: NewRoundRobin = RoundRobin,
    ) -> None:
        self._plan, self._store = plan, store
        self._seed = seed = store.drawn_seed() if plan.seed is None else plan.seed

        def begin(planned: TournamentPlan) -> RoundRobin:
            return new_round_robin(planned, seed, store, log, self.describe)

        self._tables = [
            RoundRobinRounds(planned, begin, plan.is_finished) for planned in plan.round_robins
        ]
        self.parts: list[Rounds] = [*self._tables]
        """These are the round robins, and then the playoffs, knockouts and grading matches."""
        if plan.is_finished:
            store.change_rating([planned.tournament for planned in plan.tournaments])
            return
        self.parts += self._finales()
        self.parts += (
            GradingRounds(planned, grading, seed, store)
            for planned in plan.tournaments
            if (grading := planned.tournament.grading) and grading.results
        )
        if plan.is_sealed:
            self._seal()
        for part in self.parts:
            part.resume("all" if retry_faults else "none" if plan.is_sealed else "changed")
        if plan.upload_numbers:
            store.versions.number_as_uploads(plan.upload_numbers)
        self.advance()

    def _finales(self) -> Iterator[Rounds]:
        """Yield the playoffs and the knockouts, each after the rounds that it waits for."""
        leagues: dict[str | None, League] = {}
        for rounds in self._tables:
            leagues[rounds.name] = rounds
            if rounds.tournament.playoff:
                leagues[rounds.name] = playoff = PlayoffRounds(rounds)
                yield playoff
        for planned in self._plan.tournaments:
            if knockout := planned.tournament.knockout:
                tables = StoredTables(planned, self._seed, self._store)
                yield KnockoutRounds(tables, knockout, leagues.get(knockout.league))

    def _seal(self) -> None:
        """Store what the run begins with. Raise InputError if a game's package has other rules."""
        plan = self._plan
        self._store.seal({planned.tournament.name: planned.seal for planned in plan.tournaments})
        for planned, current in zip(plan.round_robins, self.round_robins):
            began = planned.tournament
            if began.probe and began.revision != current.tournament.revision:
                raise InputError(
                    f"{plan.folder}: this final cannot go on, because the rules of "
                    f"{current.tournament.game} have changed since it began. Install the earlier "
                    "package again, or play a new final."
                )

    @property
    def round_robins(self) -> list[RoundRobin]:
        """These are the present rounds of the tournaments."""
        return [rounds.current for rounds in self._tables]

    @property
    def schedulers(self) -> list[Scheduler]:
        return [scheduler for part in self.parts for scheduler in part.schedulers]

    @property
    def matches(self) -> list[Scheduler]:
        """These are the schedulers of the parts that are no round robins."""
        return [match for part in self.parts[len(self._tables) :] for match in part.schedulers]

    @property
    def must_advance(self) -> bool:
        return any(part.must_advance for part in self.parts)

    def advance(self) -> None:
        """Take each part to its first round that lacks games, or to its end."""
        for part in self.parts:
            while part.must_advance:
                part.advance()
        self.describe()

    @property
    def counts(self) -> GameCounts:
        return GameCounts._make(map(sum, zip(*(part.counts for part in self.parts))))

    def describe(self) -> None:
        tournaments = {one.tournament.name: one.tournament for one in self._plan.tournaments}
        for part in self.parts:
            part.describe_in(tournaments)
        plan, described = self._plan, tuple(tournaments.values())
        run = Run(plan.name, str(self._seed), __version__, plan.config, described, plan.entrants)
        self._store.describe(run)


def to_play(plan: Plan, retry_faults: bool) -> dict[str, int]:
    """Return how many games a run would play at most in each of its parts. Nothing is written."""
    most = {name: n for part in plan.tournaments for name, n in part.most_games_by_name.items()}
    if plan.is_finished:
        return dict.fromkeys(most, 0)
    if not is_run(plan.folder):
        return most
    with rehearsing(plan.folder) as store, store.transaction():
        parts = RunInProgress(plan, store, private_logger(), retry_faults).parts
    return {part.name: part.counts.to_play + part.counts.in_later_rounds for part in parts}


def keep_files(plan: Plan, store: Writer) -> None:
    for planned in plan.tournaments:
        for version in planned.versions.values():
            store.snapshots.keep(version.fingerprint, version.files, version.path)
    store.snapshots.keep_imports(plan.imports)
    for fingerprint, built in plan.builds.items():
        store.snapshots.keep_build(fingerprint, built.files, built.path)


def run(
    plan: Plan, dispatcher: Dispatcher, log: logging.Logger, retry_faults: bool, watcher: Watcher
) -> None:
    """Play what the run's folder still lacks."""
    with writing(plan.folder) as store, logged(plan.folder, log) as output:
        output.follow(plan)
        if store.past().entrants not in (plan.past_entrants, plan.entrants):
            raise InputError(f"{plan.folder}: another run has just played there. Try again.")
        with store.transaction():
            keep_files(plan, store)
            progress = RunInProgress(plan, store, log, retry_faults)

        def tick() -> None:
            output.store_in(store)
            counts = progress.counts
            watcher.update(counts.played, max(counts.played, round(counts.expected)))

        at_first = progress.counts
        log.info("Arena %s: %d games to play.", __version__, at_first.to_play)
        for bot in plan.failed:
            detail = bot.fault.traceback if bot.fault else ""
            BotLog(log, bot.name).note(f"failed to load: {bot.problem}", detail)
        tournaments = [current.tournament for current in progress.round_robins]
        entries = (entry for played in tournaments for entry in played.entries)
        for origin in dict.fromkeys(origins(entries, plan.entrants)):
            log.info("%s", printable(origin))
        watcher.begin(at_first.to_play, at_first.planned)
        while schedulers := progress.schedulers:
            dispatcher.play(schedulers, tick)
            with store.transaction():
                progress.advance()
        round_robins = progress.round_robins
        missing = [current.missing_luck() for current in round_robins if current.tournament.luck]
        if missing:
            words = "Working out the luck of stored games: {:,}"
            dispatcher.play(
                missing, lambda: watcher.status(words.format(sum(luck.done for luck in missing)))
            )
        log.info("Played %d games.", progress.counts.played)
