"""What importing a source gives. A run keeps that, so a bot is imported only in order to play."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Iterator

import msgspec

from arena.config.schema import Limits
from arena.faults import Fault
from arena.players.cache import PlayerCache
from arena.store.past import Past
from arena.store.records import from_json, to_json
from arena.submissions.errors import LoadError
from arena.submissions.loading import Offer
from arena.submissions.sources import Source
from arena.system.stamps import stamps_of
from arena.version import __version__


class _Outcome(msgspec.Struct):
    offers: list[Offer] = []
    fault: Fault | None = None


def _surroundings() -> list[object]:
    """Changes when a library is installed or removed."""
    folders = [folder for folder in sys.path if folder.endswith("-packages")]
    folders += filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    stamps = [stamp.written for stamp in stamps_of(folders)]
    return [__version__, sys.version, folders, stamps]


class Imports:
    def __init__(self, cache: PlayerCache) -> None:
        self._cache = cache
        self.outcomes: dict[str, str] = {}
        """As the store keeps them."""
        self.retries_failures = False

    @contextlib.contextmanager
    def retrying(self, retries: bool) -> Iterator[None]:
        """Within the block, import a source again despite a kept failure, if `retries`."""
        before = self.retries_failures
        self.retries_failures = before or retries
        try:
            yield
        finally:
            self.retries_failures = before

    def offers(self, source: Source, limits: Limits, past: Past) -> list[Offer]:
        """Return the bots that a source offers. Raise LoadError if it cannot be imported."""
        place = source.path and source.path.name, source.name, source.entry, source.beside
        terms = limits.in_play(), self._cache.sandbox.on, _surroundings()
        key = hashlib.sha256(to_json([source.fingerprint, place, terms]).encode()).hexdigest()
        known = self.outcomes.get(key) or past.import_outcome(key)
        outcome = from_json(known, _Outcome) if known else None
        if outcome is None or (outcome.fault and self.retries_failures):
            try:
                outcome = _Outcome(self._cache.offers(source, limits))
            except LoadError as error:
                outcome = _Outcome(fault=error.fault)
        self.outcomes[key] = to_json(outcome)
        if outcome.fault:
            raise LoadError(outcome.fault)
        return outcome.offers
