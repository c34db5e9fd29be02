"""This module finds a pairing's games with the biggest swings.

Each game must be replayed to find its swing, so a request searches only a limited number.
"""

import heapq
import threading

from arena.coach.decisions import chances
from arena.report.replays import MOST_FRAMES, Swing, swing
from arena.report.summary import Section
from arena.standings.pairings import Games
from arena.store.games import StoredGame

MOST_AT_ONCE = 288
"""One request replays at most this many games."""


class SwingSearch:
    """A SwingSearch goes through games in order, and keeps the `size` with the biggest swings."""

    def __init__(self, section: Section, games: Games, size: int) -> None:
        self._section, self._games, self._size = section, games, size
        self._best: list[tuple[int, Swing | None]] = []
        self._seen, self._lock = 0, threading.Lock()

    def _load(self, index: int) -> list[StoredGame]:
        return self._section.load(self._games.where(slice(index, index + 1)))

    def among(self, wanted: int) -> tuple[int, list[tuple[StoredGame, Swing | None]]]:
        """Extend the search toward `wanted` games. Return the number searched, and the best."""
        with self._lock:
            stop = min(wanted, self._seen + MOST_AT_ONCE, len(self._games.results))
            swings = self._best + [
                (index, swing(game, chances(game, range(MOST_FRAMES))))
                for index in range(self._seen, stop)
                for game in self._load(index)
            ]
            best = heapq.nlargest(self._size, swings, lambda row: row[1].chance if row[1] else 0)
            self._best, self._seen = best, (seen := max(self._seen, stop))
        return seen, [(game, biggest) for index, biggest in best for game in self._load(index)]
