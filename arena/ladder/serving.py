"""Putting a ladder together."""

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path

from arena.config.file import ConfigFile
from arena.ladder.checks import Checks
from arena.ladder.coordinator import CoordinatorOptions
from arena.ladder.disk_space import check_disk_space
from arena.ladder.state import LadderState
from arena.ladder.loops import FinalLoop, LadderLoop
from arena.ladder.temporary import temporary_folder_for_children
from arena.system import this_system
from arena.web.address import Address
from arena.web.ladder.final import FinalPages
from arena.web.ladder.routes import Routes
from arena.web.server import site_of
from arena.web.site import Site


def _follow(state: LadderState) -> None:
    while not state.closing.wait(1):
        state.follow_files()
        with state.troubles.noting("room"):  # an idle ladder would only refuse uploads
            check_disk_space(state.folder)


@contextlib.contextmanager
def ladder_of(
    file: ConfigFile,
    folder: Path,
    address: Address,
    private: bool = False,
    workers: int | None = None,
    cluster: str | None = None,
) -> Iterator[tuple[Site, LadderState]]:
    state = LadderState(file, folder, address.public, address.is_loopback)
    options = CoordinatorOptions(folder, workers, cluster)
    with contextlib.ExitStack() as exits:
        exits.enter_context(temporary_folder_for_children())
        ladder = exits.enter_context(contextlib.closing(LadderLoop(state, options)))
        final = exits.enter_context(contextlib.closing(FinalLoop(state, options)))
        ladder.open()
        state.follow_files()  # only now, when it is certain that no other server is here
        site = exits.enter_context(
            site_of(folder, address, private, has_entrants=True, is_trusted=state.trusts_entrants)
        )
        pages = FinalPages(site, state, private)
        Routes(site, state, exits.enter_context(contextlib.closing(pages)))
        exits.enter_context(contextlib.closing(Checks(state, workers or this_system().cores())))
        exits.callback(state.closing.set)
        threading.Thread(target=_follow, args=[state], daemon=True).start()
        ladder.start()
        final.start()
        yield site, state
