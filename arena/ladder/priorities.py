"""The order in which a ladder plays the games that a tournament lacks."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, repeat
from typing import NamedTuple

from arena.execution.batch import Slot
from arena.execution.scheduler import Wanted


class Priorities(NamedTuple):
    first_meetings: list[Wanted]
    """These give a deal to each two quick bots that have not met, for an early rating."""
    rest: list[Wanted]
    """These are the other games among quick bots."""
    slow: dict[int, Iterator[Wanted]]
    """A slow bot has the games in which it is the slowest: a deal at each table, then the next."""


def _singly_by_deal(wanted: Sequence[Wanted], players: int) -> Iterator[Wanted]:
    lines = [map(Slot, repeat(table), numbers) for table, numbers in wanted]
    slots = heapq.merge(*lines, key=lambda slot: (slot.number // players, slot.table.seed))
    return (Wanted(table, [number]) for table, number in slots)


def by_priority(wanted: Iterable[Wanted], players: int, slow: Mapping[int, float]) -> Priorities:
    """Divide the wanted games. `slow` has the seconds that each slow bot needs for a game."""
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

    first_meetings, rest = [], []
    for table, numbers in quick:
        if table in chosen and (first := [n for n in numbers if n < players]):
            first_meetings.append(Wanted(table, first))
            numbers = [n for n in numbers if n >= players]
        if numbers:
            rest.append(Wanted(table, numbers))
    slow_games = {bot: _singly_by_deal(games, players) for bot, games in slowed.items()}
    return Priorities(first_meetings, rest, slow_games)
