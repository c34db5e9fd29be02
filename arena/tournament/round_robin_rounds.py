"""A round robin is played in one round or, if it has a `precision`, in growing ones."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from arena.execution.scheduler import Scheduler
from arena.store.records import Tournament
from arena.store.tournaments import StoredTournament
from arena.tournament import precision
from arena.tournament.plan import TournamentPlan
from arena.tournament.round_robin import RoundRobin
from arena.tournament.rounds import GameCounts, Retry, Rounds


class RoundRobinRounds(Rounds):
    """RoundRobinRounds play a tournament's tables. `begin` makes the scheduler of a round."""

    def __init__(
        self, plan: TournamentPlan, begin: Callable[[TournamentPlan], RoundRobin], is_finished: bool
    ) -> None:
        self.name, self.plan, self._begin = plan.tournament.name, plan, begin
        self._retry: Retry = "none"
        self._played_before = 0
        whole = plan.tournament
        self.current = self._round(whole.games if is_finished else precision.first_round(whole))
        if is_finished:
            self.current.want_nothing()

    def _round(self, games: int) -> RoundRobin:
        tournament = replace(self.plan.tournament, games=games)
        return self._begin(self.plan._replace(tournament=tournament))

    def resume(self, retry: Retry) -> None:
        # A later round must not set aside the games that this one has played again.
        self._retry = "changed" if retry == "all" else retry
        self.current.resume(retry)

    @property
    def schedulers(self) -> Sequence[Scheduler]:
        return [] if self.current.finished else [self.current]

    @property
    def must_advance(self) -> bool:
        so_far = self.current.tournament
        return bool(so_far.precision and not so_far.stop and self.current.is_complete)

    @property
    def tournament(self) -> Tournament:
        return self.current.tournament

    def read(self) -> StoredTournament:
        return self.current.tables.read(self.tournament)

    @property
    def is_over(self) -> bool:
        so_far = self.current.tournament
        return (not so_far.precision or bool(so_far.stop)) and self.current.is_complete

    def advance(self) -> None:
        last = self.current
        games = precision.next_round(self.read(), self.plan.tournament.games)
        if games is None or games == last.tournament.games:
            last.tournament = replace(last.tournament, stop="games" if games else "precision")
        else:
            self._played_before += last.played
            self.current = self._round(games)
            self.current.resume(self._retry)

    @property
    def counts(self) -> GameCounts:
        current, before = self.current, self._played_before
        planned = current.tournament.games * current.tournament.tables
        later = 0 if current.tournament.stop else self.plan.games - planned
        return GameCounts(
            before + current.played, before + current.expected, planned, current.to_play, later
        )

    def describe_in(self, tournaments: dict[str, Tournament]) -> None:
        tournaments[self.name] = self.current.tournament
