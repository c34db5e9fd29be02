"""A coordinator is the process that plans and plays a ladder or a final, and writes its run."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.config.file import ConfigFile
from arena.entries.catalog import Catalog
from arena.execution.dispatcher import Dispatcher
from arena.ladder import final_plan, finals
from arena.ladder.checks_first import urgent_checks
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
from arena.system.stamps import Stamp, stamps_of
from arena.text import printable
from arena.tournament.plan import Plan
from arena.tournament.planning import make_plan
from arena.tournament.runner import logged

CHECKS_LINGER_SECONDS = 3
"""A core is left free for this long after a check, since uploads tend to come in bursts."""
NICENESS = 5
"""The system gives games less processor time than checks and pages."""
REPLAN_SECONDS, LOOK_SECONDS = 0.5, 3.0
"""These are the shortest pauses between two plans, and between two looks at `plugins`."""


class CoordinatorOptions(NamedTuple):
    """CoordinatorOptions say which run a coordinator plays, and on which workers."""

    ladder: Path
    workers: int | None
    cluster: str | None
    final: int = 0
    """This is the number of the final to play, or 0 for the ladder itself."""

    @property
    def folder(self) -> Path:
        return finals.folder_of(self.ladder, self.final) if self.final else self.ladder


class CoordinatorStatus(NamedTuple):
    """A CoordinatorStatus has the latest warnings, and says whether the run has all its games."""

    warnings: list[str]
    is_complete: bool


def _stamps_below(roots: list[Path]) -> list[Stamp]:
    """Return the stamps of all files that may belong to the submissions at these paths."""
    stamps, pending = [], list(roots)
    for path in pending:
        with contextlib.suppress(OSError):
            may_loop = path.is_symlink() and path.parent not in roots
            if path.is_file():
                stamps += stamps_of([path])
            elif not (
                may_loop
                or files.is_run(path)
                or files.is_environment(path)
                or path.name in files.CACHES
            ):
                pending += files.children(path)
    return stamps


class Coordinator:
    """A Coordinator holds a run's lock. Making one raises BusyError if the run is locked."""

    _plan: Plan

    def __init__(self, file: ConfigFile, options: CoordinatorOptions) -> None:
        self._file = file.with_changes(seed=None) if options.final else file
        self._options = options
        self._stamps: list[Stamp] = []
        self._next_look = self._checks_linger_until = 0.0
        if hasattr(os, "nice"):
            os.nice(max(0, NICENESS - os.nice(0)))
        with contextlib.ExitStack() as exits, self._explaining_errors():
            self._open(exits)
            self._plugins_have_changed()  # This takes the stamps that later looks compare with.
            self._enter_new_plan(None)
            self._exits = exits.pop_all()

    @contextlib.contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        path = self._options.folder / STORE_FILE
        with database.explained(path), needing_room(path):
            yield

    def _open(self, exits: contextlib.ExitStack) -> None:
        options, enter = self._options, exits.enter_context
        self._session = session = Session(
            self._file,
            out=options.folder,
            workers=options.workers,
            cluster=options.cluster,
            hide=[options.ladder.resolve()],
        )
        enter(session)
        self._uploaded = UploadedBots(Uploads(options.ladder), session.workspace)
        self._store = enter(writing(options.folder))
        output = enter(logged(options.folder, session.log))
        quick = slow = enter(contextlib.closing(Dispatcher(session.executor(), session.log)))
        if not options.cluster:
            spare = session.executor(max(2, quick.capacity // 2))
            slow = enter(contextlib.closing(Dispatcher(spare, session.log)))
        self._games = LadderGames(self._store, session.log, output, quick, slow)
        self._warnings = list(session.warnings)

    def _plugins_have_changed(self) -> bool:
        started = time.monotonic()
        if started < self._next_look:
            return False
        before = self._stamps
        paths = [*self._file.present_plugins(), *self._file.command_folders()]
        self._stamps = _stamps_below([*paths, *self._file.override_paths()])
        self._next_look = started + max(LOOK_SECONDS, 20 * (time.monotonic() - started))
        return self._stamps != before

    def follow_the_field(self) -> None:
        """Plan again if the field has changed."""
        if self._plugins_have_changed():
            self._enter_new_plan(None)
        elif self._uploaded.uploads.note("field") != self._field:
            self._enter_new_plan(self._session.catalog)

    def _enter_new_plan(self, unchanged_since: Catalog | None) -> None:
        started, self._field = time.monotonic(), self._uploaded.uploads.note("field")
        self._plan = plan = self._make_plan(unchanged_since)
        self._games.enter(plan, self._uploaded.seconds_a_game)
        self._is_complete = False
        self._copies_kept: set[Path | None] = set()
        self._warnings += [*plan.warnings, *(b.failure for b in plan.failed)]
        self._next_plan = time.monotonic() + max(REPLAN_SECONDS, time.monotonic() - started)

    def _make_plan(self, unchanged_since: Catalog | None) -> Plan:
        file, session = self._file, self._session
        with contextlib.closing(self._store.past()) as past:
            if self._options.final and past.has_open_field:
                catalog = session.new_catalog(past, retries_failures=True)
                return final_plan.plan_of(file, session.folder, catalog, session.workspace, past)
            if self._options.final:  # Everybody keeps their number, and so their neutral name.
                with past_of(self._options.ladder) as ladder:
                    past.entrants = ladder.entrants
            members = in_roster_order(self._uploaded.uploads.members())
            roster = [person for member in members for person in member.people]
            catalog = session.new_catalog(past, unchanged_since=unchanged_since)
            is_final = bool(self._options.final)
            return make_plan(
                file, session.folder, catalog, past, (), self._uploaded, roster, is_final
            )

    def _remove_unused_copies(self) -> None:
        """Remove the unpacked copies that no plan and no batch in flight will read again."""
        handed_in = self._session.catalog.handed_in
        bots = [*handed_in, *self._uploaded.bots]
        needed = {
            *(bot.source.path for bot in bots),
            *(bot.version.path for bot in bots if bot.version),
            *(bot.submission.root for bot in handed_in if bot.submission),
            *(bot.source.path for planned in self._plan.tournaments for bot in planned.bots),
            *self._games.copies_in_flight,
        }
        if needed != self._copies_kept:
            self._session.workspace.keep_only(filter(None, needed))
            self._copies_kept = needed

    def play(self, seconds: float) -> CoordinatorStatus:
        """Play for about this many seconds."""
        end = time.monotonic() + seconds
        with self._explaining_errors():
            if not self._options.final and time.monotonic() >= self._next_plan:
                self.follow_the_field()
                self._remove_unused_copies()  # A worker drops its own copies with its next batch.
            if checks := urgent_checks(self._uploaded.uploads):
                self._checks_linger_until = end + CHECKS_LINGER_SECONDS
            free_cores = checks or int(end < self._checks_linger_until)
            while time.monotonic() < end and self._games.step(bool(checks), free_cores):
                pass
            self._remove_unused_copies()
            if not self._is_complete and self._games.is_complete:
                self._complete()
        time.sleep(max(0, end - time.monotonic()))
        warnings, self._warnings = self._warnings, []
        return CoordinatorStatus(list(map(printable, warnings)), self._is_complete)

    def _complete(self) -> None:
        self._games.add_missing_luck()
        if self._options.final:
            with reading(self._options.folder) as run:
                report = html.write_report(Tallies(run))
            if not self._plan.is_finished:
                self._warnings.append(f"The final is over: {report}")
        self._is_complete = True

    def close(self) -> None:
        self._exits.close()
