"""Cutting a schedule into batches, and getting them played."""

import heapq
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import count

from arena.config.schema import Setting
from arena.errors import ArenaError
from arena.execution.batch import MOST_GAMES_IN_BATCH, Batch, BatchOptions, BatchResult, Slot, Table
from arena.execution.executor import Executor
from arena.players.output import log
from arena.players.player import BotSpec
from arena.text import printable

MOST_BOTS_IN_BATCH = 16
"""In one batch, and so running at once in one worker."""
BATCH_SECONDS = 2.0
FIRST_GAMES = 2
"""In a batch with a bot whose pace is still unknown."""
MOST_DEATHS = 3
_ids = count()


def _place(slot: Slot) -> tuple[int, int]:
    return slot[0].position, slot[1]


class Feed:
    """Batches of the wanted games, earliest first. Subclasses take the results.

    `wanted` yields a table with some of its games' numbers, at most 128 deals' worth at a time.
    """

    def __init__(
        self,
        setting: Setting,
        bots: Sequence[BotSpec],
        wanted: Iterable[tuple[Table, Collection[int]]],
        options: BatchOptions = BatchOptions(),  # noqa: B008
    ) -> None:
        self.setting, self.bots, self._options = setting, bots, options
        self.dropped: set[int] = set()
        """Bots whose games are no longer wanted."""
        self.finished = False
        """Set once nothing more is wanted, not even what is in flight."""
        self._deals = self._by_deal(wanted)
        self._held: list[Slot] | None = None
        self._lines: list[tuple[tuple[int, int], deque[Slot]]] = []
        self._pace: dict[int, float] = {}

    def take(self, batch: Batch, result: BatchResult) -> None:
        raise NotImplementedError

    def _by_deal(self, wanted: Iterable[tuple[Table, Collection[int]]]) -> Iterator[list[Slot]]:
        for table, numbers in wanted:
            deals: dict[int, list[Slot]] = {}
            for number in sorted(numbers):
                deals.setdefault(number // self.setting.players, []).append(Slot(table, number))
            yield from deals.values()

    def _refill(self) -> None:
        """Line up the next deals, each rotation in a line of its own: no batch has a deal twice."""
        lines: list[list[Slot]] = [[] for _ in range(self.setting.players)]
        bots: set[int] = set()
        while len(lines[0]) < MOST_GAMES_IN_BATCH and (
            deal := self._held or next(self._deals, None)
        ):
            bots.update(deal[0][0].bots)
            if len(bots) > MOST_BOTS_IN_BATCH and lines[0]:
                self._held = deal
                break
            self._held = None
            for line, slot in zip(lines, deal):
                line.append(slot)
        for line in lines:
            self._line_up(deque(line))

    def _line_up(self, line: deque[Slot]) -> None:
        if line:
            heapq.heappush(self._lines, (_place(line[0]), line))

    def next_batch(self) -> Batch | None:
        slots: list[Slot] = []
        while not slots and not self.finished:
            if not self._lines:
                self._refill()
            if not self._lines:
                return None
            _, line = heapq.heappop(self._lines)
            seconds, table, cost = 0.0, None, 0.0
            while line and seconds < BATCH_SECONDS:
                slot = line.popleft()
                if slot[0] is not table:
                    table, cost = slot[0], self._seconds_a_game(slot[0])
                if self.dropped.isdisjoint(slot[0].bots):
                    slots.append(slot)
                    seconds += cost
            self._line_up(line)
        bots = {bot: self.bots[bot] for table in {s[0] for s in slots} for bot in table.bots}
        return Batch(next(_ids), self.setting, bots, slots, self._options) if slots else None

    def _seconds_a_game(self, table: Table) -> float:
        if all(bot in self._pace for bot in table.bots):
            return sum(self._pace[bot] for bot in table.bots)
        return BATCH_SECONDS / FIRST_GAMES

    def settle(self, batch: Batch, result: BatchResult) -> None:
        played: Counter[int] = Counter()
        for table, games in Counter(batch.slots[i][0] for i in result.records).items():
            played.update(dict.fromkeys(table.bots, games))
        for bot, games in played.items():
            # A bot that was slow a moment ago may be again, so its batches grow only by doubling.
            seconds = result.efforts[bot].seconds / games
            self._pace[bot] = max(seconds, self._pace.get(bot, 0) / 2)
        self._line_up(deque(s for i, s in enumerate(batch.slots) if i not in result.records))
        self.take(batch, result)


def play(
    feeds: Sequence[Feed], executor: Executor, tick: Callable[[], object] = lambda: None
) -> None:
    """Play all that the feeds want, then close the executor. `tick` is called often."""
    flying: dict[int, tuple[Feed, Batch]] = {}
    deaths: Counter[tuple[int, tuple[int, int]]] = Counter()
    clean = False
    try:
        while True:
            for feed in feeds:
                while len(flying) < executor.capacity and (batch := feed.next_batch()):
                    flying[batch.id] = feed, batch
                    executor.submit(batch)
            if not flying or all(feed.finished for feed in feeds):
                clean = not flying
                return
            for result in executor.results(timeout=0.2):
                feed, batch = flying.pop(result.id)
                if result.error:
                    raise ArenaError(f"A worker failed: {result.error}")
                if result.lost:
                    _count_death(deaths, id(feed), batch)
                if not feed.finished:
                    feed.settle(batch, result)
            tick()
    finally:
        executor.close(abandon=not clean)


def _count_death(deaths: Counter[tuple[int, tuple[int, int]]], feed: int, batch: Batch) -> None:
    names = ", ".join(spec.name for spec in batch.bots.values())
    log.warning("A worker died while playing %s.", printable(names))
    key = feed, _place(batch.slots[0])
    deaths[key] += 1
    if deaths[key] >= MOST_DEATHS:
        trusted = any(not spec.isolated for spec in batch.bots.values())
        advice = "With isolation: process, a crash is only the bot's fault." if trusted else ""
        raise ArenaError(
            f"The same batch has killed {MOST_DEATHS} workers. Its bots are {names}. "
            f"Stored games are safe. {advice}".strip()
        )
