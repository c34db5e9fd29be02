"""This module decides in which order a ladder plays the games that a tournament lacks."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, repeat
from typing import NamedTuple

from arena.execution.batch import Slot
from arena.execution.scheduler import Wanted


class Priorities(NamedTuple):
    first_meetings: list[Wanted]
    """These give a deal to each pair of quick bots that have not met, for an early rating."""
    rest: list[Wanted]
    """These are the other games among quick bots."""
    slow: dict[int, Iterator[Wanted]]
    """This maps each slow bot to the games in which it is the slowest, one deal after another."""


def _singly_by_deal(wanted: Sequence[Wanted], players: int) -> Iterator[Wanted]:
    lines = [map(Slot, repeat(table), numbers) for table, numbers in wanted]
    slots = heapq.merge(*lines, key=lambda slot: (slot.number // players, slot.table.seed))
    return (Wanted(table, [number]) for table, number in slots)


def by_priority(wanted: Iterable[Wanted], players: int, slow: Mapping[int, float]) -> Priorities:
    """Divide the wanted games. `slow` has the seconds that each slow bot needs for a game."""
    quick: list[Wanted] = []
    slowed: dict[int, list[Wanted]] = {}
    for games in wanted:
        slowest = max(games.table.bots, key=lambda bot: slow.get(bot, 0))
        (slowed.setdefault(slowest, []) if slowest in slow else quick).append(games)

    untried = {table for table, numbers in quick if next(iter(numbers)) < players}
    tried = {table for table, _ in quick} - untried
    met = {pair for table in tried for pair in combinations(table.bots, 2)}
    chosen = set()
    for table in sorted(untried, key=lambda table: table.seed):  # Seeds shuffle the tables.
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
