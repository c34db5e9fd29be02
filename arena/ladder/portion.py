"""A portion is those games of a ladder's tournament that have one priority."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from arena.execution.batch import Batch, BatchResult
from arena.execution.scheduler import Scheduler, Wanted
from arena.tournament.round_robin import RoundRobin

SLOW_GAME = 0.5
"""A bot is slow once it needs this many seconds for a game, until it needs only half as many."""

GameAndBot = tuple[str, int]
"""A bot has a pace in each game that it plays, so this is a game's name and a bot's id."""


class Portion(Scheduler):
    """A Portion wants some games of a round robin, and may outlast its plan."""

    def __init__(
        self,
        round_robin: RoundRobin,
        wanted: Iterable[Wanted],
        take: Callable[["Portion", Batch, BatchResult], None],
        slow_bot: GameAndBot | None = None,
    ) -> None:
        super().__init__(round_robin.setting, round_robin.bots, round_robin.bots_by_id)
        self.name, self.games_played = round_robin.tournament.name, 0
        self.follow(round_robin)
        self.paces = round_robin.paces
        self.slow_bot, self._wanted, self._take = slow_bot, wanted, take
        if slow_bot:  # Its games are handed out one by one, in their order.
            self.options, self.look_ahead = round_robin.options, 1
        else:
            self.options = replace(round_robin.options, slow_game=SLOW_GAME)

    def follow(self, round_robin: RoundRobin) -> None:
        """Go on with the bots of a later plan. A bot that has once been dropped here stays so."""
        self.dropped |= round_robin.dropped | (self.bots_by_id.keys() - round_robin.bots_by_id)
        self.bots, self.bots_by_id = round_robin.bots, round_robin.bots_by_id
        self.troubled = round_robin.troubled

    def wanted(self) -> Iterable[Wanted]:
        return self._wanted

    def take(self, batch: Batch, result: BatchResult) -> None:
        self.games_played += len(result.records)
        self._take(self, batch, result)
