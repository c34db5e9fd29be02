"""Keeping a coordinator at work, through its failures and through changes to the config."""

import threading
import time
from typing import NamedTuple

from arena.config.schema import Config
from arena.ladder.coordinator import Coordinator, Step, Terms
from arena.ladder.office import Office, tell_organiser
from arena.ladder.room import check_room
from arena.store.lock import BusyError
from arena.system.child import LAST_SECONDS, Child

STEP_SECONDS, RETRY_SECONDS = 0.3, 5


class _Task(NamedTuple):
    """What a coordinator was started for. Any change needs a new coordinator."""

    config: Config
    terms: Terms


class Supervisor:
    """Keeps the ladder's own games going."""

    subject = "games"

    def __init__(self, office: Office, terms: Terms) -> None:
        self._office, self._terms = office, terms
        self._child: Child | None = None
        self._task: _Task | None = None
        self._closing = office.closing

    def _wanted(self) -> _Task:
        return _Task(self._office.file.with_changes(deadline=None).config, self._terms)

    def open(self) -> None:
        """Start a coordinator. Once this returns, its run exists."""
        self._end()
        check_room(self._office.folder)
        task, file = self._wanted(), self._office.file
        self._child = child = Child()
        self._task = task
        patience = time.monotonic() + LAST_SECONDS + 1
        while True:  # the coordinator of a server that was killed may still be leaving
            child.make(Coordinator, file, task.terms)
            try:
                child.call("open")
                return
            except BusyError:
                if time.monotonic() > patience:
                    raise
            child.call("close")
            time.sleep(0.2)

    def start(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def _play(self) -> Step:
        if not self._child or self._task != self._wanted():
            self.open()
        assert self._child
        step: Step = self._child.call("play", STEP_SECONDS)
        for line in step.news:
            tell_organiser(line)
        return step

    def _step(self) -> None:
        self._play()

    def _work(self) -> None:
        while not self._closing.is_set():
            with self._office.noting_trouble(self.subject):
                self._step()
                continue
            self._end()
            self._closing.wait(RETRY_SECONDS)

    def _end(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def close(self) -> None:
        self._end()


class FinalSupervisor(Supervisor):
    """Plays the latest final, and lets go of it once it is finished."""

    subject = "final"
    _done: _Task | None = None

    def _wanted(self) -> _Task:
        return super()._wanted()._replace(terms=self._terms._replace(final=self._office.final))

    def _is_due(self) -> bool:
        """Return whether there is work. A final waits for the verdicts on all that came in time."""
        office = self._office
        if self._child:
            return True
        return (
            bool(office.final) and self._done != self._wanted() and not office.uploads.unchecked()
        )

    def _step(self) -> None:
        if not self._is_due():
            time.sleep(STEP_SECONDS)
        elif self._play().is_complete and self._task:
            self._end()
            self._done, self._office.finished_final = self._task, self._task.terms.final
