"""Grouping the games that a scheduler wants into batches."""

import heapq
from collections import Counter, deque
from collections.abc import Iterator

from arena.execution.batch import MOST_GAMES_IN_BATCH, Batch, BatchResult, Begun, Slot, Table
from arena.execution.scheduler import Scheduler

MOST_BOTS_IN_BATCH = 16
"""And so running at once in one worker."""
BATCH_SECONDS = 2.0
FIRST_GAMES = 2
"""In a batch with a bot whose pace is still unknown."""


class Batcher:
    """Batches come earliest first, are sized by their bots' pace, and never hold a deal twice."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self._deals = self._by_deal()
        self._held: list[Slot] | None = None
        self._lines: list[tuple[tuple[int, int], deque[Slot]]] = []
        self._pace: dict[int, float] = {}
        self._begun: dict[Slot, Begun] = {}

    def _by_deal(self) -> Iterator[list[Slot]]:
        players = self.scheduler.setting.players
        for table, numbers in self.scheduler.wanted():
            deals: dict[int, list[Slot]] = {}
            for number in sorted(numbers):
                deals.setdefault(number // players, []).append(Slot(table, number))
            yield from deals.values()

    def _refill(self) -> None:
        """Line up the next deals, each rotation in a line of its own."""
        lines: list[deque[Slot]] = [deque() for _ in range(self.scheduler.setting.players)]
        bots: set[int] = set()
        while len(lines[0]) < MOST_GAMES_IN_BATCH:
            deal, self._held = self._held or next(self._deals, None), None
            if deal is None:
                break
            bots.update(deal[0].table.bots)
            if len(bots) > MOST_BOTS_IN_BATCH and lines[0]:
                self._held = deal
                break
            for line, slot in zip(lines, deal):
                line.append(slot)
        for line in lines:
            self._line_up(line)

    def _line_up(self, line: deque[Slot]) -> None:
        if line:
            heapq.heappush(self._lines, (line[0].place, line))

    def _take_from(self, line: deque[Slot]) -> list[Slot]:
        slots = []
        seconds, table, cost = 0.0, None, 0.0
        while line and seconds < BATCH_SECONDS:
            slot = line.popleft()
            if slot.table is not table:
                table, cost = slot.table, self._seconds_a_game(slot.table)
            if self.scheduler.dropped.isdisjoint(slot.table.bots):
                slots.append(slot)
                seconds += cost
        return slots

    def next_batch(self, batch_id: int) -> Batch | None:
        scheduler = self.scheduler
        while not scheduler.finished:
            if not self._lines:
                self._refill()
            if not self._lines:
                break
            _, line = heapq.heappop(self._lines)
            slots = self._take_from(line)
            self._line_up(line)
            if slots:
                tables = {slot.table for slot in slots}
                bots = {bot: scheduler.bots[bot] for table in tables for bot in table.bots}
                batch = Batch(batch_id, scheduler.setting, bots, slots, scheduler.options)
                if self._begun:
                    known = ((index, self._begun.pop(s, None)) for index, s in enumerate(slots))
                    batch.begun = {index: begun for index, begun in known if begun}
                return batch
        return None

    def _seconds_a_game(self, table: Table) -> float:
        if all(bot in self._pace for bot in table.bots):
            return sum(self._pace[bot] for bot in table.bots)
        return BATCH_SECONDS / FIRST_GAMES

    def settle(self, batch: Batch, result: BatchResult) -> None:
        """Learn the bots' pace, and line up again what was not finished."""
        played: Counter[int] = Counter()
        for table, games in Counter(batch.slots[i].table for i in result.records).items():
            played.update(dict.fromkeys(table.bots, games))
        for bot, games in played.items():
            # A bot that was slow a moment ago may be again, so its batches grow only by doubling.
            seconds = result.efforts[bot].seconds / games
            self._pace[bot] = max(seconds, self._pace.get(bot, 0) / 2)
        for index, begun in (batch.begun | result.begun).items():
            if index not in result.records:
                self._begun[batch.slots[index]] = begun
        self._line_up(deque(s for i, s in enumerate(batch.slots) if i not in result.records))
