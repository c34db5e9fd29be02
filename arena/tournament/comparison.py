"""A comparison plays deal after deal, until it is clear which of two bots is stronger."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from arena.config.schema import Setting
from arena.errors import InputError
from arena.execution import seeds
from arena.execution.batch import Batch, BatchOptions, BatchResult, Table
from arena.execution.game_in_progress import start_again
from arena.execution.scheduler import DEALS_IN_A_SLICE, Scheduler, Wanted
from arena.games.interface import share_ahead
from arena.games.state import counted_scores
from arena.players.player import BotSpec
from arena.rating.sequential import FIRST_LOOK, Requirement, ScoreSequence, ShareSequence, Verdict
from arena.store import repeats
from arena.store.games import StoredGame
from arena.store.records import Record, unpack_choices, unpack_outcome
from arena.store.writer import TournamentWriter

NEW = 0
GROWTH = 0.5
"""A comparison that may stop early asks at once for this part of the games that it has counted."""


def share_beaten(record: Record, member: int) -> tuple[int, float]:
    """Return a bot's seat, and the share of its opponents that it beat. A tie counts half."""
    seating, ranks, _ = unpack_outcome(record.outcome)
    seat = seating.index(member)
    return seat, share_ahead(ranks, seat)


def score_of(record: Record, member: int) -> float:
    """Return what a bot gets in a game that is played for points."""
    seating, ranks, scores = unpack_outcome(record.outcome)
    return counted_scores(ranks, scores)[seating.index(member)]


def _by_new_seat(deal: list[Record]) -> dict[int, object]:
    """Return the moves, ranks and scores of each game of a deal, by the new bot's seat."""
    outcomes = ((record.choices, *unpack_outcome(record.outcome)) for record in deal)
    return {seating.index(NEW): (moves, *result) for moves, seating, *result in outcomes}


class ComparisonPlan(NamedTuple):
    """A ComparisonPlan says which games a comparison plays, and when it stops."""

    seed: int
    games: int
    """This is an upper limit. If `is_fixed`, it is rounded up to whole deals and all are played."""
    is_fixed: bool = False
    luck: bool = False
    margin: float | None = None
    label: str = "compare"
    """With the same seed and label, comparisons share their deals."""
    require: Requirement | None = None
    """With a requirement, the comparison ends once that is settled, whatever the verdict is."""


Played = tuple[Record, list[float] | None]
"""Played is a game, with each seat's luck if that is taken out."""


def store_deals(
    stored: TournamentWriter, names: Sequence[str], position: int, games: list[Played]
) -> None:
    """Store those of a comparison's games that its table lacks. There is at least one game."""
    present = set(stored.stored(names, range(games[0][0].number, games[-1][0].number + 1)))
    label = seeds.table_label(stored.tournament.name, names)
    stored.add(names, label, position, [game for game, _ in games if game.number not in present])
    stored.add_luck(names, {game.number: luck for game, luck in games if luck})


