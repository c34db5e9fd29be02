"""This module plays a run whose plan keeps changing.

Batches in flight and games that wait stay valid after a change, because their bots keep their ids.
Slow bots play on separate workers, so that nobody waits behind them.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from pathlib import Path

from arena.execution.batch import Batch, BatchResult
from arena.execution.dispatcher import Dispatcher
from arena.execution.scheduler import Scheduler, Wanted
from arena.ladder.portion import SLOW_GAME, GameAndBot, Portion
from arena.ladder.priorities import by_priority
from arena.ladder.round_robin import LadderRoundRobin
from arena.store.writer import Writer
from arena.tournament.plan import Plan, TournamentPlan
from arena.tournament.round_robin import RoundRobin
from arena.tournament.runner import Output, RunInProgress, keep_files

MOST_PORTIONS = 100
"""Once this many portions of quick bots' games wait, a new plan divides all their games anew."""


class LadderGames:
    """LadderGames tells the dispatchers which games of the latest plan to play next.

    `quick` and `slow` may be one dispatcher, as for a cluster. Then slow bots get half of it.
    """

    _rounds: RunInProgress

    def __init__(
        self,
        store: Writer,
        log: logging.Logger,
        output: Output,
        quick: Dispatcher,
        slow: Dispatcher,
    ) -> None:
        self._store, self._log, self._output = store, log, output
        self._quick, self._slow = quick, slow
        self._dispatchers = [quick] if slow is quick else [slow, quick]
        self._paces: dict[GameAndBot, float] = {}
        """This maps each slow bot to the seconds that it needs for a game, and quick ones to 0."""
        self._seconds_spent: defaultdict[GameAndBot | None, float] = defaultdict(float)
        self._round_robins: dict[str, LadderRoundRobin] = {}
        """These are the present rounds of the tournaments, by name."""
        self._first_meetings: list[Portion] = []
        self._portions: list[Portion] = []
        self._matches: list[Scheduler] = []
        """A final plays these once its round robins are complete, and then has no portions left."""
        self._must_divide = False

    def enter(self, plan: Plan, seconds_a_game: Mapping[tuple[str, str], float]) -> None:
        """Play this plan from here on. `seconds_a_game` has the paces that the checks found."""
        with self._store.transaction():
            keep_files(plan, self._store)
            self._rounds = RunInProgress(plan, self._store, self._log, False, self._begin)
        self._output.follow(plan)
        keeping = not self._must_divide  # A slow newcomer is in none of the portions so far.
        for round_robin in self._rounds.round_robins:
            game = round_robin.setting.game
            for bot, entry in round_robin.entries_by_id.items():
                if (game, bot) not in self._paces:
                    self._note_pace((game, bot), seconds_a_game.get((entry.version, game), 0))
        self._seconds_spent.clear()
        self._divide(keeping)

    def _begin(
        self,
        plan: TournamentPlan,
        seed: int,
        store: Writer,
        log: logging.Logger,
        on_withdrawal: Callable[[], None],
    ) -> RoundRobin:
        name = plan.tournament.name
        earlier = self._round_robins.get(name)
        self._round_robins[name] = LadderRoundRobin(plan, seed, store, log, on_withdrawal, earlier)
        return self._round_robins[name]

    def step(self, checks_come_first: bool, free_cores: int) -> bool:
        """Play for a moment, and return whether there was anything to play.

        If `checks_come_first`, quick bots play only their first meetings. They leave
        `free_cores` of their workers idle, but never all. A lower priority would not do that, since
        Linux may share the processor equally among sessions, and each bot has its own.
        """
        if not self._matches and self._rounds.matches and self._have_all_tables():
            self._matches = self._rounds.matches
            self._quick.follow(self._matches)
        busy = [
            dispatcher.step(0.05, partial(self._in_turn, dispatcher, checks_come_first, free_cores))
            for dispatcher in self._dispatchers
        ]
        self._output.store_in(self._store)
        if self._rounds.must_advance:
            with self._store.transaction():
                self._rounds.advance()
        elif not self._must_divide:
            return any(busy)
        self._divide()
        return True

    @property
    def is_complete(self) -> bool:
        return self._have_all_tables() and not self._rounds.matches

    def _have_all_tables(self) -> bool:
        return all(round_robin.is_complete for round_robin in self._rounds.round_robins)

    def add_missing_luck(self) -> None:
        """Work out the luck of the games that were stored before their tournament asked for it."""
        round_robins = self._rounds.round_robins
        self._quick.play(
            [
                round_robin.missing_luck()
                for round_robin in round_robins
                if round_robin.tournament.luck
            ]
        )
        self._divide()

    def _batches_in_flight(self) -> list[Batch]:
        return [flight.batch for dispatcher in self._dispatchers for flight in dispatcher.flights]

    @property
    def copies_in_flight(self) -> set[Path | None]:
        """These are the paths of the code that workers are playing, even for an earlier plan."""
        batches = self._batches_in_flight()
        return {bot.source.path for batch in batches for bot in batch.bots.values()}

    def _not_in_flight(self, wanted: Iterable[Wanted]) -> Iterator[Wanted]:
        flying: defaultdict[bytes, set[int]] = defaultdict(set)
        for batch in self._batches_in_flight():
            for table, number in batch.slots:
                flying[table.seed].add(number)
        for table, numbers in wanted:
            if table.seed in flying:
                numbers = [number for number in numbers if number not in flying[table.seed]]
            if numbers:
                yield Wanted(table, numbers)

    def _portions_to_keep(self) -> list[Portion]:
        """Return the portions of quick bots that still have games, and stay valid in a new plan."""
        waiting = [
            portion
            for portion in self._portions
            if not (portion.slow_bot or self._quick.has_served(portion))
        ]
        goes_on = all(one.newcomers is not None for one in self._round_robins.values())
        return waiting if goes_on and len(waiting) < MOST_PORTIONS else []

    def _divide(self, keeping: bool = False) -> None:
        """Divide the missing games into portions by priority, and give those to the dispatchers.

        With `keeping`, only those of slow bots and those that a new plan has added are divided.
        """
        kept = self._portions_to_keep() if keeping else []
        for portion in kept:
            portion.follow(self._round_robins[portion.name])
        self._first_meetings = [portion for portion in self._first_meetings if portion in kept]
        others = [portion for portion in kept if portion not in self._first_meetings]
        self._matches, self._must_divide = [], False
        for round_robin in self._round_robins.values():
            game, take = round_robin.setting.game, self._take
            paces = {
                bot: pace for bot in round_robin.bots_by_id if (pace := self._paces[game, bot])
            }
            newcomers = round_robin.newcomers or set()
            wanted = round_robin.wanted_of({*newcomers, *paces}) if kept else round_robin.wanted()
            games = by_priority(self._not_in_flight(wanted), round_robin.setting.players, paces)
            self._first_meetings.append(Portion(round_robin, games.first_meetings, take))
            others.append(Portion(round_robin, games.rest, take))
            others += (
                Portion(round_robin, slow, take, (game, bot)) for bot, slow in games.slow.items()
            )
        self._portions = self._first_meetings + others
        for dispatcher in self._dispatchers:
            dispatcher.follow(self._portions)

    def _in_turn(
        self, dispatcher: Dispatcher, checks_come_first: bool, free_cores: int
    ) -> Iterator[Scheduler]:
        if self._matches:
            yield from self._matches if dispatcher is self._quick else ()
            return
        if dispatcher is self._slow:
            yield from self._slow_in_turn()
        if dispatcher is self._quick and self._leaves_free(free_cores):
            yield from sorted(self._first_meetings, key=lambda portion: portion.games_played)
            others = [] if checks_come_first else self._portions[len(self._first_meetings) :]
            yield from (portion for portion in others if not portion.slow_bot)

    def _leaves_free(self, cores: int) -> bool:
        """Return whether another batch would leave that many of this machine's workers idle."""
        if not cores or self._slow is self._quick:
            return True
        return len(list(self._quick.flights)) < max(1, self._quick.capacity // 2 - cores)

    def _slow_in_turn(self) -> list[Portion]:
        """Return the slow bots' portions, least served first. No bot gets all the workers."""
        workers = max(1, self._slow.capacity // (4 if self._slow is self._quick else 2))
        playing = (flight.batcher.scheduler for flight in self._slow.flights)
        flights: Counter[GameAndBot | None] = Counter(
            part.slow_bot for part in playing if isinstance(part, Portion) and part.slow_bot
        )
        if flights.total() >= workers:
            return []
        most = max(1, workers - 1)
        free = [part for part in self._portions if part.slow_bot and flights[part.slow_bot] < most]
        return sorted(
            free, key=lambda part: (flights[part.slow_bot], self._seconds_spent[part.slow_bot])
        )

    def _take(self, portion: Portion, batch: Batch, result: BatchResult) -> None:
        if portion not in self._portions or not portion.dropped.isdisjoint(batch.bots):
            self._must_divide |= len(result.records) < len(batch.slots)  # No portion has the rest.
        games = Counter(chain.from_iterable([table.bots for table, _ in batch.slots]))
        for bot, effort in result.efforts.items():
            self._seconds_spent[portion.slow_bot] += effort.seconds
            self._note_pace((batch.setting.game, bot), effort.seconds / max(1, games[bot]))
        round_robin = self._round_robins[portion.name]
        round_robin.take(batch, result)
        for other in self._portions:
            if other.name == portion.name:
                other.dropped |= round_robin.dropped

    def _note_pace(self, bot: GameAndBot, seconds: float) -> None:
        before = self._paces.get(bot, 0)
        seconds = max(seconds, 0.8 * before)
        is_slow = seconds > (SLOW_GAME / 2 if before else SLOW_GAME)
        self._paces[bot] = seconds if is_slow else 0
        self._must_divide |= is_slow != bool(before)
