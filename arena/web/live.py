"""A run's digest, kept up to date while the run is played."""

import contextlib
import sqlite3
import threading
import time
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

from arena.errors import ArenaError
from arena.report.digest import Bot, Digest
from arena.report.sample import GAMES_FOR_A_BOT, Study, study_one
from arena.standings.tally import Tallies
from arena.store.follower import Follower
from arena.store.tournaments import StoredTournament

T = TypeVar("T")

LOOK_EVERY, REST = 0.5, 4
"""Seconds; and for how many times as long as a digest took, none is made."""
MOST_KEPT = 2000


class Edition:
    """The run at one moment, with what has been worked out for its pages."""

    def __init__(self, digest: Digest) -> None:
        self.digest = digest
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


class KeptStudies:
    """A study takes most of a second, so it outlasts an edition while its bot is the same."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[int, Study | None]] = {}

    def of(self, stored: StoredTournament, bot: Bot) -> Study | None:
        own = stored.tournament
        key = bot.key, bot.entry.fingerprint, own.players, repr(own.rules)
        games, study = self._kept.get(key, (-1, None))
        now = min(bot.line.games, GAMES_FOR_A_BOT)
        if now > games:
            if len(self._kept) > MOST_KEPT:
                self._kept = {}
            _, study = self._kept[key] = now, study_one(stored, bot.number)
        return study


class Live:
    def __init__(self, folder: Path, private: bool) -> None:
        self.folder, self._private = folder, private
        self.follower = Follower(folder)
        self._stamp = self.follower.stamp()
        self.edition = self._read()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._thread.start()

    def _read(self) -> Edition:
        with self.follower.snapshot() as run:
            return Edition(Digest(Tallies(run), self._private))

    def _follow(self) -> None:
        pause = LOOK_EVERY
        while not self._closing.wait(pause):
            stamp, started = self.follower.stamp(), time.thread_time()
            if stamp != self._stamp:
                with contextlib.suppress(ArenaError, OSError, sqlite3.Error):  # so try again
                    self.edition, self._stamp = self._read(), stamp
            pause = max(LOOK_EVERY, REST * (time.thread_time() - started))

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2)
        self.follower.close()
