"""This module plays a knockout, once its league is over."""

from collections.abc import Mapping

from msgspec.structs import replace

from arena.execution.batch import Table
from arena.store.records import GAMES_IN_A_ROUND, Knockout, Match, Record, Tournament
from arena.tournament import bracket
from arena.tournament.comparison import score_of, share_beaten
from arena.tournament.playoff import PlayoffRounds
from arena.tournament.round_robin_rounds import RoundRobinRounds
from arena.tournament.rounds import DerivedRounds, Retry
from arena.tournament.storing import StoredTables
from arena.tournament.strengths import Strengths

League = RoundRobinRounds | PlayoffRounds


class KnockoutRounds(DerivedRounds):
    """KnockoutRounds derive the whole bracket from the stored games, whenever a round has ended.

    A level match asks for twice as many further deals each time, and counts only those that decide.
    """

    def __init__(self, tables: StoredTables, knockout: Knockout, league: League | None) -> None:
        super().__init__(tables, tables.plan.games)
        self.name, self._knockout, self._league = tables.plan.tournament.name, knockout, league
        self._decided: dict[tuple[int, tuple[int, int]], Match] = {}
        self._spans: dict[str, tuple[int, int]] = {}
        self._wanted: dict[Table, range] = {}

    def resume(self, retry: Retry) -> None:
        super().resume(retry)
        self._tables.writer.enter(self._tables.plan.tournament.entries, self._tables.file_names)
        self._tables.writer.place_only(())

    @property
    def can_begin(self) -> bool:
        return self._league is None or self._league.is_over

    def _seeds(self) -> tuple[int, ...]:
        """Return the league's best of the bots that may take part, and then the guests."""
        knockout, ranked = self._knockout, []
        if self._league is None:
            return knockout.order[: knockout.top]
        league = self._league.tournament
        candidates = {name: at for at, name in enumerate(self._tables.plan.seed_names)}
        for bot in Strengths.of(self._league.read()).order:
            if (candidate := candidates.get(league.entries[bot].seed_name)) is not None:
                ranked.append(candidate)
        return (*ranked[: knockout.top], *knockout.order)

    def next_games(self) -> Mapping[Table, range]:
        seeds = self._seeds() if self._knockout.seeds is None else self._knockout.seeds
        self._knockout, self._wanted = replace(self._knockout, seeds=seeds), {}
        rounds = bracket.rounds_of(seeds, self._knockout.third_place, self._decide)
        self._knockout = replace(
            self._knockout, rounds=tuple(map(tuple, rounds)), is_finished=not self._wanted
        )
        return self._wanted

    def _whole_deals(self, table: Table, start: int) -> list[Record]:
        """Return a table's games from the number `start` on, up to the first unfinished deal."""
        stored = {
            game.number: game
            for game in self._tables.writer.records(self._tables.names(table.bots))
        }
        games: list[Record] = []
        while {number := start + len(games), number + 1} <= stored.keys():
            games += stored[number], stored[number + 1]
        return games

    def _decide(self, dice: int, bots: tuple[int, int]) -> Match:
        if (dice, bots) in self._decided:
            return self._decided[dice, bots]
        seeds, deals = self._knockout.seeds or (), self._tables.plan.tournament.games // 2
        table = self.table(dice * len(seeds) + min(map(seeds.index, bots)), bots)
        start, label = dice * GAMES_IN_A_ROUND, self._tables.label(table.bots)
        games = self._whole_deals(table, start)
        members = int(bots[0] > bots[1]), int(bots[0] < bots[1])
        shares = [share_beaten(game, members[0])[1] for game in games]
        results = [(share, 1 - share) for share in shares]
        if is_for_points := self._tables.plan.tournament.score_decides:
            results = [(score_of(game, members[0]), score_of(game, members[1])) for game in games]
        by_game = [own - other for own, other in results]
        leads = [one + other for one, other in zip(by_game[::2], by_game[1::2])]
        deciding = bracket.deals_that_decide(leads, deals)
        counted = shares[: 2 * deciding] if deciding else shares
        self._spans[label] = start, start + len(counted)
        match = Match(bots, (counted.count(1), counted.count(0)), None, label)
        if is_for_points:
            sums = (round(sum(side), 6) + 0.0 for side in zip(*results[: len(counted)]))
            match = replace(match, scores=tuple(sums))
        if deciding is None:
            further = max(1, len(leads) - deals) if len(leads) >= deals else deals - len(leads)
            end = min(2 * deals, len(leads) + further)
            self._wanted[table] = range(start + len(games), start + 2 * end)
            return match
        lead = sum(leads[:deciding])
        through = min(bots, key=seeds.index) if abs(lead) < 1e-9 else bots[lead < 0]
        self._decided[dice, bots] = replace(match, through=through)
        return self._decided[dice, bots]

    def describe_in(self, tournaments: dict[str, Tournament]) -> None:
        planned = self._tables.writer.tournament
        tournaments[self.name] = replace(planned, knockout=self._knockout, spans=dict(self._spans))
