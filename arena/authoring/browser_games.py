"""This module holds the games that people play in the browser. Each has a process of its own."""

import contextlib
import secrets
import threading
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from arena.authoring.browser_game import SECONDS_AT_A_TIME, BrowserGame, GameRequest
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
    """A RemoteBrowserGame passes requests to a game's process one by one, and keeps its review."""

    def __init__(self, child: Child[BrowserGame]) -> None:
        self.child, self.touched, self._busy = child, time.monotonic(), threading.Lock()
        self.review: dict[str, Any] | None = None

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._busy.acquire(timeout=3 * SECONDS_AT_A_TIME):
            raise TryLaterError("The bots are still thinking. Try again in a moment.")
        try:
            self.touched = time.monotonic()
            yield
        finally:
            self._busy.release()

    def hint(self) -> dict[str, Any]:
        with self._turn():
            return {"hint": None} if self.review else self.child.call(BrowserGame.hint)

    def play(self, move: str | None, step: int | None) -> dict[str, Any]:
        with self._turn():
            answer = self.review or self.child.call(BrowserGame.play, move, step)
            if "review" in answer and not self.review:
                self.review = answer
                self.child.close_in_background()
            return answer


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
            token, game = min(games, key=lambda item: (not item[1].review, item[1].touched))
            if not game.review and time.monotonic() - game.touched < IDLE_SECONDS_IF_FULL:
                raise TryLaterError("Too many people are playing. Try again in a few minutes.")
            self.remove(token)

    def open(self, request: GameRequest) -> str:
        """Start a game, and return its token."""
        token = secrets.token_urlsafe(16)
        with self._lock:
            self._make_room()
            child = self._children.add(Child(partial(BrowserGame, self._folder, request)))
            self._games[token] = RemoteBrowserGame(child)
        try:
            child.call(BrowserGame.open)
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
