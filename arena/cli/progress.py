"""Progress is shown as a bar on a terminal, and as an occasional line elsewhere."""

import sys
import time
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Self

from arena.cli.options import say
from arena.text import count
from arena.tournament.runner import Watcher

if TYPE_CHECKING:
    from rich.live import Live

SECONDS_BETWEEN_LINES = 10


def games_not_to_play(to_play: int, total: int) -> list[str]:
    """Return a line that says why fewer games are played than the config describes, if they are."""
    if to_play >= total:
        return []
    return [
        f"Arena skips {total - to_play:,} of the config's {count(total, 'game')}: those that are "
        "already stored, and any that a withdrawal, a `precision` or a decided match "
        "makes unnecessary."
    ]


def opening(to_play: int, total: int) -> list[str]:
    return [f"Playing {count(to_play, 'game')}.", *games_not_to_play(to_play, total)]


class Progress(Watcher):
    def __init__(self) -> None:
        self._on_terminal, self._has_bar = sys.stderr.isatty(), False
        self._started = self._shown = time.monotonic()
        self.total = 0
        """This is the number of games that the config describes, once the run has begun."""

    @cached_property
    def _live(self) -> "Live":
        from rich.console import Console
        from rich.live import Live

        # There is no refresh thread, because workers are forked while this is shown.
        return Live(
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._has_bar:
            self._live.stop()

    def begin(self, to_play: int, total: int) -> None:
        self.total = total
        say(opening(to_play, total))
        self._started = self._shown = time.monotonic()

    def update(self, played: int, expected: int) -> None:
        if self._is_due():
            seconds = (time.monotonic() - self._started) * (expected - played) / max(1, played)
            left = f", about {timedelta(seconds=round(seconds))} left" if played else ""
            self._show(f"{played:,} of {expected:,} games{left}", played / max(1, expected))

    def status(self, text: str) -> None:
        if self._is_due():
            self._show(text, None)

    def _is_due(self) -> bool:
        pause = 0.2 if self._on_terminal else SECONDS_BETWEEN_LINES
        return time.monotonic() > self._shown + pause

    def _show(self, text: str, done: float | None) -> None:
        self._shown = time.monotonic()
        if not self._on_terminal:
            say([text])
            return
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        self._has_bar = True
        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(None if done is None else 1, done or 0, width=30), Text(text))
        self._live.start()
        self._live.update(row, refresh=True)
