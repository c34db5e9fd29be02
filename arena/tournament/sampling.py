"""This module draws a balanced, connected sample of tables.

Candidates come in an order that depends only on the seed and their own bots' names, and each is
taken unless one of its bots or pairs already has its share. So a new bot changes few of them. The
last places are filled, balanced and connected by small repairs.
"""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import combinations, islice, permutations, product
from math import comb, prod

import numpy as np

from arena.rating.deals import Array

Members = tuple[int, ...]
"""Members are the numbers of a table's bots, in ascending order."""
Groups = Sequence[tuple[Sequence[int], int]]
"""Groups lists groups of bots, each with the number of seats that it gets at every table."""
_LOTS_AT_ONCE = 15_000
"""This many random lots are drawn at once, so that they stay in the processor's cache."""


def sample(names: Sequence[str], groups: Groups, size: int, seed: str) -> list[Members]:
    digests = (blake2b(f"{seed} {name}".encode(), digest_size=8).digest() for name in names)
    keys = np.frombuffer(b"".join(digests), "<u8")
    groups = [(sorted(bots, key=lambda bot: int(keys[bot])), n) for bots, n in groups if n]
    design = _Design(len(names), groups, size)
    design.take_fitting(_candidates(keys, groups, size))
    design.fill()
    design.balance()
    design.spread_pairs()
    design.connect()
    return sorted(design.tables)


def _scramble(x: Array) -> Array:
    """Hash each number of the array in place, and return the array."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        x ^= x >> np.uint64(shift)
        x *= np.uint64(factor)
    x ^= x >> np.uint64(31)
    return x


def count_tables(groups: Groups) -> int:
    return prod(comb(len(bots), seats) for bots, seats in groups)


def every_table(groups: Groups) -> Iterator[Members]:
    """Yield every table, beginning with those of each group's first bots."""
    (bots, seats), *rest = groups
    for these in combinations(bots, seats):
        for those in every_table(rest) if rest else [()]:
            yield tuple(sorted(these + those))


