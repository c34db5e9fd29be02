"""A run keeps what importing a source gave, so that a bot is imported only in order to play."""

import hashlib
import os
import sys

import msgspec

from arena.config.schema import Limits
from arena.faults import Fault
from arena.store.records import to_json
from arena.submissions.loading import Offer
from arena.submissions.sources import Source
from arena.system.stamps import stamps_of
from arena.version import __version__


class ImportOutcome(msgspec.Struct):
    """An ImportOutcome holds the bots that a source offers, or why it cannot be imported."""

    offers: list[Offer] = []
    fault: Fault | None = None


def _surroundings() -> list[object]:
    """Return a value that changes when a library is installed or removed."""
    folders = [folder for folder in sys.path if folder.endswith("-packages")]
    folders += filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    stamps = [stamp.written for stamp in stamps_of(folders)]
    return [__version__, sys.version, folders, stamps]


def import_key(source: Source, limits: Limits, is_sandboxed: bool) -> str:
    """Return a hash of all that the outcome of an import depends on."""
    place = source.path and source.path.name, source.name, source.entry
    conditions = limits.in_play(), is_sandboxed, _surroundings()
    return hashlib.sha256(to_json([source.identity, place, conditions]).encode()).hexdigest()
