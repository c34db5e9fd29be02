"""This module holds the games that people play in the browser. Each has a process of its own."""

import contextlib
import secrets
import threading
import time
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from arena.authoring.browser_game import SECONDS_AT_A_TIME, BrowserGame, GameRequest, Progress
from arena.report.replays import MOST_FRAMES
from arena.system.child import Child
from arena.system.children import Children

MOST_GAMES = 24
IDLE_SECONDS = 1800
"""A game ends when nobody has touched it for this long."""
IDLE_SECONDS_IF_FULL = 300
"""If there is no room for a new game, one that nobody has touched for this long is ended."""


class TryLaterError(Exception):
    """A request cannot be served at the moment."""


class RemoteBrowserGame:
    """A RemoteBrowserGame passes requests to a game's process one by one, and keeps the answers.

    A page says how many steps it has `seen`, and is sent only the frames that follow.
    """

    def __init__(self, child: Child[BrowserGame], request: GameRequest) -> None:
        self.child, self.request, self.touched = child, request, time.monotonic()
        self._busy, self._keeping = threading.Lock(), threading.Lock()
        self._frames = deque[Any](maxlen=MOST_FRAMES)
        self._status: dict[str, Any] = {}
        self._last_move: tuple[int, str] | None = None
        self._review: dict[str, Any] | None = None

    @property
    def is_over(self) -> bool:
        return bool(self._status.get("result"))

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._busy.acquire(timeout=3 * SECONDS_AT_A_TIME):
            raise TryLaterError("The bots are still thinking. Try again in a moment.")
        try:
            self.touched = time.monotonic()
            yield
        finally:
            self._busy.release()

    def _keep(self, progress: Progress) -> None:
        with self._keeping:
            self._frames += progress.frames
            self._status = progress.status

    def open(self) -> None:
        self._keep(self.child.call(BrowserGame.open))

    def since(self, seen: int = -1) -> dict[str, Any]:
        """Return how the game stands, with the frames after the step `seen` that are still kept."""
        with self._keeping:
            steps = self._status["steps"]
            count = max(0, min(steps - seen, len(self._frames)))
            frames = list(islice(self._frames, len(self._frames) - count, None))
            return self._status | {"frames": frames}

    def go_on(self, seen: int) -> dict[str, Any]:
        with self._turn():
            if not (self.is_over or self._status["offer"]):
                self._keep(self.child.call(BrowserGame.go_on))
            return self.since(seen)

    def move(self, move: str, seen: int) -> dict[str, Any]:
        """Make a move, unless the page is `stale`. A move that is sent again is made only once."""
        with self._turn():
            if seen == self._status["steps"] and not self.is_over:
                self._keep(self.child.call(BrowserGame.move, move))
                self._last_move = seen, move
            return self.since(seen) | {"stale": self._last_move != (seen, move)}

    def review(self) -> dict[str, Any]:
        with self._turn():
            if self._review is None:
                self._review = self.child.call(BrowserGame.review)
                self.child.close_in_background()
            return self._review


class BrowserGames:
    """BrowserGames holds the games of one site, each under a secret token."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._games: dict[str, RemoteBrowserGame] = {}
        self._children = Children[BrowserGame]()
        self._closing = threading.Event()
        threading.Thread(target=self._end_idle_games, daemon=True).start()

    def _end_idle_games(self) -> None:
        while not self._closing.wait(IDLE_SECONDS / 60):
            for token, game in list(self._games.items()):
                if time.monotonic() - game.touched > IDLE_SECONDS:
                    self.remove(token)

    def _make_room(self) -> None:
        """Remove a finished game or else a neglected one, or raise TryLaterError."""
        games = list(self._games.items())
        if len(games) >= MOST_GAMES:
            token, game = min(games, key=lambda item: (not item[1].is_over, item[1].touched))
            if not game.is_over and time.monotonic() - game.touched < IDLE_SECONDS_IF_FULL:
                raise TryLaterError("Too many people are playing. Try again in a few minutes.")
            self.remove(token)

    def open(self, request: GameRequest) -> str:
        """Start a game, and return its token."""
        token = secrets.token_urlsafe(16)
        with self._lock:
            self._make_room()
            child = self._children.add(Child(partial(BrowserGame, self._folder, request)))
            game = self._games[token] = RemoteBrowserGame(child, request)
        try:
            game.open()
        except BaseException:
            self.remove(token)
            raise
        return token

    def get(self, token: str) -> RemoteBrowserGame | None:
        return self._games.get(token)

    def remove(self, token: str) -> None:
        if game := self._games.pop(token, None):
            game.child.close_in_background()

    def close(self) -> None:
        self._closing.set()
        self._children.close()
