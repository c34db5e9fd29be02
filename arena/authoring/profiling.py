"""`arena check --profile`: a few games of their own, in which the bot is sampled."""

from collections import defaultdict

import msgspec
from msgspec.structs import replace

from arena.config.schema import Setting
from arena.execution import seeds
from arena.execution.batch import Batch, BatchResult, Table
from arena.execution.scheduler import Scheduler, Wanted
from arena.players import profile
from arena.players.player import BotSpec

MOST_GAMES, SHOWN = 128, 10
MOVE_SECONDS = 30
"""A bot that overruns its limit is the one that most needs a profile."""


class HotLine(msgspec.Struct):
    file: str
    line: int
    function: str
    source: str
    share: float


class Profiling(Scheduler):
    def __init__(self, setting: Setting, bot: BotSpec, opponent: BotSpec) -> None:
        limits = replace(bot.limits, move_seconds=max(bot.limits.move_seconds, MOVE_SECONDS))
        copies = (replace(opponent, name=f"opponent {n}") for n in range(1, setting.players))
        super().__init__(setting, [replace(bot, limits=limits, profiled=True), *copies])
        self._seconds: defaultdict[profile.Spot, float] = defaultdict(float)

    def wanted(self) -> list[Wanted]:
        table = Table(0, tuple(range(self.setting.players)), seeds.table_seed(0, "profile", []))
        return [Wanted(table, range(MOST_GAMES))]

    def take(self, batch: Batch, result: BatchResult) -> None:
        for spot in result.efforts[0].spots if result.efforts else ():
            self._seconds[replace(spot, seconds=0)] += spot.seconds
        broke = any(own.fault.is_fatal for game in result.records.values() for own in game.faults)
        self.finished = broke or bool(result.changed) or self._total >= 0.9 * profile.SECONDS

    @property
    def _total(self) -> float:
        return sum(self._seconds.values())

    def lines(self) -> list[HotLine]:
        spots = sorted(self._seconds.items(), key=lambda item: -item[1])[:SHOWN]
        return [
            HotLine(spot.file, spot.line, spot.function, spot.source, round(own / self._total, 3))
            for spot, own in spots
            if own > 0.005 * self._total
        ]
