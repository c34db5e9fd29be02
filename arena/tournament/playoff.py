"""In a playoff, a round robin goes on among those who could still be first."""

from collections.abc import Mapping

from msgspec.structs import replace

from arena.execution.batch import Table
from arena.rating.contenders import contenders, looks
from arena.store.records import Playoff, Tournament
from arena.store.tournaments import StoredTournament
from arena.tournament.plan import PLAYOFF_SUFFIX
from arena.tournament.round_robin_rounds import RoundRobinRounds
from arena.tournament.rounds import DerivedRounds
from arena.tournament.schedule import Schedule
from arena.tournament.strengths import Strengths

_AFTER_THE_SCHEDULE = 1 << 62
"""Tables that the round robin did not have get positions from here on."""


class PlayoffRounds(DerivedRounds):
    def __init__(self, league: RoundRobinRounds) -> None:
        plan = league.plan
        super().__init__(league.current.tables, plan.most_playoff_games)
        self.name, self._league = league.name + PLAYOFF_SUFFIX, league
        self._playoff, self._looks = Playoff(), 0
        self._spans: dict[str, tuple[int, int]] = {}

    @property
    def can_begin(self) -> bool:
        return self._league.is_over

    @property
    def tournament(self) -> Tournament:
        return replace(self._league.tournament, playoff=self._playoff, spans=dict(self._spans))

    def read(self) -> StoredTournament:
        return self._tables.read(self.tournament)

    def next_games(self) -> Mapping[Table, range]:
        so_far = self.tournament
        strengths = Strengths.of(self.read())
        left = contenders(strengths.gaps_to_leader())
        self._playoff, self._looks = replace(self._playoff, contenders=(*left,)), self._looks + 1
        planned = looks(so_far.games, so_far.players)
        if len(left) < 2 or self._looks == len(planned):
            verdict = "decided" if len(left) == 1 else "undecided"
            self._playoff = replace(self._playoff, verdict=verdict)
            return {}
        # If too few are left to fill a table, the next best take the other seats.
        others = [bot for bot in strengths.order if bot not in left]
        seated = sorted(left + others[: max(0, so_far.players - len(left))])
        return self._games_among(seated, planned[self._looks])

    def _games_among(self, bots: list[int], games: int) -> dict[Table, range]:
        """Bring the tables of these bots to so many games. A sampled round robin stays sampled."""
        league, tables, further = self._league.tournament, self._tables, 0
        names = [league.entries[bot].seed_name for bot in bots]
        schedule = Schedule(names, league.players, (), league.tables, league.name)
        wanted = {}
        for members in schedule:
            table = self.table(_AFTER_THE_SCHEDULE + len(self._spans), (bots[at] for at in members))
            label = tables.label(table.bots)
            has_met = (
                tables.writer.position_of(table.bots, _AFTER_THE_SCHEDULE) < _AFTER_THE_SCHEDULE
            )
            _, counted = self._spans.get(label, (0, league.games if has_met else 0))
            self._spans[label], wanted[table] = (0, games), range(counted, games)
            further += games - counted
        further += self._playoff.further_games
        self._playoff = replace(self._playoff, further_games=further)
        return wanted

    def describe_in(self, tournaments: dict[str, Tournament]) -> None:
        tournaments[self._league.name] = self.tournament
