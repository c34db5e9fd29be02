"""Bot classes that are handed over from Python instead of found in files."""

import contextlib
import secrets
from collections.abc import Iterator

from arena.plugins.bot import Bot
from arena.submissions.loading import LIVE
from arena.submissions.sources import Source


@contextlib.contextmanager
def class_source(bot: type[Bot]) -> Iterator[Source]:
    """A class can depend on anything in its notebook, so each use is fingerprinted as new."""
    fingerprint = secrets.token_hex(16)
    LIVE[fingerprint] = bot
    try:
        yield Source("class", getattr(bot, "__name__", type(bot).__name__), None, fingerprint)
    finally:
        del LIVE[fingerprint]
