"""This module starts and stops the background work of a served ladder: checks, games and finals."""

import contextlib
from collections.abc import Iterator
from functools import partial

from arena.ladder.checks import Checks
from arena.ladder.coordinator import CoordinatorOptions
from arena.ladder.disk_space import check_disk_space
from arena.ladder.loops import FinalLoop, LadderLoop
from arena.ladder.state import LadderState
from arena.ladder.temporary import temporary_folder_for_children
from arena.system import this_system


def _watch_files_and_disks(state: LadderState) -> None:
    if not state.closing.wait(1):
        state.follow_files()
        check_disk_space(state.folder)  # The organiser should hear of it before an upload fails.


@contextlib.contextmanager
def running(state: LadderState, workers: int | None, cluster: str | None = None) -> Iterator[None]:
    """Check the ladder's uploads and play its games during the block, in which its run exists."""
    options = CoordinatorOptions(state.folder, workers, cluster)
    with (
        temporary_folder_for_children(),
        contextlib.closing(LadderLoop(state, options)) as ladder,
        contextlib.closing(FinalLoop(state, options)) as final,
    ):
        ladder.open()
        state.follow_files()  # This writes links.csv, so it waits until the run is locked.
        with contextlib.closing(Checks(state, workers or this_system().cores())):
            try:
                state.troubles.repeat("room", partial(_watch_files_and_disks, state))
                state.troubles.repeat("games", ladder.play)
                state.troubles.repeat("final", final.play_if_due)
                yield
            finally:
                state.closing.set()
