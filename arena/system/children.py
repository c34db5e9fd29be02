"""This module supervises child processes: it reuses, replaces and stops them."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from arena.system.child import Child

T = TypeVar("T")


class Children(Generic[T]):
    """Children supervises the processes that do one kind of work. Any thread may use it."""

    def __init__(self, most_idle: int | None = None) -> None:
        self._most_idle, self._lock = most_idle, threading.Lock()
        self._all: list[Child[T]] = []
        self._idle: list[tuple[Child[T], object]] = []
        """These children can be lent again. Each has the purpose that it was started for."""

    def add(self, child: Child[T]) -> Child[T]:
        """Take a child under supervision, so that `close` stops it, and return it."""
        with self._lock:
            self._all = [*(other for other in self._all if not other.is_closed), child]
        return child

    @contextlib.contextmanager
    def lend(self, start: Callable[[], Child[T]], purpose: object = None) -> Iterator[Child[T]]:
        """Yield an idle child that was started for an equal purpose, or else one from `start`.

        If the block raises or stops the child, the next block gets a new one.
        """
        idle = self._take_idle(purpose)
        child = idle or self.add(start())
        try:
            if not idle:
                child.wait_until_made()
            yield child
        except BaseException:
            child.close()
            raise
        if self._most_idle is not None and len(self._idle) >= self._most_idle:
            child.close_in_background()
        if not child.is_stopping:
            self._idle.append((child, purpose))

    def _take_idle(self, purpose: object) -> Child[T] | None:
        """Return an idle child for this purpose, or None.

        Idle children of other purposes are closed on the way, since they may hold what it needs.
        """
        while True:
            try:
                child, its_purpose = self._idle.pop()
            except IndexError:
                return None
            if its_purpose == purpose and not child.is_stopping:
                return child
            child.close()

    def close(self) -> None:
        """Stop all the children, which tidy up at the same time."""
        children = self._all
        for child in children:
            child.ask_to_stop()
        for child in children:
            child.close()

    def kill(self) -> None:
        for child in self._all:
            child.kill()
