"""This module keeps a run's summary up to date while the run is played."""

import contextlib
import sqlite3
import threading
import time
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import TypeVar, cast

from cachetools import LRUCache, cached

from arena.errors import ArenaError
from arena.report.summary import RunSummary, history_of
from arena.standings import history
from arena.standings.tally import Tallies
from arena.store.follower import Follower

T = TypeVar("T")

LOOK_SECONDS, SUMMARY_PAUSES = 0.5, 4
"""The next look at the store waits this many seconds, or this many times as long as the last."""
HISTORY_PAUSES = 10
"""Rating all versions reads every game, so it is repeated only after this many times its length."""
MOST_KEPT = 2000


class RunSnapshot:
    """A RunSnapshot is the run at one moment, with what has been worked out for its pages."""

    def __init__(self, summary: RunSummary, for_entrants: RunSummary) -> None:
        self.summary, self.for_entrants = summary, for_entrants
        """On a ladder, `for_entrants` has real names and tracebacks, for the secret pages."""
        keep = cached(LRUCache(MOST_KEPT), lambda key, make: key, condition=threading.Condition())
        self._kept = keep(lambda key, make: make())

    def kept(self, key: Hashable, caller: Callable[[], T]) -> T:
        """Return what `caller` returned for this key. Threads that ask at once share one call.

        A template can use this with `call`, which passes its block under that name.
        """
        return cast(T, self._kept(key, caller))


class LiveRun:
    """A LiveRun replaces its `snapshot` in the background whenever the store has changed."""

    def __init__(self, folder: Path, private: bool, has_entrants: bool = False) -> None:
        self._private, self._has_entrants = private, has_entrants
        self._history: list[history.RatedVersion] = []
        self._history_is_due, self._has_old_history = 0.0, False
        self.follower = Follower(folder)
        self._stamp = self.follower.stamp()
        self.snapshot = self._read()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._thread.start()

    def _read(self) -> RunSnapshot:
        with self.follower.snapshot() as run:
            tallies, started = Tallies(run), time.monotonic()
            self._has_old_history = started < self._history_is_due
            if not self._has_old_history:
                self._history = history_of(run)
                self._history_is_due = started + HISTORY_PAUSES * (time.monotonic() - started)
            summary = RunSummary(tallies, self._private, self._history)
            if self._private or not self._has_entrants:
                return RunSnapshot(summary, summary)
            return RunSnapshot(summary, RunSummary(tallies, True, self._history))

    def _follow(self) -> None:
        pause = LOOK_SECONDS
        while not self._closing.wait(pause):
            stamp, started = self.follower.stamp(), time.thread_time()
            is_due = self._has_old_history and time.monotonic() >= self._history_is_due
            if stamp != self._stamp or is_due:
                with contextlib.suppress(
                    ArenaError, OSError, sqlite3.Error
                ):  # The next look retries.
                    self.snapshot, self._stamp = self._read(), stamp
            pause = max(LOOK_SECONDS, SUMMARY_PAUSES * (time.thread_time() - started))

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2)
        self.follower.close()
