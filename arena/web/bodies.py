"""This module decides what becomes of a large request body, which waitress would put in a file.

A body that is not kept is still read to its end, so that its sender gets the answer.
"""

import contextlib
import io
from typing import NoReturn

from waitress.buffers import OverflowableBuffer
from waitress.parser import HTTPRequestParser

from arena.errors import MachineError
from arena.web.site import SMALL_BODY


class _Dropped(OverflowableBuffer):
    """This buffer drops a body that has no secret link, so that strangers cannot fill the disk."""

    def append(self, s: bytes) -> None:
        pass


class _Lost(io.BytesIO):
    def read(self, _: object = None) -> NoReturn:
        raise MachineError

    readinto = read


class _KeptIfRoom(OverflowableBuffer):
    """This buffer keeps a body. If the disk fills, reading the body raises MachineError."""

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
        with contextlib.suppress(OSError):  # Closing tries to write the rest.
            super().close()


def choose_buffer(request: HTTPRequestParser, has_link: bool) -> None:
    """Decide where a large body goes, once the headers of its request have been read."""
    if request.body_rcv is not None and (request.chunked or request.content_length > SMALL_BODY):
        kind = _KeptIfRoom if has_link else _Dropped
        request.body_rcv.buf = kind(request.adj.inbuf_overflow)
