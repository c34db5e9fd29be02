"""People's games in progress. Each has a process of its own."""

import secrets
import threading
import time
from pathlib import Path
from typing import Any

from arena.system.child import Child
from arena.web.table import SECONDS_AT_A_TIME, Table, Wish

MOST_TABLES = 24
IDLE_SECONDS, IDLE_SECONDS_IF_FULL = 1800, 300


class BusyError(Exception):
    pass


class RemoteTable:
    def __init__(self) -> None:
        self.touched, self._busy, self._child = time.monotonic(), threading.Lock(), Child()
        self._review: dict[str, Any] | None = None

    def open(self, folder: Path, wish: Wish) -> None:
        self._child.make(Table, folder, wish)
        self._child.call("open")

    def do(self, action: str, *arguments: object) -> dict[str, Any]:
        """Call that method of the `Table`."""
        if not self._busy.acquire(timeout=3 * SECONDS_AT_A_TIME):
            raise BusyError("The bots are still thinking. Try again in a moment.")
        try:
            self.touched = time.monotonic()
            if self._review:
                return self._review if action == "play" else {action: None}
            answer: dict[str, Any] = self._child.call(action, *arguments)
            if "review" in answer:
                self._review = answer
                self.close()
            return answer
        finally:
            self._busy.release()

    @property
    def is_over(self) -> bool:
        return self._review is not None

    def close(self, wait: bool = False) -> None:
        (closing := threading.Thread(target=self._child.close, daemon=True)).start()
        closing.join(None if wait else 0)


class Tables:
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._tables: dict[str, RemoteTable] = {}
        self._closing = threading.Event()
        threading.Thread(target=self._sweep, daemon=True).start()

    def _sweep(self) -> None:
        while not self._closing.wait(IDLE_SECONDS / 60):
            for token, table in list(self._tables.items()):
                if time.monotonic() - table.touched > IDLE_SECONDS:
                    self.remove(token)

    def open(self, wish: Wish) -> str:
        """The new table's token."""
        token = secrets.token_urlsafe(16)
        with self._lock:
            if len(self._tables) >= MOST_TABLES:
                first, own = min(
                    self._tables.items(), key=lambda t: (not t[1].is_over, t[1].touched)
                )
                if not own.is_over and time.monotonic() - own.touched < IDLE_SECONDS_IF_FULL:
                    raise BusyError(
                        f"All {MOST_TABLES} tables are taken. Try again in a few minutes."
                    )
                self._tables.pop(first).close()
            self._tables[token] = table = RemoteTable()
        try:
            table.open(self._folder, wish)
        except BaseException:
            self.remove(token)
            raise
        return token

    def get(self, token: str) -> RemoteTable | None:
        return self._tables.get(token)

    def remove(self, token: str, wait: bool = False) -> None:
        with self._lock:
            table = self._tables.pop(token, None)
        if table:
            table.close(wait)

    def close(self) -> None:
        self._closing.set()
        for token in list(self._tables):
            self.remove(token, wait=True)
