"""This module studies bots for a server, one at a time, so that other pages are not held up."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from cachetools import LRUCache

from arena.report.sample import GAMES_FOR_A_BOT, Study, study_one
from arena.report.summary import ListedBot
from arena.store.tournaments import StoredTournament

MOST_KEPT = 2000


class _LatestStudy(NamedTuple):
    """A _LatestStudy is a study of this many games that may be unfinished, and the one before."""

    games: int
    coming: Future[Study | None]
    earlier: Study | None


class KeptStudies:
    """KeptStudies keeps each bot's study across snapshots, since one takes most of a second.

    `let_go` is called after each study, to close the studying thread's connections to the store.
    """

    def __init__(self, let_go: Callable[[], None]) -> None:
        self._kept, self._lock = LRUCache[Hashable, _LatestStudy](MOST_KEPT), threading.Lock()
        self._thread, self._let_go = ThreadPoolExecutor(1), let_go
        self.patience: float | None = None
        """A page waits this many seconds for a new study, and then shows any earlier one."""
        self.await_turn: Callable[[], object] = lambda: None
        """This is called before each study, and returns once no other work is more urgent."""

    def _study(self, stored: StoredTournament, entry: int) -> Study | None:
        try:
            self.await_turn()
            return study_one(stored, entry)
        finally:
            self._let_go()

    def of(self, stored: StoredTournament, bot: ListedBot) -> Study | None:
        """Return a bot's study, and begin a new one if the bot has played more games since."""
        tournament, games = stored.tournament, min(bot.line.games, GAMES_FOR_A_BOT)
        key = bot.key, bot.entry.fingerprint, tournament.players, repr(tournament.rules)
        with self._lock:
            kept = self._kept.get(key)
            if not kept or (kept.coming.done() and (games > kept.games or kept.coming.exception())):
                earlier = kept.coming.result() if kept and not kept.coming.exception() else None
                coming = self._thread.submit(self._study, stored, bot.number)
                kept = self._kept[key] = _LatestStudy(games, coming, earlier)
        return kept.coming.result() if wait([kept.coming], self.patience).done else kept.earlier

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
