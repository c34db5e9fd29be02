"""This module plays a plan, round by round, until the run's store has all its games."""

import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from arena.errors import InputError
from arena.execution.dispatcher import Dispatcher
from arena.execution.logs import private_logger
from arena.players.output import BotLog
from arena.store.origins import origins
from arena.store.records import Run
from arena.store.writer import Writer, rehearsing, writing
from arena.submissions.files import is_run
from arena.system import private_files
from arena.text import printable
from arena.tournament import precision
from arena.tournament.plan import Plan, TournamentPlan
from arena.tournament.round_robin import Retry, RoundRobin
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
    """A RunInProgress holds the present round of each tournament of a plan, as a scheduler.

    Making one counts the games that the store lacks, and writes the plan's description to it.
    """

    def __init__(self, plan: Plan, store: Writer, log: logging.Logger, retry_faults: bool) -> None:
        self._plan, self._store, self._log = plan, store, log
        self._seed = store.drawn_seed() if plan.seed is None else plan.seed
        self._retry: Retry = "none" if plan.is_sealed else "changed"
        self.played_before = 0
        """This counts the games that were played in the rounds that are over."""
        self.round_robins: list[RoundRobin] = []
        for planned in plan.tournaments:
            whole = planned.tournament
            games = whole.games if plan.is_finished else precision.first_round(whole)
            self.round_robins.append(self._round(planned, games))
        if plan.is_finished:
            for current in self.round_robins:
                current.want_nothing()
            store.change_rating([planned.tournament for planned in plan.tournaments])
            return
        if plan.is_sealed:
            self._seal()
        for current in self.round_robins:
            current.resume("all" if retry_faults else self._retry)
        self.advance()

    def _seal(self) -> None:
        """Store what the run begins with. Raise InputError if a game's package has other rules."""
        plan = self._plan
        self._store.seal({planned.tournament.name: planned.seal for planned in plan.tournaments})
        for planned, current in zip(plan.tournaments, self.round_robins):
            began = planned.tournament
            if began.probe and began.revision != current.tournament.revision:
                raise InputError(
                    f"{plan.folder}: this final cannot go on, because the rules of "
                    f"{current.tournament.game} have changed since it began. Install the earlier "
                    "package again, or play a new final."
                )

    def _round(self, plan: TournamentPlan, games: int) -> RoundRobin:
        this_round = plan._replace(tournament=replace(plan.tournament, games=games))
        return RoundRobin(this_round, self._seed, self._store, self._log, self.describe)

    def _grow(self, at: int) -> None:
        """Begin the next round of a tournament with a precision, or note why it stops."""
        plan, last = self._plan.tournaments[at], self.round_robins[at]
        games = precision.next_round(last.stored(), plan.tournament.games)
        if games is None or games == last.tournament.games:
            last.tournament = replace(last.tournament, stop="games" if games else "precision")
        else:
            self.played_before += last.played
            self.round_robins[at] = self._round(plan, games)
            self.round_robins[at].resume(self._retry)

    def ended_rounds(self) -> list[int]:
        """Return the indices of the tournaments whose round is over, and that may have another."""
        return [
            at
            for at, current in enumerate(self.round_robins)
            if current.tournament.precision and not current.tournament.stop and current.is_complete
        ]

    def advance(self) -> None:
        """Take each tournament to its first round that lacks games, or to its end."""
        while ended := self.ended_rounds():
            self._grow(ended[0])
        self.describe()

    @property
    def played(self) -> int:
        return self.played_before + sum(current.played for current in self.round_robins)

    def describe(self) -> None:
        plan, tournaments = self._plan, tuple(current.tournament for current in self.round_robins)
        run = Run(plan.name, str(self._seed), __version__, plan.config, tournaments, plan.entrants)
        self._store.describe(run)


def to_play(plan: Plan, retry_faults: bool) -> list[int]:
    """Return how many games a run would play at most in each tournament. Nothing is written."""
    if plan.is_finished:
        return [0] * len(plan.tournaments)
    if not is_run(plan.folder):
        return [planned.games for planned in plan.tournaments]
    with rehearsing(plan.folder) as store, store.transaction():
        round_robins = RunInProgress(plan, store, private_logger(), retry_faults).round_robins
    return [
        current.to_play + (0 if so_far.stop else planned.games - so_far.games * so_far.tables)
        for planned, current in zip(plan.tournaments, round_robins)
        for so_far in [current.tournament]
    ]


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

        round_robins = progress.round_robins

        def tick() -> None:
            output.store_in(store)
            expected = progress.played_before + sum(current.expected for current in round_robins)
            watcher.update(progress.played, max(progress.played, round(expected)))

        games = sum(current.to_play for current in round_robins)
        log.info("Arena %s: %d games to play.", __version__, games)
        for bot in plan.failed:
            detail = bot.fault.traceback if bot.fault else ""
            BotLog(log, bot.name).note(f"failed to load: {bot.problem}", detail)
        tournaments = [current.tournament for current in round_robins]
        entries = (entry for played in tournaments for entry in played.entries)
        for origin in dict.fromkeys(origins(entries, plan.entrants)):
            log.info("%s", printable(origin))
        watcher.begin(games, sum(played.games * played.tables for played in tournaments))
        while unfinished := [current for current in round_robins if not current.finished]:
            dispatcher.play(unfinished, tick)
            with store.transaction():
                progress.advance()
        missing = [current.missing_luck() for current in round_robins if current.tournament.luck]
        if missing:
            words = "Working out the luck of stored games: {:,}"
            dispatcher.play(
                missing, lambda: watcher.status(words.format(sum(luck.done for luck in missing)))
            )
        log.info("Played %d games.", progress.played)
