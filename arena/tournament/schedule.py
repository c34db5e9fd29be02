"""Which tables a tournament plays, in which order."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice
from math import comb

Members = tuple[int, ...]
"""A table's bots, by ascending number."""


class Schedule:
    """Counted at once, and listed only as far as it is read."""

    def __init__(
        self,
        names: Sequence[str],
        players: int,
        gauntlet: Collection[str] = (),
        max_tables: int | None = None,
        seed: str = "",
    ) -> None:
        self._names, self._players, self._seed = names, players, seed
        self._runners = [bot for bot, name in enumerate(names) if name in gauntlet]
        self._others = [bot for bot, name in enumerate(names) if name not in gauntlet]
        without_runners = comb(len(self._others), players) if gauntlet else 0
        self._possible = comb(len(names), players) - without_runners
        self.tables = min(self._possible, max_tables or self._possible)
        self.fewest_tables = -(-(len(names) - 1) // (players - 1))
        """With fewer, the bots cannot all be connected."""

    def __iter__(self) -> Iterator[Members]:
        return self._every_table() if self.tables == self._possible else iter(self._sample)

    def _every_table(self, fewest_runners: int = 1) -> Iterator[Members]:
        if not self._runners:
            yield from combinations(self._others, self._players)
        for runners in range(fewest_runners, self._players + 1):
            for these in combinations(self._runners, runners):
                for those in combinations(self._others, self._players - runners):
                    yield tuple(sorted(these + those))

    @cached_property
    def _sample(self) -> list[Members]:
        from arena.tournament.sampling import sample

        groups = [(self._others, self._players)]
        if self._runners:
            # One runner a table as far as that goes, and only then tables with several.
            single = len(self._runners) * comb(len(self._others), self._players - 1)
            if self.tables >= single:
                return list(islice(self._every_table(), self.tables))
            groups = [(self._runners, 1), (self._others, self._players - 1)]
        return sample(self._names, groups, self.tables, self._seed)
