"""The order in which a ladder plays what a tournament lacks."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, repeat
from typing import NamedTuple

from arena.execution.batch import Batch, BatchOptions, BatchResult, Slot
from arena.execution.scheduler import Scheduler, Wanted


class Share(Scheduler):
    """Some of another scheduler's games."""

    def __init__(
        self,
        whole: Scheduler,
        wanted: Iterable[Wanted],
        options: BatchOptions,
        take: Callable[[Batch, BatchResult], None],
    ) -> None:
        super().__init__(whole.setting, whole.bots)
        self.options, self.dropped = options, whole.dropped
        self._whole, self._wanted, self._take = whole, wanted, take

    def wanted(self) -> Iterable[Wanted]:
        return self._wanted

    def take(self, batch: Batch, result: BatchResult) -> None:
        self._take(batch, result)
        self.troubled = self._whole.troubled


class Lanes(NamedTuple):
    first_look: list[Wanted]
    """A deal for each two bots that have not met."""
    rest: list[Wanted]
    slow: dict[int, Iterator[Slot]]
    """By the slowest bot at the table: a deal at each of its tables, then the next."""


def _by_deal(wanted: Sequence[Wanted], players: int) -> Iterator[Slot]:
    lines = [map(Slot, repeat(table), numbers) for table, numbers in wanted]
    return heapq.merge(*lines, key=lambda slot: (slot.number // players, slot.table.seed))


def split(wanted: Iterable[Wanted], players: int, slow: Mapping[int, float]) -> Lanes:
    """`slow` has the seconds that those bots need for a game."""
    quick: list[Wanted] = []
    slowed: dict[int, list[Wanted]] = {}
    for one in wanted:
        slowest = max(one.table.bots, key=lambda bot: slow.get(bot, 0))
        (slowed.setdefault(slowest, []) if slowest in slow else quick).append(one)

    untried = {one.table for one in quick if next(iter(one.numbers)) < players}
    tried = {one.table for one in quick} - untried
    met = {pair for table in tried for pair in combinations(table.bots, 2)}
    chosen = set()
    for table in sorted(untried, key=lambda table: table.seed):  # which spreads them evenly
        if not met.issuperset(pairs := list(combinations(table.bots, 2))):
            met.update(pairs)
            chosen.add(table)

    lanes = Lanes([], [], {bot: _by_deal(own, players) for bot, own in slowed.items()})
    for table, numbers in quick:
        if table in chosen and (first := [n for n in numbers if n < players]):
            lanes.first_look.append(Wanted(table, first))
            numbers = [n for n in numbers if n >= players]
        if numbers:
            lanes.rest.append(Wanted(table, numbers))
    return lanes
