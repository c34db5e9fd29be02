"""Keeping a coordinator at work, through its failures and through changes to the config."""

import contextlib
import threading
import time
from functools import partial
from typing import NamedTuple

from arena.config.file import ConfigFile
from arena.config.schema import Config
from arena.errors import ArenaError
from arena.ladder.coordinator import Coordinator, CoordinatorOptions, Step
from arena.ladder.disk_space import check_disk_space
from arena.ladder.state import LadderState
from arena.ladder.troubles import tell_organiser
from arena.store.lock import BusyError
from arena.system.child import GRACE_SECONDS, Child
from arena.system.children import Children

STEP_SECONDS, RETRY_SECONDS = 0.3, 5


class _Task(NamedTuple):
    """What a coordinator was started for. Any change needs a new coordinator."""

    config: Config
    options: CoordinatorOptions


def _open_coordinator(file: ConfigFile, options: CoordinatorOptions) -> Coordinator:
    """Return an open coordinator. That of a server that was killed may have to leave first."""
    deadline = time.monotonic() + GRACE_SECONDS + 1
    while True:
        coordinator = Coordinator(file, options)
        try:
            coordinator.open()
            return coordinator
        except BaseException as error:
            with contextlib.suppress(ArenaError, OSError):
                coordinator.close()
            if not isinstance(error, BusyError) or time.monotonic() > deadline:
                raise
        time.sleep(0.2)


class LadderLoop:
    """A LadderLoop has the ladder's games played, step by step, until the server closes."""

    subject = "games"

    def __init__(self, state: LadderState, options: CoordinatorOptions) -> None:
        self._state, self._options = state, options
        self._coordinators = Children[Coordinator]()
        self._closing = state.closing

    def _wanted(self) -> _Task:
        return _Task(self._state.file.with_changes(deadline=None).config, self._options)

    def _coordinator(self, task: _Task) -> contextlib.AbstractContextManager[Child[Coordinator]]:
        def start() -> Child[Coordinator]:
            check_disk_space(self._state.folder)
            return Child(partial(_open_coordinator, self._state.file, task.options))

        return self._coordinators.lend(start, task)

    def open(self) -> None:
        """Start a coordinator. Once this returns, its run exists."""
        with self._coordinator(self._wanted()):
            pass

    def start(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def _play(self, task: _Task) -> Step:
        with self._coordinator(task) as coordinator:
            step = coordinator.call(Coordinator.play, STEP_SECONDS)
        for line in step.news:
            tell_organiser(line)
        return step

    def _step(self) -> None:
        self._play(self._wanted())

    def _work(self) -> None:
        while not self._closing.is_set():
            with self._state.troubles.noting(self.subject):
                self._step()
                continue
            self._closing.wait(RETRY_SECONDS)

    def close(self) -> None:
        self._coordinators.close()


class FinalLoop(LadderLoop):
    """A FinalLoop has the latest final played, and stops its coordinator once that is finished."""

    subject = "final"
    _done: _Task | None = None
    _is_under_way = False

    def _wanted(self) -> _Task:
        return super()._wanted()._replace(options=self._options._replace(final=self._state.final))

    def _is_due(self, task: _Task) -> bool:
        """Return whether a final is to begin. It waits for the verdicts on all uploads."""
        return (
            bool(task.options.final) and self._done != task and not self._state.uploads.unchecked()
        )

    def _step(self) -> None:
        task = self._wanted()
        self._is_under_way = self._is_under_way or self._is_due(task)
        if not self._is_under_way:
            time.sleep(STEP_SECONDS)
        elif self._play(task).is_complete:
            self._coordinators.close()
            self._is_under_way = False
            self._done, self._state.finished_final = task, task.options.final
