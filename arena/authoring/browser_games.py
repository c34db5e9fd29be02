"""People's games in progress. Each has a process of its own."""

import contextlib
import secrets
import threading
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from arena.authoring.browser_game import SECONDS_AT_A_TIME, Table, Wish
from arena.system.child import Child
from arena.system.children import Children

MOST_TABLES = 24
IDLE_SECONDS, IDLE_SECONDS_IF_FULL = 1800, 300
"""Seconds after which a game that nobody touches ends, and after which it yields to a new one."""


class TryLaterError(Exception):
    """A request cannot be served at the moment."""


class RemoteTable:
    """A RemoteTable passes one request at a time to a `Table`, and keeps its final review."""

    def __init__(self, child: Child[Table]) -> None:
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
            return {"hint": None} if self.review else self.child.call(Table.hint)

    def play(self, move: str | None, step: int | None) -> dict[str, Any]:
        with self._turn():
            answer = self.review or self.child.call(Table.play, move, step)
            if "review" in answer and not self.review:
                self.review = answer
                self.child.close_in_background()
            return answer


class Tables:
    """Tables holds the games of one site, each under a secret token."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._tables: dict[str, RemoteTable] = {}
        self._children = Children[Table]()
        self._closing = threading.Event()
        threading.Thread(target=self._end_idle_games, daemon=True).start()

    def _end_idle_games(self) -> None:
        while not self._closing.wait(IDLE_SECONDS / 60):
            for token, table in list(self._tables.items()):
                if time.monotonic() - table.touched > IDLE_SECONDS:
                    self.remove(token)

    def _make_room(self) -> None:
        """Remove a finished game or else a neglected one, or raise TryLaterError."""
        tables = list(self._tables.items())
        if len(tables) >= MOST_TABLES:
            token, table = min(tables, key=lambda item: (not item[1].review, item[1].touched))
            if not table.review and time.monotonic() - table.touched < IDLE_SECONDS_IF_FULL:
                raise TryLaterError(
                    f"All {MOST_TABLES} tables are taken. Try again in a few minutes."
                )
            self.remove(token)

    def open(self, wish: Wish) -> str:
        """Start a game, and return its token."""
        token = secrets.token_urlsafe(16)
        with self._lock:
            self._make_room()
            child = self._children.add(Child(partial(Table, self._folder, wish)))
            self._tables[token] = RemoteTable(child)
        try:
            child.call(Table.open)
        except BaseException:
            self.remove(token)
            raise
        return token

    def get(self, token: str) -> RemoteTable | None:
        return self._tables.get(token)

    def remove(self, token: str) -> None:
        if table := self._tables.pop(token, None):
            table.child.close_in_background()

    def close(self) -> None:
        self._closing.set()
        self._children.close()
