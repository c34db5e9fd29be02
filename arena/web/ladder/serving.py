"""Putting a ladder together."""

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path

from arena.config.file import ConfigFile
from arena.ladder.checks import Checks
from arena.ladder.coordinator import Terms
from arena.ladder.office import Office
from arena.ladder.room import check_room
from arena.ladder.supervisor import FinalLoop, LadderLoop
from arena.ladder.temporary import temporary_folder_for_children
from arena.system import this_system
from arena.web.address import Address
from arena.web.ladder.final import FinalPages
from arena.web.ladder.routes import Routes
from arena.web.server import site_of
from arena.web.site import Site


def _follow(office: Office) -> None:
    while not office.closing.wait(1):
        office.follow_files()
        with office.noting_trouble("room"):  # an idle ladder would only refuse uploads
            check_room(office.folder)


@contextlib.contextmanager
def ladder_of(
    file: ConfigFile,
    folder: Path,
    address: Address,
    private: bool = False,
    workers: int | None = None,
    cluster: str | None = None,
) -> Iterator[tuple[Site, Office]]:
    office, terms = Office(file, folder, address), Terms(folder, workers, cluster)
    with contextlib.ExitStack() as exits:
        exits.enter_context(temporary_folder_for_children())
        ladder = exits.enter_context(contextlib.closing(LadderLoop(office, terms)))
        final = exits.enter_context(contextlib.closing(FinalLoop(office, terms)))
        ladder.open()
        office.follow_files()  # only now, when it is certain that no other server is here
        site = exits.enter_context(
            site_of(folder, address, private, has_entrants=True, is_trusted=office.trusts_entrants)
        )
        pages = FinalPages(site, office, private)
        Routes(site, office, exits.enter_context(contextlib.closing(pages)))
        exits.enter_context(contextlib.closing(Checks(office, workers or this_system().cores())))
        exits.callback(office.closing.set)
        threading.Thread(target=_follow, args=[office], daemon=True).start()
        ladder.start()
        final.start()
        yield site, office
