"""This module works out the luck of games that are stored without it. No bot is started."""

from collections.abc import Callable, Iterable, Iterator

from arena.execution.batch import Batch, BatchOptions, BatchResult, Table
from arena.execution.scheduler import DEALS_IN_A_SLICE, Scheduler, Wanted
from arena.store.writer import TournamentWriter, Writer


class MissingLuck(Scheduler):
    options = BatchOptions(luck=True)

    def __init__(
        self,
        round_robin: Scheduler,
        tables: Iterable[Table],
        names_of: Callable[[tuple[int, ...]], list[str]],
        games: int,
        store: Writer,
        stored: TournamentWriter,
    ) -> None:
        super().__init__(round_robin.setting, round_robin.bots, round_robin.bots_by_id)
        self._tables, self._names_of, self._games = tables, names_of, games
        self._store, self._stored = store, stored
        self.recall = lambda slot: stored.game_so_far(names_of(slot.table.bots), slot.number)
        self.done = 0

    def wanted(self) -> Iterator[Wanted]:
        games, step = self._games, DEALS_IN_A_SLICE * self.setting.players
        for table in self._tables:
            for start in range(0, games, step):
                span = range(start, min(games, start + step))
                if numbers := self._stored.without_luck(self._names_of(table.bots), span):
                    yield Wanted(table, numbers)

    def take(self, batch: Batch, result: BatchResult) -> None:
        self.dropped.update(result.changed)
        with self._store.transaction():
            for index, luck in result.luck.items():
                table, number = batch.slots[index]
                self._stored.add_luck(self._names_of(table.bots), {number: luck})
        self.done += len(result.luck)
