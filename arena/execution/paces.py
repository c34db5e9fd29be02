"""This module learns from finished batches how long each bot needs.

The times leave out the wait for a core. Otherwise a busy machine would get smaller batches, and so
more processes and imports, just when it can least afford them.
"""

import math
from collections import Counter
from collections.abc import Iterable

from arena.execution.batch import Batch, BatchResult

BATCH_SECONDS, SECONDS_FOR_A_BOT = 2.0, 0.05
"""A batch should take the first of these times, plus at least the second for each of its bots."""
PLAY_FOR_A_START, LONGEST_BATCH = 10, 30.0
"""A bot adds so many times the cost of its start, until the batch takes so many seconds."""
FIRST_GAMES = 2
"""A bot whose pace is still unknown gets this many games."""
OVERHEAD = 0.01
"""A process needs up to so many seconds for its first requests, however few games they hold."""
QUICK_PACE = 0.02
"""A first pace of fewer seconds a game than this is mostly the time of the round trips."""
GROWTH, GROWTH_IN_GROUPS = 2, 16
"""A bot that was slow a moment ago may be again, so its batches grow at most by this factor. The
second is for a bot that answers many games in one call, and so gets quicker with more games.
"""
FIRST_GAIN_IN_GROUPS = 8
"""Such a bot is taken to be this many times quicker in a full batch than in its first, tiny one."""


class Paces:
    """Paces has each bot's pace, which is the seconds that it needs for a game."""

    def __init__(self) -> None:
        self._pace: dict[int, float] = {}
        self._start_cost: dict[int, float] = {}
        self._cheapest_batch: dict[int, float] = {}
        self.array_bots: set[int] = set()

    def assume(self, bots: Iterable[int], pace: float) -> None:
        """Give this pace to those of the bots whose own is not known yet."""
        for bot in bots:
            self._pace.setdefault(bot, pace)
            self._start_cost.setdefault(bot, 0)

    def learn(self, batch: Batch, result: BatchResult) -> None:
        self.array_bots.update(b for b, e in result.efforts.items() if e.form.method == "act")
        played: Counter[int] = Counter()
        for table, games in Counter(batch.slots[i].table for i in result.records).items():
            played.update(dict.fromkeys(table.bots, games))
        for bot, games in played.items():
            effort, before = result.efforts[bot], self._pace.get(bot, 0)
            seconds = max(effort.charged - OVERHEAD, effort.charged / 4) / games
            self._start_cost[bot], growth = effort.start_cost, GROWTH
            if effort.form.method != "move":
                # Its calls take time however few games they hold, which its cheapest batch shows.
                cheapest = min(effort.charged, self._cheapest_batch.get(bot, math.inf))
                self._cheapest_batch[bot], growth = cheapest, GROWTH_IN_GROUPS
                self._start_cost[bot] += cheapest
                if games <= FIRST_GAMES and seconds < QUICK_PACE:
                    seconds /= FIRST_GAIN_IN_GROUPS
            self._pace[bot] = max(seconds, before / growth if before > QUICK_PACE else 0)

    def are_known(self, bots: Iterable[int]) -> bool:
        return all(bot in self._pace for bot in bots)

    def of_game(self, bots: Iterable[int]) -> float:
        """Return the seconds that a game of these bots takes, which are never 0."""
        return max(1e-9, sum(self._pace[bot] for bot in bots))

    def share_of(self, bot: int) -> float:
        """Return the seconds by which a batch may be longer for having to start this bot."""
        return max(SECONDS_FOR_A_BOT, PLAY_FOR_A_START * self._start_cost[bot])
