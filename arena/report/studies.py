"""The coach's studies of bots, made one at a time so that other pages get their turn."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from arena.report.digest import Bot
from arena.report.sample import GAMES_FOR_A_BOT, Study, study_one
from arena.store.tournaments import StoredTournament

MOST_KEPT = 2000


class _Kept(NamedTuple):
    games: int
    coming: Future[Study | None]
    earlier: Study | None


class KeptStudies:
    """A study takes most of a second, so it outlasts an edition while its bot is the same."""

    def __init__(self, let_go: Callable[[], None]) -> None:
        self._kept: dict[Hashable, _Kept] = {}
        self._thread, self._let_go = ThreadPoolExecutor(1), let_go
        self.patience: float | None = None
        """After so many seconds, a page does with an earlier study, or without."""

    def _study(self, stored: StoredTournament, entry: int) -> Study | None:
        try:
            return study_one(stored, entry)
        finally:
            self._let_go()

    def of(self, stored: StoredTournament, bot: Bot) -> Study | None:
        own = stored.tournament
        key = bot.key, bot.entry.fingerprint, own.players, repr(own.rules)
        kept, games = self._kept.get(key), min(bot.line.games, GAMES_FOR_A_BOT)
        if not kept or (kept.coming.done() and (games > kept.games or kept.coming.exception())):
            if len(self._kept) > MOST_KEPT:
                self._kept = {}
            earlier = kept.coming.result() if kept and not kept.coming.exception() else None
            coming = self._thread.submit(self._study, stored, bot.number)
            kept = self._kept[key] = _Kept(games, coming, earlier)
        return kept.coming.result() if wait([kept.coming], self.patience).done else kept.earlier

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
