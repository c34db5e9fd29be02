"""Putting the routes together, and answering requests until Ctrl-C."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from pathlib import Path

from waitress.server import create_server

from arena.errors import InputError
from arena.web.address import Address
from arena.web.bodies import minding_large_bodies
from arena.web.ladder.limits import LARGEST_REQUEST
from arena.web.live import Live
from arena.web.play import Play
from arena.web.results import Results
from arena.web.site import SMALL_BODY, Site
from arena.web.tables import Tables

THREADS, CONNECTIONS = 32, 500


def check_privacy(address: Address, private: bool) -> None:
    if private and not address.is_loopback:
        raise InputError(
            "--private shows real names, code and tracebacks, so it is only for this machine. "
            "Leave it out, or leave out --host and --url."
        )


@contextlib.contextmanager
def site_of(
    folder: Path, address: Address, private: bool, has_entrants: bool = False
) -> Iterator[Site]:
    with (
        contextlib.closing(Live(folder, private, has_entrants)) as live,
        contextlib.closing(Tables(folder)) as own,
    ):
        site = Site(live, address)
        Results(site)
        Play(site, own)
        with contextlib.closing(site.studies):
            yield site


def answer(site: Site, on_ready: Callable[[], object]) -> None:
    logging.getLogger("waitress").setLevel(logging.CRITICAL)  # its lines have requests' paths
    server = create_server(
        site,
        sockets=[site.address.listener],
        url_prefix=site.address.prefix,
        threads=THREADS,
        connection_limit=CONNECTIONS,
        channel_timeout=60,
        asyncore_use_poll=True,
        max_request_body_size=LARGEST_REQUEST if site.takes_large_body else SMALL_BODY,
        ident="Arena",
    )
    if site.takes_large_body:
        server.channel_class = minding_large_bodies(site.takes_large_body)  # type: ignore[union-attr]
    on_ready()
    server.run()
