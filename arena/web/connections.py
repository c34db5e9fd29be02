"""This module keeps room for new connections, however many others are idle or slow.

Waitress stops accepting connections at its limit, and keeps any that sends a byte now and then. So
at the limit, Arena closes the one that has waited longest for its client. Addresses play no part,
since a whole class may share one. Requests with a secret link are counted for each link instead,
so that neither strangers nor another entrant can push out an upload.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from arena.web.bodies import choose_buffer

MOST_FOR_A_LINK = 32
"""One link may have this many connections, each of which may hold an upload or a download."""
GRACE_SECONDS = 0.25
"""A new connection has at least this long to send its request."""
STEADY_BYTES_A_SECOND, MOST_SECONDS_AHEAD = 200, 10
"""An upload at this rate does not count as waiting, and a faster one may pause for this long."""
_SHORTEST_LINK, _DEEPEST_LINK = 20, 20


class RequestParser(HTTPRequestParser):
    """A RequestParser reads one request, and finds the secret link in its path."""

    headers: dict[str, str]
    is_link: Callable[[str], bool]
    link = ""
    """This is the valid secret link in the path, or else it is empty."""

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        words = vars(self)["path"].split("/")[:_DEEPEST_LINK]
        self.link = next((w for w in words if len(w) >= _SHORTEST_LINK and self.is_link(w)), "")
        choose_buffer(self, has_link=bool(self.link))

    def received(self, data: bytes) -> int:
        """Take in data. If other requests were sent ahead, drop them and close after this one.

        Otherwise their answers would pile up for a client that reads none. HTTP expects a client
        to send such requests again.
        """
        used = super().received(data)
        if self.completed and not self.empty and data[used:].strip():
            self.headers["CONNECTION"] = "close"
            return len(data)
        return used


class Connection(HTTPChannel):
    """A Connection knows its secret link, and how long it has waited for its client."""

    request: RequestParser | None
    requests: list[RequestParser]
    _answered_link = ""
    _kept_up_until = 0.0

    @property
    def link(self) -> str:
        """This is the link of the request that is being received or answered, if it has one."""
        if self.requests or self.total_outbufs_len:
            return self._answered_link
        return self.request.link if self.request else ""

    @property
    def waiting_since(self) -> float:
        """This is the last time at which the client was new, read an answer or sent steadily."""
        return max(self.creation_time, self._kept_up_until)

    def received(self, data: bytes) -> bool:
        is_open = super().received(data)
        if self.request and self.request.link:
            earned = self.waiting_since + len(data) / STEADY_BYTES_A_SECOND
            self._kept_up_until = min(earned, time.time() + MOST_SECONDS_AHEAD)
        return is_open

    def send(self, data: bytes, do_close: bool = True) -> int:
        if sent := super().send(data, do_close):
            self._kept_up_until = time.time()
        return sent

    def service(self) -> None:
        for request in self.requests[:1]:
            self._answered_link = request.link
        super().service()


def connection_class(is_link: Callable[[str], bool]) -> type[Connection]:
    """Return the class for the connections of a server that has these secret links."""
    parser = type("RequestParser", (RequestParser,), {"is_link": staticmethod(is_link)})
    return type("Connection", (Connection,), {"parser_class": parser})


def make_room(connections: Iterable[Connection], most: int) -> None:
    """Close connections that wait for their clients, until at most `most` are left in all."""
    by_link: defaultdict[str, list[Connection]] = defaultdict(list)
    excess = -most
    for connection in list(connections):
        if connection.requests:  # It waits for the server, and not for its client.
            excess += 1
        elif connection.will_close:  # Waitress would keep it until its client reads again.
            connection.handle_close()
        else:
            excess += 1
            by_link[connection.link].append(connection)
    for link, waiting in by_link.items():
        while link and len(waiting) > MOST_FOR_A_LINK and _close_slowest(waiting):
            excess -= 1
    while excess > 0:
        # A link's only transfer is never closed to make room.
        crowded = [waiting for link, waiting in by_link.items() if len(waiting) > bool(link)]
        if not (crowded and _close_slowest(max(crowded, key=len))):
            return
        excess -= 1


def _close_slowest(waiting: list[Connection]) -> bool:
    """Close and remove the connection that has waited longest. Return False if it is too new."""
    slowest = min(waiting, key=lambda connection: connection.waiting_since, default=None)
    if slowest is None or slowest.creation_time > time.time() - GRACE_SECONDS:
        return False
    waiting.remove(slowest)
    slowest.handle_close()
    return True
