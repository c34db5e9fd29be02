"""A schedule says which tables a tournament plays, and in which order."""

from collections.abc import Collection, Iterator, Sequence

from arena.tournament.sampling import Groups, Members, count_tables, every_table, sample


class Schedule:
    """A Schedule counts its tables at once, and lists them only as far as it is read."""

    def __init__(
        self,
        names: Sequence[str],
        players: int,
        gauntlet: Collection[str] = (),
        max_tables: int | None = None,
        seed: str = "",
    ) -> None:
        self._names, self._seed = names, seed
        if len(names) - len(gauntlet) < players:
            gauntlet = ()  # Every table has one of its bots anyway.
        runners = [bot for bot, name in enumerate(names) if name in gauntlet]
        self.runners = frozenset(runners)
        """Every table has one of these bots, unless there are none."""
        others = [bot for bot, name in enumerate(names) if name not in gauntlet]
        # Tables with one of the gauntlet's bots come first, then those with two, and so on.
        self._kinds: list[Groups] = [
            [(runners, seats), (others, players - seats)]
            for seats in (range(1, players + 1) if gauntlet else [0])
        ]
        possible = sum(map(count_tables, self._kinds))
        self.tables = min(possible, max_tables or possible)
        self.is_sample = self.tables < possible
        self.fewest_tables = max(len(runners), -(-(len(names) - 1) // (players - 1)))
        """It takes at least this many tables to connect all the bots."""
        self._sample: list[Members] = []

    def tables_without(self, bots: Collection[int]) -> int:
        left, without = self.tables, 0
        for groups in self._kinds:
            if left < count_tables(groups):
                return without + sum(map(set(bots).isdisjoint, self._sampled(groups, left)))
            remaining = [([bot for bot in group if bot not in bots], n) for group, n in groups]
            without += count_tables(remaining)
            left -= count_tables(groups)
        return without

    def tables_with(self, bots: Collection[int]) -> set[Members]:
        """Return the tables at which one of these bots sits. Only a sample is read whole."""
        if self.is_sample:
            return {table for table in self if any(bot in bots for bot in table)}
        tables: set[Members] = set()
        for groups in self._kinds:
            for at, (group, seats) in enumerate(groups):
                for bot in set(bots).intersection(group) if seats else ():
                    mates = [other for other in group if other != bot]
                    rest = [*groups[:at], *groups[at + 1 :], (mates, seats - 1)]
                    tables.update(every_table([([bot], 1), *rest]))
        return tables

    def _sampled(self, groups: Groups, size: int) -> list[Members]:
        if size and not self._sample:
            self._sample = sample(self._names, groups, size, self._seed)
        return self._sample

    def __iter__(self) -> Iterator[Members]:
        left = self.tables
        for groups in self._kinds:
            if left < count_tables(groups):
                yield from self._sampled(groups, left)
                return
            yield from every_table(groups)
            left -= count_tables(groups)
