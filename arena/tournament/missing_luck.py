"""Working out the luck of games that are stored without it. No bot is started."""

from collections.abc import Iterable, Iterator, Sequence

from arena.config.schema import Setting
from arena.execution.batch import MOST_GAMES_FOR_A_BOT, Batch, BatchOptions, BatchResult, Table
from arena.execution.scheduler import Scheduler, Wanted
from arena.players.player import BotSpec
from arena.store.records import Tournament
from arena.store.writer import TournamentWriter, Writer


class MissingLuck(Scheduler):
    options = BatchOptions(luck=True)

    def __init__(
        self,
        setting: Setting,
        bots: Sequence[BotSpec],
        tables: Iterable[Table],
        tournament: Tournament,
        store: Writer,
        stored: TournamentWriter,
    ) -> None:
        super().__init__(setting, bots)
        self._tables, self._tournament = tables, tournament
        self._store, self._stored = store, stored
        self.recall = lambda slot: stored.course(self._names(slot.table), slot.number)
        self.done = 0

    def _names(self, table: Table) -> list[str]:
        return [self._tournament.entries[bot].seed_name for bot in table.bots]

    def wanted(self) -> Iterator[Wanted]:
        games, step = self._tournament.games, MOST_GAMES_FOR_A_BOT * self.setting.players
        for table in self._tables:
            for start in range(0, games, step):
                span = range(start, min(games, start + step))
                if numbers := self._stored.without_luck(self._names(table), span):
                    yield Wanted(table, numbers)

    def take(self, batch: Batch, result: BatchResult) -> None:
        self.dropped.update(result.changed)
        with self._store.transaction():
            for index, luck in result.luck.items():
                table, number = batch.slots[index]
                self._stored.add_luck(self._names(table), {number: luck})
        self.done += len(result.luck)
