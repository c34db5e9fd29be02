"""Keeping a coordinator at work, through its failures and through changes to the config."""

import threading
import time
from typing import NamedTuple

from arena.config.schema import Config
from arena.ladder.coordinator import Coordinator, CoordinatorOptions, Step
from arena.ladder.disk_space import check_disk_space
from arena.ladder.state import LadderState
from arena.ladder.troubles import tell_organiser
from arena.store.lock import BusyError
from arena.system.child import LAST_SECONDS, Child

STEP_SECONDS, RETRY_SECONDS = 0.3, 5


class _Task(NamedTuple):
    """What a coordinator was started for. Any change needs a new coordinator."""

    config: Config
    options: CoordinatorOptions


class Supervisor:
    """Keeps the ladder's own games going."""

    subject = "games"

    def __init__(self, state: LadderState, options: CoordinatorOptions) -> None:
        self._state, self._options = state, options
        self._child: Child | None = None
        self._task: _Task | None = None
        self._closing = state.closing

    def _wanted(self) -> _Task:
        return _Task(self._state.file.with_changes(deadline=None).config, self._options)

    def open(self) -> None:
        """Start a coordinator. Once this returns, its run exists."""
        self._end()
        check_disk_space(self._state.folder)
        task, file = self._wanted(), self._state.file
        self._child = child = Child()
        self._task = task
        patience = time.monotonic() + LAST_SECONDS + 1
        while True:  # the coordinator of a server that was killed may still be leaving
            child.make(Coordinator, file, task.options)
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
            with self._state.troubles.noting(self.subject):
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
        return super()._wanted()._replace(options=self._options._replace(final=self._state.final))

    def _is_due(self) -> bool:
        """Return whether there is work. A final waits for the verdicts on all that came in time."""
        state = self._state
        if self._child:
            return True
        return bool(state.final) and self._done != self._wanted() and not state.uploads.unchecked()

    def _step(self) -> None:
        if not self._is_due():
            time.sleep(STEP_SECONDS)
        elif self._play().is_complete and self._task:
            self._end()
            self._done, self._state.finished_final = self._task, self._task.options.final
