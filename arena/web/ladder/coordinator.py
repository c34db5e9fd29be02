"""The process that plans and plays a ladder, or its final, and alone writes that run."""

import contextlib
import os
import time
from pathlib import Path
from typing import NamedTuple

from arena.config.file import ConfigFile
from arena.entries.uploaded import roster_of
from arena.execution.dispatcher import Dispatcher
from arena.report import html
from arena.standings.tally import Tallies
from arena.store.past import past_of
from arena.store.reader import reading
from arena.store.writer import writing
from arena.submissions import files
from arena.tournament.ladder import Ladder
from arena.tournament.plan import make_plan
from arena.tournament.runner import logged
from arena.tournament.session import Session

CHECKS_FIRST_SECONDS = 10
"""For so long after an upload, the filling in waits for its verdict."""
NICENESS = 5
"""Games come after checks and pages."""
REPLAN_SECONDS, LOOK_SECONDS = 2.0, 3.0
"""At least so long between two plans, and between two looks at the files under `plugins`."""


class Terms(NamedTuple):
    ladder: Path
    workers: int | None
    cluster: str | None
    is_final: bool = False

    @property
    def folder(self) -> Path:
        return self.ladder / "final" if self.is_final else self.ladder


def _stamps(paths: list[Path]) -> list[object]:
    found: list[object] = []
    todo = list(paths)
    for path in todo:
        with contextlib.suppress(OSError):
            if path.is_file():
                found.append((path, (own := path.stat()).st_mtime_ns, own.st_size))
            elif not (
                files.is_run(path) or files.is_environment(path) or path.name in files.CACHES
            ):
                is_loop = path.is_symlink() and path.parent not in paths
                todo += [] if is_loop else files.children(path)
    return found


class Coordinator:
    def __init__(self, file: ConfigFile, terms: Terms) -> None:
        self._file = file.with_changes(seed=None) if terms.is_final else file
        self._terms, self._exits = terms, contextlib.ExitStack()
        self._field: str | None = None
        self._stamps: list[object] = []
        self._next_plan = self._next_look = 0.0
        self._is_settled = False
        self._said: set[str] = set()
        self._warnings: list[str] = []

    def open(self) -> None:
        terms, enter = self._terms, self._exits.enter_context
        if hasattr(os, "nice"):
            os.nice(max(0, NICENESS - os.nice(0)))
        self._session = session = enter(
            Session(
                self._file,
                out=terms.folder,
                workers=terms.workers,
                cluster=terms.cluster,
                hide=[terms.ladder.resolve()],
            )
        )
        session.catalog.inspected = {}
        self._uploaded = session.uploaded_to(terms.ladder)
        self._store = enter(writing(terms.folder))
        output = enter(logged(terms.folder, session.log))
        quick = slow = enter(contextlib.closing(Dispatcher(session.executor(), session.log)))
        if not terms.cluster:
            spare = session.executor(max(2, quick.capacity // 2))
            slow = enter(contextlib.closing(Dispatcher(spare, session.log)))
        self._ladder = Ladder(self._store, session.log, output, quick, slow)
        self._warnings += session.warnings
        self._follow_the_field()

    def _plugins_have_changed(self) -> bool:
        started = time.monotonic()
        if started < self._next_look or self._terms.is_final:
            return False
        before = self._stamps
        self._stamps = _stamps([*self._file.present_plugins(), *self._file.command_folders()])
        self._next_look = started + max(LOOK_SECONDS, 20 * (time.monotonic() - started))
        return self._stamps != before

    def _follow_the_field(self) -> None:
        started, session, uploads = time.monotonic(), self._session, self._uploaded.uploads
        if started < self._next_plan:
            return
        field = uploads.note("field")
        if self._plugins_have_changed():
            session.catalog.forget_archives()
        elif field == self._field:
            return
        roster = roster_of(uploads.members())
        with contextlib.closing(self._store.past()) as past:
            if self._terms.is_final and not past.entrants:  # so that everybody keeps their number
                with past_of(self._terms.ladder) as ladder:
                    past.entrants = ladder.entrants
            plan = make_plan(
                self._file, session.folder, session.catalog, past, (), self._uploaded, roster
            )
        self._ladder.enter(plan, self._uploaded.seconds_a_game)
        inspector = session.catalog.inspector
        inspector.builds, inspector.imports.outcomes = {}, {}  # the store has them now
        self._field, self._is_settled = field, False
        self._warnings += [*plan.warnings, *(f"Failed to load: {b.problem}" for b in plan.failed)]
        self._next_plan = time.monotonic() + max(REPLAN_SECONDS, time.monotonic() - started)

    def play(self, seconds: float) -> list[str]:
        """For about so long. Return what is new to tell the organiser."""
        end = time.monotonic() + seconds
        self._follow_the_field()
        unchecked = [] if self._terms.is_final else self._uploaded.uploads.unchecked()
        fills_in = all(time.time() - one.received > CHECKS_FIRST_SECONDS for one in unchecked)
        while time.monotonic() < end and self._ladder.step(fills_in):
            pass
        if not self._is_settled and self._ladder.is_complete:
            self._settle()
        time.sleep(max(0, end - time.monotonic()))
        news = [line for line in dict.fromkeys(self._warnings) if line not in self._said]
        self._said.update(news)
        self._warnings = []
        return news

    def _settle(self) -> None:
        self._ladder.add_missing_luck()
        self._is_settled = True
        if self._terms.is_final:
            with reading(self._terms.folder) as run:
                self._warnings.append(f"The final is over: {html.write_report(Tallies(run))}")

    def close(self) -> None:
        self._exits.close()
