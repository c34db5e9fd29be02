"""This module opens a server's socket, and works out the host names that the server accepts."""

import ipaddress
import socket
from typing import NamedTuple
from urllib.parse import urlsplit

from arena.errors import InputError

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


class Address(NamedTuple):
    listener: socket.socket
    public: str
    """This is the URL that visitors use, without a slash at its end."""
    names: frozenset[str]
    is_loopback: bool
    """This says whether only this machine can reach the server, with no proxy in front of it."""

    @property
    def prefix(self) -> str:
        return urlsplit(self.public).path

    def answers_to(self, host: str) -> bool:
        """Return whether a Host header names this server, as a guard against DNS rebinding."""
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
        choices = socket.getaddrinfo(
            host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )
        family, _, _, _, where = min(choices, key=lambda choice: choice[0] != socket.AF_INET)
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