def _candidates(keys: Array, groups: Groups, size: int) -> Iterator[Members]:
    if count_tables(groups) <= max(4 * size, 20_000):
        tables = list(every_table(groups))
        order = _scramble(keys[np.array(tables)].sum(axis=1)).argsort()
        yield from (tables[i] for i in order)
        return
    # In each draw every bot has a lot of its own, and the lowest lots make the table.
    draws = -(-min(40 * size, 3 * size + 100_000) // 512) * 512
    at_once = max(1, _LOTS_AT_ONCE // len(keys))
    keyed = [(np.array(bots), keys[list(bots)], seats) for bots, seats in groups]
    for first in range(0, draws, at_once):
        salts = _scramble(np.arange(first, min(draws, first + at_once), dtype=np.uint64))[:, None]
        drawn = [bots[_lowest(_scramble(lots + salts), seats)] for bots, lots, seats in keyed]
        yield from map(tuple, np.sort(np.hstack(drawn), axis=1).tolist())


def _lowest(lots: Array, count: int) -> Array:
    """Return the columns of each row's `count` lowest lots. Those lots are overwritten."""
    rows, places = np.arange(len(lots)), []
    for _ in range(count):
        places.append(lots.argmin(axis=1))
        lots[rows, places[-1]] = np.iinfo(np.uint64).max
    return np.column_stack(places)


def _swapped(table: Members, out: int, into: int) -> Members:
    return tuple(sorted(into if bot == out else bot for bot in table))


class _Design:
    def __init__(self, bots: int, groups: Groups, size: int) -> None:
        self.tables: dict[Members, None] = {}
        self._groups, self._size = groups, size
        self._group = {bot: g for g, (members, _) in enumerate(groups) for bot in members}
        self._at: list[dict[Members, None]] = [{} for _ in range(bots)]
        self._met = [[0] * bots for _ in range(bots)]
        self._most_sittings = [-(-size * seats // len(members)) for members, seats in groups]
        self._fair_meetings = [[0.0] * len(groups) for _ in groups]
        for (g, (these, seats)), (h, (those, other)) in product(enumerate(groups), repeat=2):
            share = seats * (other - (g == h)) / (len(these) * max(1, len(those) - (g == h)))
            self._fair_meetings[g][h] = size * share

    def _change(self, remove: Iterable[Members], add: Iterable[Members]) -> None:
        for tables, step in ((remove, -1), (add, 1)):
            for table in tables:
                for index in (self.tables, *(self._at[bot] for bot in table)):
                    if step > 0:
                        index[table] = None
                    else:
                        del index[table]
                for a, b in combinations(table, 2):
                    self._met[a][b] += step
                    self._met[b][a] += step

    def _fair(self, a: int, b: int) -> float:
        return self._fair_meetings[self._group[a]][self._group[b]]

    def _sittings(self, bot: int) -> int:
        return len(self._at[bot])

    def take_fitting(self, candidates: Iterable[Members]) -> None:
        met, group, fair = self._met, self._group, self._fair_meetings
        has_sat_enough: set[int] = set()
        for table in candidates:
            if len(self.tables) == self._size:
                return
            if table in self.tables or not has_sat_enough.isdisjoint(table):
                continue
            for a, b in combinations(table, 2):
                if met[a][b] >= fair[group[a]][group[b]]:
                    break
            else:
                self._change([], [table])
                for bot in table:
                    if len(self._at[bot]) >= self._most_sittings[group[bot]]:
                        has_sat_enough.add(bot)

    def fill(self) -> None:
        """Add tables of the bots that sit least and have met least."""
        met, sittings = np.array(self._met), np.array(list(map(len, self._at)))
        groups = [(np.array(bots), seats) for bots, seats in self._groups]
        while len(self.tables) < self._size:
            chosen: list[int] = []
            load, orders = sittings.copy(), []
            for rest, seats in groups:
                for _ in range(seats):
                    order = rest[load[rest].argsort(kind="stable")]
                    chosen.append(order.item(0))
                    rest = order[1:]
                    load += met[chosen[-1]]
                orders.append((chosen[-seats:] + rest.tolist(), seats))
            table = next(t for t in every_table(orders) if t not in self.tables)
            self._change([], [table])
            for bot in table:
                sittings[bot] += 1
            for a, b in permutations(table, 2):
                met[a, b] += 1

    def _crowding(self, table: Members, out: int, into: int) -> int:
        """Return half of what the sum of squared meetings grows by if `into` takes `out`'s seat."""
        return sum(self._met[into][b] - self._met[out][b] + 1 for b in table if b != out)

    def _openings(self, out: int, into: int) -> Iterator[Members]:
        """Yield the tables at which `into` could take `out`'s seat, the latest first."""
        for table in reversed(self._at[out]):
            if into not in table and _swapped(table, out, into) not in self.tables:
                yield table

    def _best_opening(self, out: int, into: int) -> Members | None:
        options = islice(self._openings(out, into), 40)
        return min(options, key=lambda table: self._crowding(table, out, into), default=None)

    def balance(self) -> None:
        for bots, _ in self._groups:
            while True:
                least, most = min(bots, key=self._sittings), max(bots, key=self._sittings)
                table = self._best_opening(most, least)
                if self._sittings(most) - self._sittings(least) <= 1 or table is None:
                    break
                self._change([table], [_swapped(table, most, least)])

    def _trade(self, table: Members, out: int, other: Members, into: int) -> list[Members] | None:
        """Let two bots of a group trade tables, if that makes two new ones."""
        new = [_swapped(table, out, into), _swapped(other, into, out)]
        if self._group[out] != self._group[into] or into in table or out in other:
            return None
        if any(traded in self.tables for traded in new):
            return None
        self._change([table, other], new)
        return new

    def spread_pairs(self) -> None:
        """Bring together the pairs that have met much less than is fair."""
        if 0.8 * max(map(max, self._fair_meetings)) < 1:
            return
        for a, b in combinations(sorted(self._group), 2):
            while self._met[a][b] + 1 <= 0.8 * self._fair(a, b) and self._introduce(a, b):
                pass

    def _introduce(self, host: int, guest: int) -> bool:
        seats = [
            (self._crowding(table, out, guest), table, out)
            for table in islice(reversed(self._at[host]), 40)
            for out in table
            if out != host and guest not in table
        ]
        for cost, table, out in sorted(seats)[:8]:
            other = self._best_opening(guest, out)
            if not other or host in other or cost + self._crowding(other, guest, out) >= 0:
                continue
            if self._trade(table, out, other, guest):
                return True
        return False

    def connect(self) -> None:
        """Trade seats between unconnected parts of the field, until all bots are connected.

        One of the two seats lies on a cycle, so its part does not fall apart without it.
        """
        while True:
            part, spare = self._parts()
            if not spare or len({part[bot] for bot in self._group}) == 1:
                return
            table, out = spare[-1]
            across = ((t, bot) for t in self.tables if part[t[0]] != part[out] for bot in t)
            if not any(self._trade(table, out, other, into) for other, into in across):
                return

    def _parts(self) -> tuple[list[int], list[tuple[Members, int]]]:
        """Return each bot's connected part, and the seats that no part needs to stay connected."""
        parent = list(range(len(self._at)))

        def root(bot: int) -> int:
            while parent[bot] != bot:
                parent[bot] = bot = parent[parent[bot]]
            return bot

        spare = []
        for table in self.tables:
            for bot in table[1:]:
                if root(bot) == root(table[0]):
                    spare.append((table, bot))
                parent[root(bot)] = root(table[0])
        return list(map(root, range(len(parent)))), spare
