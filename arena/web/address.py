"""Where a server listens, and under which names it may be asked."""

import ipaddress
import socket
from typing import NamedTuple
from urllib.parse import urlsplit

from arena.errors import InputError

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


class Address(NamedTuple):
    listener: socket.socket
    public: str
    """The URL that visitors use, without a slash at its end."""
    names: frozenset[str]
    is_loopback: bool
    """Whether only this machine is meant to reach it, and no proxy."""

    @property
    def prefix(self) -> str:
        return urlsplit(self.public).path

    def answers_to(self, host: str) -> bool:
        """Return whether a Host header is ours. Another could be a stranger's, pointed here."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self.names or (not self.is_loopback and bool(ipaddress.ip_address(name)))
        except ValueError:
            return False


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_plain = parts.port != 0 and not (parts.query or parts.fragment or parts.username)
    except ValueError:
        is_plain = False
    if not (is_plain and parts.scheme in ("http", "https") and parts.hostname):
        raise InputError(f'--url: "{url}" is not an address such as https://example.org/ladder.')
    return url.rstrip("/")


def listen(host: str, port: int, url: str | None) -> Address:
    public = _checked(url) if url else None
    try:
        found = socket.getaddrinfo(
            host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )
        family, _, _, _, where = min(found, key=lambda one: one[0] != socket.AF_INET)
        listener = socket.create_server(where, family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host}:{port}: {cause}. Try another --port or --host."
        ) from None
    number, port = listener.getsockname()[:2]
    bound = ipaddress.ip_address(number)
    names = {*_LOOPBACK_NAMES, number, host.lower()} - {""}
    shown = host
    if bound.is_unspecified:
        shown = socket.gethostname().lower()
        names |= {shown, f"{shown}.local"}
    public = public or f"http://{f'[{shown}]' if ':' in shown else shown}:{port}"
    outside = urlsplit(public).hostname or ""
    is_loopback = bound.is_loopback and outside in names
    return Address(listener, public, frozenset({*names, outside}), is_loopback)
