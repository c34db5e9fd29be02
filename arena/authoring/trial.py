"""A trial is a few games of the bot that is being checked, against copies of one opponent."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from msgspec.structs import replace

from arena.config.schema import Setting
from arena.execution import seeds
from arena.execution.batch import Batch, BatchOptions, BatchResult, Table
from arena.execution.scheduler import Scheduler, Wanted
from arena.players.player import BotSpec
from arena.store.records import Record

HURRY_AFTER, STOP_AFTER = 3, 60
"""A bot that uses the clock is hurried after this many seconds of a batch, and then stopped."""


class Pairing(NamedTuple):
    """A Pairing is a setting and an opponent. Its label and its seed decide the deals."""

    setting: Setting
    opponent: BotSpec
    prefix: str = ""
    """The prefix marks a setting that comes from one of the config's tournaments."""
    seed: int = 0

    @property
    def label(self) -> str:
        return f"{self.prefix}{self.opponent.name}-{self.setting.players}"


class Trial(Scheduler):
    """A Trial plays the games with these `numbers`, and passes each result to `on_result`.

    The bot that is being checked has the id 0.
    """

    def __init__(
        self,
        bot: BotSpec,
        pairing: Pairing,
        numbers: Collection[int],
        on_result: Callable[[BatchResult], object],
        time_each_move: bool = False,
    ) -> None:
        seats = tuple(range(pairing.setting.players))
        copies = [replace(pairing.opponent, name=f"opponent {n}") for n in seats[1:]]
        super().__init__(pairing.setting, [bot, *copies])
        self.options = BatchOptions(
            time_each_move=time_each_move, hurry_after=HURRY_AFTER, stop_after=STOP_AFTER
        )
        table_seed = seeds.table_seed(pairing.seed, pairing.label, [])
        self._wanted = Wanted(Table(0, seats, table_seed), numbers)
        self.pairing, self._on_result = pairing, on_result
        self.records: dict[int, Record] = {}

    @property
    def is_complete(self) -> bool:
        return len(self.records) == len(self._wanted.numbers)

    def wanted(self) -> list[Wanted]:
        return [self._wanted]

    def take(self, batch: Batch, result: BatchResult) -> None:
        self.records |= {record.number: record for record in result.records.values()}
        self._on_result(result)
