"""This module plays one game, with the bots seated in the order given."""

from collections.abc import Sequence

from arena.config.schema import Setting
from arena.errors import InputError
from arena.execution import seeds
from arena.execution.batch import Batch, BatchResult, Table
from arena.execution.game_in_progress import GameInProgress
from arena.execution.scheduler import Scheduler, Wanted
from arena.games import State
from arena.players.player import BotSpec
from arena.store.games import StoredGame
from arena.store.records import Record


class SingleGame(Scheduler):
    _record: Record

    def __init__(self, setting: Setting, bots: Sequence[BotSpec], seed: int) -> None:
        super().__init__(setting, bots)
        table_seed = seeds.table_seed(seed, "game", [])
        self._deal = seeds.deal_seed(table_seed, 0)
        seating = self._seating = seeds.seating(self._deal, len(bots), 0)
        # The deal draws the seats, so the table lists the bots in the order that undoes the draw.
        self._table = Table(0, tuple(map(seating.index, range(len(bots)))), table_seed)

    def wanted(self) -> list[Wanted]:
        return [Wanted(self._table, [0])]

    def take(self, batch: Batch, result: BatchResult) -> None:
        if result.changed:
            raise InputError("A bot's files changed during the game. Play it again.")
        for record in result.records.values():
            self._record = record

    def begin(self, state: State) -> GameInProgress:
        """Return the game at its start, for a caller that plays it without an executor."""
        bot_seeds = seeds.bot_seeds(self._deal, len(self.bots), 0, by_seat=False)
        plays_on, openings = self.setting.score_decides, self.setting.openings
        return GameInProgress(state, self._deal, bot_seeds, self._seating, 0, plays_on, openings)

    def played(self, names: Sequence[str], record: Record | None = None) -> StoredGame:
        members = [names[i] for i in self._table.bots]
        return StoredGame.unstored(self.setting, "game", members, record or self._record)
