"""This module plays and stores a tournament's grading matches, in rounds that double in size.

The games are stored under a name of their own, so no rating counts them. Each match has its own
schedulers, and so its own batches: no process of an opponent is shown a deal twice.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from arena.execution.batch import Batch, BatchResult
from arena.execution.scheduler import Scheduler, Wanted
from arena.players.player import BotSpec
from arena.store.records import GRADING_SUFFIX, Entry, Grading, MatchResult, Tournament
from arena.store.writer import Writer
from arena.submissions.game_package import package_fingerprint
from arena.tournament.comparison import Played, store_deals
from arena.tournament.grading_match import GradingMatch
from arena.tournament.plan import TournamentPlan
from arena.tournament.rounds import GameCounts, Retry, Rounds
from arena.tournament.storing import conditions


class _SeatedMatch(NamedTuple):
    """A _SeatedMatch is a match with the entries of its table, the graded bot's first."""

    match: GradingMatch
    entries: list[Entry]

    @property
    def names(self) -> list[str]:
        return [entry.seed_name for entry in self.entries]


class _MatchRound(Scheduler):
    """A _MatchRound wants the games of one match's present round."""

    def __init__(self, match: GradingMatch, on_change: Callable[[], object]) -> None:
        super().__init__(match.setting, match.bots)
        self.options, self._match, self._on_change = match.options, match, on_change
        self._end = match.round_end
        self._wanted = list(match.wanted_until(self._end))
        self.to_play, self.played = sum(len(numbers) for _, numbers in self._wanted), 0

    def wanted(self) -> Iterator[Wanted]:
        return iter(self._wanted)

    def take(self, batch: Batch, result: BatchResult) -> None:
        if result.changed:
            self._on_change()
            self.finished = True
            return
        self.played += len(result.records)
        self._match.take(batch, result)
        self.finished = self._match.finished or self._match.games >= self._end


def _seat(plan: TournamentPlan, grading: Grading, seed: int, result: MatchResult) -> _SeatedMatch:
    """Return the match that is played for this result."""
    entry, bot = plan.tournament.entries[result.bot], plan.bots[result.bot]
    opponent: tuple[Entry, BotSpec]
    if result.opponent is not None:
        role = name = f"{grading.opponents[result.opponent].name} (opponent)"
        opponent = grading.opponents[result.opponent].entry, plan.opponents[result.opponent]
    elif grading.baseline and plan.baseline:
        role, name = "plays", f"{grading.baseline.name} (for plays)"
        opponent = grading.baseline, plan.baseline
    else:
        role, name, opponent = "plays", f"copy of {entry.fingerprint}", (entry, bot)
    # Under this name, what the bot prints stays out of its feedback, where it could show the dice.
    bots = replace(bot, name=bot.name + GRADING_SUFFIX), replace(opponent[1], name=name)
    label = f"{plan.tournament.name}{GRADING_SUFFIX} {role}"
    match = GradingMatch(plan.setting, bots, seed, label, result)
    others = [replace(opponent[0], name=spec.name, earlier_name="") for spec in match.bots[1:]]
    return _SeatedMatch(match, [entry, *others])


class GradingRounds(Rounds):
    """GradingRounds play the matches that a tournament's `grading` lists."""

    def __init__(self, plan: TournamentPlan, grading: Grading, seed: int, store: Writer) -> None:
        self._tournament, self._grading, self._store = plan.tournament.name, grading, store
        self.name = plan.tournament.name + GRADING_SUFFIX
        self._versions = {key: version.path.name for key, version in plan.versions.items()}
        self._matches = [_seat(plan, grading, seed, result) for result in grading.results]
        entries: dict[str, Entry] = {}
        limits: dict[str, str] = {}
        for match, table in self._matches:
            for bot, entry in zip(match.bots, table):
                entries[entry.seed_name], limits[entry.seed_name] = entry, conditions(bot)
        whole = replace(plan.tournament, name=self.name, entries=tuple(entries.values()))
        self._stored = store.tournament(whole, str(seed), limits, package_fingerprint(whole.game))
        self._changed: set[GradingMatch] = set()
        """The files of a bot of these matches changed during the run, so the matches wait."""
        self._round: list[_MatchRound] = []
        self._played_before = 0

    def resume(self, retry: Retry) -> None:
        stored = self._stored
        stored.enter(stored.tournament.entries, self._versions)
        stored.reschedule(seated.names for seated in self._matches)
        if retry != "none":
            stored.reopen_faults(every=retry == "all")
        for position, seated in enumerate(self._matches):
            seated.match.count((record, None) for record in stored.records(seated.names))
            seated.match.on_deals = partial(self._keep, seated.names, position)
        self.advance()

    def _keep(self, names: list[str], position: int, games: list[Played]) -> None:
        if games:
            with self._store.transaction():
                store_deals(self._stored, names, position, games)

    def _open_matches(self) -> list[GradingMatch]:
        matches = (match for match, _ in self._matches)
        return [match for match in matches if not (match.finished or match in self._changed)]

    @property
    def schedulers(self) -> Sequence[Scheduler]:
        return [part for part in self._round if not part.finished]

    @property
    def must_advance(self) -> bool:
        return bool(self._round) and not self.schedulers

    def advance(self) -> None:
        self._played_before += sum(part.played for part in self._round)
        self._round = [
            _MatchRound(match, partial(self._changed.add, match)) for match in self._open_matches()
        ]

    @property
    def counts(self) -> GameCounts:
        played = self._played_before + sum(part.played for part in self._round)
        left = sum(part.to_play - part.played for part in self._round if not part.finished)
        return GameCounts(
            played,
            played + left,
            sum(match.games if match.finished else match.round_end for match, _ in self._matches),
            sum(part.to_play for part in self._round),
            sum(match.most_games - match.round_end for match in self._open_matches()),
        )

    def describe_in(self, tournaments: dict[str, Tournament]) -> None:
        grading = replace(self._grading, results=tuple(match.result for match, _ in self._matches))
        tournaments[self._tournament] = replace(tournaments[self._tournament], grading=grading)
