"""The server keeps one coordinator at work for the ladder, and another for its latest final."""

import contextlib
import time
from functools import partial

from arena.ladder.coordinator import Coordinator, CoordinatorOptions
from arena.ladder.disk_space import check_disk_space
from arena.ladder.state import LadderState
from arena.store.lock import BusyError
from arena.system.child import GRACE_SECONDS, Child
from arena.system.children import Children

STEP_SECONDS = 0.3


def _once_free(make: partial[Coordinator]) -> Coordinator:
    """Make a coordinator. If a killed server's coordinator still holds the run, wait for it."""
    deadline = time.monotonic() + GRACE_SECONDS + 1
    while time.monotonic() < deadline:
        with contextlib.suppress(BusyError):
            return make()
        time.sleep(0.2)
    return make()


class LadderLoop:
    """A LadderLoop has the ladder's games played, and replaces a failed or outdated coordinator."""

    def __init__(self, state: LadderState, options: CoordinatorOptions) -> None:
        self._state, self._options = state, options
        self._coordinators = Children[Coordinator]()

    def _purpose(self) -> object:
        """Return a value that changes whenever a new coordinator is needed."""
        return self._state.file.for_play().identity, self._options

    def _start_coordinator(self) -> Child[Coordinator]:
        check_disk_space(self._state.folder)
        file = self._state.file.for_play()
        return Child(partial(_once_free, partial(Coordinator, file, self._options)))

    def open(self) -> None:
        """Start a coordinator. Once this returns, its run exists."""
        with self._coordinators.lend(self._start_coordinator, self._purpose()):
            pass

    def play(self) -> bool:
        """Play for a moment, and return whether the run has all its games."""
        with self._coordinators.lend(self._start_coordinator, self._purpose()) as coordinator:
            status = coordinator.call(Coordinator.play, STEP_SECONDS)
        self._state.troubles.warn_once(status.warnings)
        return status.is_complete

    def close(self) -> None:
        self._coordinators.close()


class FinalLoop(LadderLoop):
    """A FinalLoop has the latest final played, as soon as every upload has its verdict."""

    _finished_purpose: object = None

    def play_if_due(self) -> None:
        """Play the final for a moment. A finished one is opened again if the config changes."""
        state, final = self._state, self._state.final
        self._options = self._options._replace(final=final)
        purpose = self._purpose()
        if not final or purpose == self._finished_purpose or state.uploads.unchecked():
            time.sleep(STEP_SECONDS)
        elif self.play():
            self.close()
            self._finished_purpose, state.finished_final = purpose, final
        else:
            self._finished_purpose = None
