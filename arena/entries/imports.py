"""A run keeps what importing a source gave, so that a bot is imported only in order to play."""

import hashlib

import msgspec

from arena.config.schema import Limits
from arena.faults import Fault
from arena.store.records import to_json
from arena.submissions.loading import Offer
from arena.submissions.sources import Source
from arena.submissions.watching import libraries


class ImportOutcome(msgspec.Struct):
    """An ImportOutcome holds the bots that a source offers, or why it cannot be imported."""

    offers: list[Offer] = []
    fault: Fault | None = None


def import_key(source: Source, limits: Limits, is_sandboxed: bool) -> str:
    """Return a hash of all that the outcome of an import depends on."""
    place = source.path and source.path.name, source.name, source.entry
    conditions = limits.in_play(), is_sandboxed, libraries()
    return hashlib.sha256(to_json([source.identity, place, conditions]).encode()).hexdigest()
