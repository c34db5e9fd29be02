"""The process that plans and plays a ladder, or its final, and alone writes that run."""

import contextlib
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from arena.config.file import ConfigFile
from arena.entries.catalog import Catalog
from arena.entries.found import FoundBot
from arena.execution.dispatcher import Dispatcher
from arena.ladder import final_plan, finals
from arena.ladder.playing import LadderGames
from arena.ladder.uploaded import UploadedBots, in_roster_order
from arena.report import html
from arena.session import Session
from arena.standings.tally import Tallies
from arena.store import STORE_FILE, database
from arena.store.past import past_of
from arena.store.reader import reading
from arena.store.uploads import Uploads, needing_room
from arena.store.writer import writing
from arena.submissions import files
from arena.system.stamps import stamps_of
from arena.text import printable
from arena.tournament.plan import Plan, make_plan
from arena.tournament.runner import logged

CHECKS_FIRST_SECONDS = 10
"""For so long after an upload, only first meetings and slow bots play while it is checked."""
NICENESS = 5
"""Games come after checks and pages."""
REPLAN_SECONDS, LOOK_SECONDS = 0.5, 3.0
"""At least so many seconds pass between two plans, and between two looks at `plugins`."""


class CoordinatorOptions(NamedTuple):
    """CoordinatorOptions say which run a coordinator plays, and on which workers."""

    ladder: Path
    workers: int | None
    cluster: str | None
    final: int = 0
    """The number of the final to play, or 0 for the ladder itself."""

    @property
    def folder(self) -> Path:
        return finals.folder_of(self.ladder, self.final) if self.final else self.ladder


class Step(NamedTuple):
    news: list[str]
    """What the organiser has not been told yet."""
    is_complete: bool


def _copies_of(bots: Iterable[FoundBot]) -> list[Path | None]:
    return [path for bot in bots for path in (bot.source.path, bot.version and bot.version.path)]


def _stamps(paths: list[Path]) -> list[object]:
    found: list[object] = []
    todo = list(paths)
    for path in todo:
        with contextlib.suppress(OSError):
            if path.is_file():
                found += stamps_of([path])
            elif not (
                files.is_run(path) or files.is_environment(path) or path.name in files.CACHES
            ):
                is_loop = path.is_symlink() and path.parent not in paths
                todo += [] if is_loop else files.children(path)
    return found


