"""A run's digest, kept up to date while the run is played."""

import contextlib
import sqlite3
import threading
import time
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

from arena.errors import ArenaError
from arena.report.digest import Digest, history_of
from arena.standings import history
from arena.standings.tally import Tallies
from arena.store.follower import Follower

T = TypeVar("T")

LOOK_EVERY, REST = 0.5, 4
"""Seconds; and for how many times as long as a digest took, none is made."""
HISTORY_REST = 10
"""The same for the ratings of all versions, which take every game ever played."""
MOST_KEPT = 2000


class Edition:
    """The run at one moment, with what has been worked out for its pages."""

    def __init__(self, digest: Digest, private: Digest | None) -> None:
        self.digest = digest
        self.private = private
        """For entrants' own pages."""
        self._kept: dict[Hashable, Any] = {}
        self._locks = [threading.Lock() for _ in range(64)]

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        """Many who ask at once wait for one answer. `make` must not call this again."""
        with self._locks[hash(key) % len(self._locks)]:
            if len(self._kept) > MOST_KEPT:
                self._kept = {}
            known = self._kept
            if key not in known:
                known[key] = make()
            found: T = known[key]
        return found


class Live:
    def __init__(self, folder: Path, private: bool, has_entrants: bool = False) -> None:
        self.folder, self._private, self._has_entrants = folder, private, has_entrants
        self._history: list[history.Appearance] = []
        self._history_is_due, self._has_old_history = 0.0, False
        self.follower = Follower(folder)
        self._stamp = self.follower.stamp()
        self.edition = self._read()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._thread.start()

    def _read(self) -> Edition:
        with self.follower.snapshot() as run:
            tallies, started = Tallies(run), time.monotonic()
            self._has_old_history = started < self._history_is_due
            if not self._has_old_history:
                self._history = history_of(run)
                self._history_is_due = started + HISTORY_REST * (time.monotonic() - started)
            digest = Digest(tallies, self._private, self._history)
            if self._private or not self._has_entrants:
                return Edition(digest, digest if self._private else None)
            return Edition(digest, Digest(tallies, True, self._history))

    def _follow(self) -> None:
        pause = LOOK_EVERY
        while not self._closing.wait(pause):
            stamp, started = self.follower.stamp(), time.thread_time()
            is_due = self._has_old_history and time.monotonic() >= self._history_is_due
            if stamp != self._stamp or is_due:
                with contextlib.suppress(ArenaError, OSError, sqlite3.Error):  # so try again
                    self.edition, self._stamp = self._read(), stamp
            pause = max(LOOK_EVERY, REST * (time.thread_time() - started))

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2)
        self.follower.close()
