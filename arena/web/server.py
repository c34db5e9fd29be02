"""Putting the routes together, and answering requests until Ctrl-C."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from pathlib import Path

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from arena.errors import InputError
from arena.web.address import Address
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


class _Dropped(OverflowableBuffer):
    def append(self, s: bytes) -> None:
        """It is read, so that its sender hears the answer."""


def _dropping_strangers_bodies(has_link: Callable[[str], bool]) -> type[HTTPChannel]:
    """waitress keeps a whole body before it asks a route, so strangers could fill the disk."""

    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            is_large = self.chunked or self.content_length > SMALL_BODY
            if self.body_rcv is not None and is_large and not has_link(vars(self)["path"]):
                self.body_rcv.buf = _Dropped(0)

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel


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
        server.channel_class = _dropping_strangers_bodies(site.takes_large_body)  # type: ignore[union-attr]
    on_ready()
    server.run()
