"""This module compresses replays for a page that is one file.

Games are compressed a few at a time. They then share their patterns, and a browser that shows one
of them need not unpack the others.
"""

import base64
import sys
import zlib
from collections.abc import Mapping
from typing import Any

import msgspec

CHUNK_BYTES = 120_000
"""A chunk is closed when its games have this many bytes of JSON."""
_LEVEL = 5
"""The default of 6 takes twice the time, and saves 2% of the bytes."""
_AROUND_A_CHUNK = 100
"""A chunk's header and quotes, and those of a chunk that does not compress, take less than this."""


def _packed(games: list[bytes]) -> str:
    return base64.b64encode(zlib.compress(b"[%s]" % b",".join(games), _LEVEL)).decode()


class PackedReplays:
    """PackedReplays holds replays in the form that `packed.js` reads."""

    def __init__(self) -> None:
        self.games: dict[str, tuple[str, int]] = {}
        """This maps each game's permanent id to its plain id and the number of its chunk."""
        self._chunks: list[str] = []
        self._open: list[bytes] = []
        self._closed_bytes = self._open_bytes = 0

    def _close(self) -> None:
        if self._open:
            self._chunks.append(_packed(self._open))
            self._closed_bytes += len(self._chunks[-1]) + _AROUND_A_CHUNK
            self._open, self._open_bytes = [], 0

    def add(self, replay: Mapping[str, Any], room: int = sys.maxsize) -> bool:
        """Add a replay and return True, unless `data` might then take more bytes than `room`."""
        text = msgspec.json.encode(replay)
        listing = len(replay["id"]) + len(replay["plain"]) + len('"":["",0000],')
        room -= listing + _AROUND_A_CHUNK
        # Base 64 makes a text a third longer, so only near the limit must the true size be known.
        is_near = self._closed_bytes + 1.4 * (self._open_bytes + len(text)) > room
        if is_near and self._closed_bytes + len(_packed([*self._open, text])) > room:
            return False
        self.games[replay["id"]] = replay["plain"], len(self._chunks)
        self._open.append(text)
        self._open_bytes += len(text)
        self._closed_bytes += listing
        if self._open_bytes >= CHUNK_BYTES:
            self._close()
        return True

    def data(self) -> dict[str, Any]:
        self._close()
        return {"games": self.games, "chunks": self._chunks}