class Comparison(Scheduler):
    """A Comparison plays a new bot against copies of an old one, and reaches a verdict.

    Results are counted in the order of the deals, so workers cannot change the verdict.
    """

    def __init__(
        self, setting: Setting, bots: tuple[BotSpec, BotSpec], plan: ComparisonPlan
    ) -> None:
        new, old = bots
        copies = [replace(old, name=f"{old.name} {n}") for n in range(2, setting.players)]
        table_seed = seeds.table_seed(plan.seed, plan.label, [])
        self._table = Table(0, tuple(range(setting.players)), table_seed)
        self._most_deals = plan.games // setting.players
        if plan.is_fixed:
            self._most_deals = -(-plan.games // setting.players)
        if not self._most_deals:
            raise InputError(f"--max-games must be at least {setting.players}, which is one deal.")
        self.options = BatchOptions(luck=plan.luck, seeds_by_seat=True)
        super().__init__(setting, [new, old, *copies])
        self.plan = plan
        self.was_interrupted = False
        self.on_deals: Callable[[list[Played]], object] = lambda games: None
        """This is called with the games of whole deals, in order, once they are counted."""
        self._waiting: dict[int, Played] = {}
        kind = ScoreSequence if setting.score_decides else ShareSequence
        self._every_deal = kind(self._most_deals if plan.is_fixed else None)
        self.idle_deals = 0
        """This counts the deals in which no bot made a move. They are no evidence."""
        self.games = 0
        """This counts the games of the deals that are finished."""
        self._first_deal: list[Record] = []
        self._first_share = 0.0
        self._equal_deals: int | None = 0
        """This counts the deals while all are the same, and is None once two differ."""
        self.verdict: Verdict = "undecided"
        self.old_cannot_start = False
        self.meets_requirement: bool | None = None
        """This is None unless the plan's requirement has been shown or ruled out."""
        self._games_with_faults = 0
        self.faults: Counter[str] = Counter()
        self.first_fault: dict[str, str] = {}
        """The keys of `faults` and `first_fault` are the sides "new" and "old"."""
        self.drawing: set[str] = set()
        """These sides draw random numbers from a generator that the seed does not fix."""
        self.using_clock: set[str] = set()
        self._limit_look_ahead()

    def _limit_look_ahead(self) -> None:
        """Keep batches small at first, since those in flight at the verdict are played in vain."""
        if not self.plan.is_fixed:
            slices = self.games / self.setting.players / DEALS_IN_A_SLICE
            self.look_ahead = max(1, int(GROWTH * slices))

    @property
    def repeated_games(self) -> int:
        """Return how many games are left out because every deal repeats the first.

        It is 0 for a bot that faults in every game, which would do no better against another.
        A comparison too short to be sure of repeats assumes them, rather than give a verdict.
        """
        deals = 0 if self.has_only_faults else self._equal_deals or 0
        enough_deals = min(repeats.FEWEST_DEALS, self._most_deals)
        return (deals - 1) * self.setting.players if deals >= enough_deals else 0

    @property
    def sequence(self) -> ShareSequence:
        """Return the new bot's share in each deal that is evidence."""
        if not self.repeated_games:
            return self._every_deal
        once = type(self._every_deal)()
        once.add(self._first_share)
        return once

    @property
    def margin(self) -> float:
        return self._every_deal.usual_margin if self.plan.margin is None else self.plan.margin

    @property
    def has_only_faults(self) -> bool:
        """Return whether games were played, and each had a fault."""
        return 0 < self.games == self._games_with_faults

    @property
    def both_fail(self) -> bool:
        """Return whether each game had a fault and both sides had some, so neither is better."""
        return self.has_only_faults and len(self.first_fault) == 2

    def lead(self) -> tuple[float, float, float] | None:
        """Return the new bot's lead with its interval, or None if no game measures it."""
        if self.has_only_faults or not self.sequence.deals:
            return None
        decimals = self.sequence.unit.decimals + 2
        lead, low, high = (round(number, decimals) + 0.0 for number in self.sequence.interval())
        return lead, low, high

    def lead_fields(self) -> dict[str, float | None]:
        """Return the lead as the JSON has it. Only a game for points has the last three fields."""
        lead, unknown = self.lead() or (None,) * 3, dict.fromkeys(("elo", "low", "high"))
        names = ("score", "score_low", "score_high") if self.setting.score_decides else unknown
        return unknown | dict(zip(names, lead))

    def _stored(self, record: Record) -> StoredGame:
        return StoredGame.unstored(self.setting, "", [bot.name for bot in self.bots], record)

    def _has_a_move(self, record: Record) -> bool:
        """Return whether a bot made a move in the game. A stand-in's moves do not count."""
        if not record.faults:
            return True
        game = start_again(self._stored(record))
        return any(True for _ in game.retrace(unpack_choices(record.choices), record.faults))

    def wanted(self) -> Iterator[Wanted]:
        return self.wanted_until(self._most_deals * self.setting.players)

    def wanted_until(self, end: int) -> Iterator[Wanted]:
        """Yield the games that are lacking among the first `end`."""
        step = DEALS_IN_A_SLICE * self.setting.players
        for start in range(self.games, end, step):
            numbers = range(start, min(end, start + step))
            if self._waiting.keys().isdisjoint(numbers):
                yield Wanted(self._table, numbers)
            elif lacking := [number for number in numbers if number not in self._waiting]:
                yield Wanted(self._table, lacking)

    def take(self, batch: Batch, result: BatchResult) -> None:
        for bot in result.changed:
            name = self.bots[bot].source.name
            raise InputError(f"{name} changed while it was being compared. Compare it again.")
        drawing = (bot for bot, effort in result.efforts.items() if effort.draws)
        self.drawing.update("new" if bot == NEW else "old" for bot in drawing)
        timed = (bot for bot, effort in result.efforts.items() if effort.uses_clock)
        self.using_clock.update("new" if bot == NEW else "old" for bot in timed)
        self.count((record, result.luck.get(index)) for index, record in result.records.items())

    def count(self, games: Iterable[Played]) -> None:
        """Take these games, and count the deals up to the first that still lacks one."""
        self._waiting.update((game[0].number, game) for game in games)
        counted: list[Played] = []
        while not self.finished:
            deal = range(self.games, self.games + self.setting.players)
            if not all(number in self._waiting for number in deal):
                break
            counted += map(self._waiting.pop, deal)
            self._count_deal(counted[-len(deal) :])
        self._limit_look_ahead()
        self.on_deals(counted)

    def _count_deal(self, games: list[Played]) -> None:
        share = sum(self._count(*game) for game in games) / len(games)
        records = [record for record, _ in games]
        self.games += len(games)
        if any(map(self._has_a_move, records)):
            self._every_deal.add(share)
            self._watch_for_repeats(records, share)
        else:
            self.idle_deals += 1
        deals, may_stop = self.games // self.setting.players, not self.plan.is_fixed
        self.finished = deals == self._most_deals or (may_stop and self.repeated_games > 0)
        if self.finished or (may_stop and deals >= FIRST_LOOK):
            self.finished |= self.both_fail or self._look()

    def _look(self) -> bool:
        """Bring the verdict up to date, and return whether the plan's question is settled."""
        sequence, margin = self.sequence, self.margin
        self.verdict = sequence.verdict(margin)
        if not self.plan.require:
            return self.verdict != "undecided"
        if self.old_cannot_start:  # A mistyped checkpoint must not let every new bot pass.
            return True
        self.meets_requirement = sequence.shows(self.plan.require, margin)
        return self.meets_requirement is not None

    def _watch_for_repeats(self, deal: list[Record], share: float) -> None:
        """Compare a deal with the first one. The old bots are alike, so a deal has all seatings."""
        if self._equal_deals is None:
            return
        if not self._first_deal:
            self._first_deal, self._first_share = deal, share
            is_equal = not repeats.has_dice(self._stored(deal[0]))
        else:
            is_equal = _by_new_seat(deal) == _by_new_seat(self._first_deal)
        self._equal_deals = self._equal_deals + 1 if is_equal else None

    def _count(self, record: Record, luck: list[float] | None) -> float:
        seat, share = share_beaten(record, NEW)
        for at_fault, _, fault in record.faults:
            side = "new" if at_fault == seat else "old"
            self.faults[side] += 1
            self.first_fault.setdefault(side, fault.explanation)
            self.old_cannot_start |= side == "old" and fault.kind == "start"
        self._games_with_faults += bool(record.faults)
        if isinstance(self._every_deal, ScoreSequence):
            scores = [score_of(record, member) for member in range(self.setting.players)]
            self._every_deal.allow_for(lead := scores[NEW] - fmean(scores))
            return lead
        return share - (luck[seat] if luck else 0)
