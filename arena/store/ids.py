"""This module defines the two ids of a game.

The plain id names a place in the schedule, and so means whichever game counts there at present. The
permanent id always means the same play of a game, by the same versions of the bots.
"""

import json
import re
from base64 import b32encode
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

_ID = re.compile(r"([a-z2-7]{12,13})-(\d{1,11})-(\d{1,3})(?:-(\d{1,6}))?", re.ASCII)


class GameId(NamedTuple):
    label: str
    deal: int
    rotation: int
    attempt: int = 0
    """The game had been set aside for its faults this many times before this play."""

    @property
    def is_permanent(self) -> bool:
        return len(self.label) == 13

    def __str__(self) -> str:
        again = f"-{self.attempt}" if self.attempt else ""
        return f"{self.label}-{self.deal}-{self.rotation}{again}"


def parse(text: str) -> GameId | None:
    match = _ID.fullmatch(text.strip().lower())
    return match and GameId(match[1], int(match[2]), int(match[3]), int(match[4] or 0))


def permanent_label(setting: int, bots: Iterable[tuple[str, str]]) -> str:
    """Return the label of a table in permanent ids, given its bots' names and fingerprints."""
    digest = blake2b(json.dumps([setting, *bots]).encode()).digest()
    return "p" + b32encode(digest[:10]).decode()[:12].lower()
