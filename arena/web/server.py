"""This module assembles a run's site, and serves a site with waitress."""

import contextlib
import logging
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from arena.authoring.browser_games import BrowserGames
from arena.authoring.lobby import Lobby
from arena.errors import InputError
from arena.ladder.limits import LARGEST_REQUEST
from arena.report.live import LiveRun
from arena.system import this_system
from arena.web.address import Address
from arena.web.connections import connection_class, make_room
from arena.web.play import PlayPages
from arena.web.results import Results
from arena.web.site import SMALL_BODY, Site

THREADS, MOST_CONNECTIONS, BACKLOG = 32, 500, 4096
SILENT_SECONDS = 120
"""A connection on which nothing moves for this long is closed."""


def check_privacy(address: Address, private: bool) -> None:
    if private and not address.is_loopback:
        raise InputError(
            "--private shows real names, code and tracebacks, so it is only for this machine. "
            "Leave it out, or leave out --host and --url."
        )


@contextlib.contextmanager
def site_of(
    folder: Path,
    address: Address,
    private: bool,
    is_trusted: bool = False,
    has_entrants: bool = False,
) -> Iterator[Site]:
    """Yield a run's site. If its code `is_trusted`, entrants' bots play even without a sandbox."""
    with (
        contextlib.closing(LiveRun(folder, private, has_entrants)) as live,
        contextlib.closing(BrowserGames(folder)) as tables,
    ):
        site = Site(live, address)
        Results(site)
        PlayPages(site, tables, Lobby(is_trusted and address.is_loopback))
        with contextlib.closing(site.studies):
            yield site


def _accept_waiting(server: Any, most: int) -> None:
    """Accept waiting connections until there are `most`. Waitress accepts only one per poll."""
    while (before := len(server.active_channels)) < most:
        server.handle_accept()
        if len(server.active_channels) == before:
            return


def answer(site: Site, on_ready: Callable[[], object]) -> None:
    """Answer requests until Ctrl-C."""
    logging.getLogger("waitress").setLevel(logging.CRITICAL)  # It would log secret links.
    # A connection may need a temporary file too, and the stores and child processes need some.
    most = min(MOST_CONNECTIONS, this_system().most_open_files() // 3)
    usual = most - most // 10  # The rest is kept free for new connections.
    sockets: dict[int, Any] = {}
    server: Any = create_server(
        site,
        sockets,
        sockets=[site.address.listener],
        url_prefix=site.address.prefix,
        threads=THREADS,
        backlog=BACKLOG,
        channel_timeout=SILENT_SECONDS,
        max_request_header_size=64 << 10,
        max_request_body_size=LARGEST_REQUEST if site.is_link else SMALL_BODY,
        outbuf_high_watermark=sys.maxsize,  # No thread may wait for a client that never reads.
        ident="Arena",
    )
    server.adj.connection_limit = len(sockets) + most  # Waitress counts its listeners too.
    server.channel_class = connection_class(site.is_link or (lambda word: False))
    on_ready()
    try:
        while True:
            is_crowded = len(server.active_channels) > usual
            wasyncore.loop(0.01 if is_crowded else 1, use_poll=True, map=sockets, count=1)
            # Connections are closed between two polls, so that no event outlives its socket.
            _accept_waiting(server, most)
            make_room(server.active_channels.values(), usual)
    except (SystemExit, KeyboardInterrupt):
        server.task_dispatcher.shutdown()
