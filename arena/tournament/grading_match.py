"""A grading match is a comparison of an entrant's bot with a fixed opponent.

Nothing in it depends on the entrant's name, or on the rest of the field.
"""

from math import exp, lgamma, log

from msgspec.structs import replace

from arena.config.schema import Setting
from arena.players.player import BotSpec
from arena.rating.sequential import FIRST_LOOK
from arena.store.records import MatchResult
from arena.tournament.comparison import NEW, Comparison, ComparisonPlan, Played
from arena.tournament.withdrawals import SHARE, are_too_many

MOST_GAMES = 2000
FAULTY_SHARE = 0.05
"""A bot earns `plays` if it has a fault in at most this share of its games."""
FIRST_GAMES_FOR_PLAYS = 100
_ERROR = 0.01
"""The match for `plays` ends early only if a bot on the line would seldom have had its faults."""


def _chance_of(faults: range, games: int) -> float:
    """Return the chance that a bot exactly on the line has a number of faults in this range."""
    return sum(
        exp(
            lgamma(games + 1)
            - lgamma(n + 1)
            - lgamma(games - n + 1)
            + n * log(FAULTY_SHARE)
            + (games - n) * log(1 - FAULTY_SHARE)
        )
        for n in faults
    )


def settles_plays(games: int, faults: int, fatal_faults: int) -> bool:
    """Return whether further games are unlikely to change who earns `plays`."""
    if faults > FAULTY_SHARE * games:
        return 1 - _chance_of(range(faults), games) < _ERROR
    return fatal_faults <= SHARE * games and _chance_of(range(faults + 1), games) < _ERROR


class GradingMatch(Comparison):
    """A GradingMatch plays for a `result`. Matches with the same seed and label share their deals.

    The match for `plays` counts faults, and any other ends with the verdict of the comparison.
    Both end once the bot has so many fatal faults that a tournament would withdraw it.
    """

    def __init__(
        self,
        setting: Setting,
        bots: tuple[BotSpec, BotSpec],
        seed: int,
        label: str,
        planned: MatchResult,
    ) -> None:
        players, self._is_for_plays = setting.players, planned.opponent is None
        self.most_games = MOST_GAMES // players * players
        plan = ComparisonPlan(seed, self.most_games, is_fixed=self._is_for_plays, label=label)
        super().__init__(setting, bots, plan)
        self._planned, self._fatal_faults = planned, 0
        deals = -(-FIRST_GAMES_FOR_PLAYS // players) if self._is_for_plays else FIRST_LOOK
        self.round_end = deals * players
        """The present round ends when this many games are counted. Each round doubles it."""

    def _count_deal(self, games: list[Played]) -> None:
        super()._count_deal(games)
        self._fatal_faults += sum(
            fault.is_fatal and record.member_in(seat) == NEW
            for record, _ in games
            for seat, _, fault in record.faults
        )
        self.finished |= are_too_many(self._fatal_faults, self.games)
        if self.games == self.round_end:
            if self._is_for_plays:
                self.finished |= settles_plays(self.games, self.faults["new"], self._fatal_faults)
            if not self.finished:
                self.round_end = min(2 * self.round_end, self.most_games)

    @property
    def result(self) -> MatchResult:
        measure = "lead" if self.setting.score_decides else "ahead"
        return replace(
            self._planned,
            verdict=self.verdict if self.finished else None,
            games=self.games,
            faults=self.faults["new"],
            opponent_faults=self.faults["old"],
            was_stopped=are_too_many(self._fatal_faults, self.games),
            repeats=bool(self.repeated_games),
            **{measure: round(self.sequence.merit, 4) if self.sequence.deals else None},
        )