class Coordinator:
    def __init__(self, file: ConfigFile, options: CoordinatorOptions) -> None:
        self._file = file.with_changes(seed=None) if options.final else file
        self._options, self._exits = options, contextlib.ExitStack()
        self._field: str | None = None
        self._stamps: list[object] = []
        self._next_plan = self._next_look = 0.0
        self._is_settled = False
        self._said: set[str] = set()
        self._warnings: list[str] = []
        self._plan: Plan | None = None
        self._copies_in_use: list[Path | None] = []
        self._copies_kept: set[Path | None] | None = None
        """The copies that the last removal spared, or None if a removal is due."""

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        path = self._options.folder / STORE_FILE
        with database.explained(path), needing_room(path):
            yield

    def open(self) -> None:
        with self._explained():
            self._open()

    def _open(self) -> None:
        options, enter = self._options, self._exits.enter_context
        if hasattr(os, "nice"):
            os.nice(max(0, NICENESS - os.nice(0)))
        self._session = session = enter(
            Session(
                self._file,
                out=options.folder,
                workers=options.workers,
                cluster=options.cluster,
                hide=[options.ladder.resolve()],
            )
        )
        self._uploaded = UploadedBots(Uploads(options.ladder), session.workspace)
        self._store = enter(writing(options.folder))
        output = enter(logged(options.folder, session.log))
        quick = slow = enter(contextlib.closing(Dispatcher(session.executor(), session.log)))
        if not options.cluster:
            spare = session.executor(max(2, quick.capacity // 2))
            slow = enter(contextlib.closing(Dispatcher(spare, session.log)))
        self._games = LadderGames(self._store, session.log, output, quick, slow)
        self._warnings += session.warnings
        self._follow_the_field()

    def _plugins_have_changed(self) -> bool:
        started = time.monotonic()
        if started < self._next_look:
            return False
        before = self._stamps
        self._stamps = _stamps([*self._file.present_plugins(), *self._file.command_folders()])
        self._next_look = started + max(LOOK_SECONDS, 20 * (time.monotonic() - started))
        return self._stamps != before

    def _follow_the_field(self) -> None:
        """Plan again if the field has changed. A final's field never does."""
        started, session = time.monotonic(), self._session
        if started < self._next_plan or (self._plan and self._plan.is_sealed):
            return
        field = self._uploaded.uploads.note("field")
        unchanged_since = None if self._plugins_have_changed() else session.catalog
        if unchanged_since and field == self._field:
            return
        self._plan = plan = self._make_plan(unchanged_since)
        self._games.enter(plan, self._uploaded.seconds_a_game)
        self._note_copies_in_use(plan)
        self._field, self._is_settled = field, False
        self._warnings += [*plan.warnings, *(f"Failed to load: {b.problem}" for b in plan.failed)]
        self._next_plan = time.monotonic() + max(REPLAN_SECONDS, time.monotonic() - started)

    def _make_plan(self, unchanged_since: Catalog | None) -> Plan:
        file, session = self._file, self._session
        with contextlib.closing(self._store.past()) as past:
            if self._options.final and past.has_open_field:
                catalog = session.new_catalog(past, retries_failures=True)
                return final_plan.plan_of(file, session.folder, catalog, session.workspace, past)
            if self._options.final:  # so that everybody keeps their number, and their neutral name
                with past_of(self._options.ladder) as ladder:
                    past.entrants = ladder.entrants
            roster = [member.person for member in in_roster_order(self._uploaded.uploads.members())]
            catalog = session.new_catalog(past, unchanged_since=unchanged_since)
            plan = make_plan(file, session.folder, catalog, past, (), self._uploaded, roster)
        return plan._replace(is_sealed=bool(self._options.final))

    def _note_copies_in_use(self, plan: Plan) -> None:
        """Note the unpacked copies that this plan plays from, or that the next one may read."""
        handed_in = self._session.catalog.handed_in
        self._copies_in_use = [
            *_copies_of([*handed_in, *self._uploaded.bots]),
            *(bot.submission.root for bot in handed_in if bot.submission),
            *(bot.source.path for one in plan.tournaments for bot in one.bots),
        ]
        self._copies_kept = None

    def _remove_unused_copies(self) -> None:
        """Remove the copies that no longer play, each once its last batch is back."""
        needed = {*self._copies_in_use, *self._games.copies_in_flight}
        if needed != self._copies_kept:
            self._session.workspace.keep_only(filter(None, needed))
            self._copies_kept = needed

    def play(self, seconds: float) -> Step:
        """Play for about so many seconds."""
        end = time.monotonic() + seconds
        with self._explained():
            self._follow_the_field()
            unchecked = [] if self._options.final else self._uploaded.uploads.unchecked()
            fills_in = all(time.time() - one.received > CHECKS_FIRST_SECONDS for one in unchecked)
            while time.monotonic() < end and self._games.step(fills_in):
                pass
            self._remove_unused_copies()
            if not self._is_settled and self._games.is_complete:
                self._settle()
        time.sleep(max(0, end - time.monotonic()))
        news = [line for line in dict.fromkeys(self._warnings) if line not in self._said]
        self._said.update(news)
        self._warnings = []
        return Step(list(map(printable, news)), self._is_settled)

    def _settle(self) -> None:
        self._games.add_missing_luck()
        if self._plan and self._plan.is_sealed:
            with reading(self._options.folder) as run:
                report = html.write_report(Tallies(run))
            if not self._plan.is_finished:
                self._warnings.append(f"The final is over: {report}")
        self._is_settled = True

    def close(self) -> None:
        self._exits.close()
