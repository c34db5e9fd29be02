"""Large bodies of requests, which waitress keeps in a temporary file before it asks a route.

A body that is not kept is still read to its end, so that its sender hears the answer.
"""

import contextlib
import io
from collections.abc import Callable
from typing import NoReturn

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from arena.store.uploads import NoRoomError
from arena.web.site import SMALL_BODY


class _Dropped(OverflowableBuffer):
    """A stranger's, who could otherwise fill the disk."""

    def append(self, s: bytes) -> None:
        pass


class _Lost(io.BytesIO):
    def read(self, _: object = None) -> NoReturn:
        raise NoRoomError

    readinto = read


class _KeptIfRoom(OverflowableBuffer):
    """If the disk fills, the route that reads it is told."""

    _size, _is_lost = 0, False

    def __len__(self) -> int:
        return self._size

    def append(self, s: bytes) -> None:
        self._size += len(s)
        try:
            if not self._is_lost:
                super().append(s)
        except OSError:
            self._is_lost = True
            self.close()

    def getfile(self) -> io.BytesIO:
        return _Lost() if self._is_lost else super().getfile()

    def close(self) -> None:
        with contextlib.suppress(OSError):  # closing tries to write the rest
            super().close()


def minding_large_bodies(has_link: Callable[[str], bool]) -> type[HTTPChannel]:
    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.body_rcv is not None and (self.chunked or self.content_length > SMALL_BODY):
                kind = _KeptIfRoom if has_link(vars(self)["path"]) else _Dropped
                self.body_rcv.buf = kind(self.adj.inbuf_overflow)

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel
