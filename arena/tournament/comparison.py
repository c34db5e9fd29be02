"""Is one bot stronger than another? Deals are played until the answer is known."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from arena.config.schema import Setting
from arena.errors import InputError
from arena.execution import seeds
from arena.execution.batch import MOST_GAMES_FOR_A_BOT, Batch, BatchOptions, BatchResult, Table
from arena.execution.match import Match
from arena.execution.scheduler import Scheduler, Wanted
from arena.games.interface import share_ahead
from arena.players.player import BotSpec
from arena.rating.sequential import FIRST_LOOK, Sequence, Verdict
from arena.store.games import StoredGame
from arena.store.records import Record, unpack_choices, unpack_outcome

NEW = 0


def share_beaten(record: Record, member: int) -> tuple[int, float]:
    """The member's seat, and the share of opponents it finished ahead of; level counts half."""
    seating, ranks, _ = unpack_outcome(record.outcome)
    seat = seating.index(member)
    return seat, share_ahead(ranks, seat)


class Terms(NamedTuple):
    """How a comparison is played."""

    seed: int
    games: int
    """At most or, if `is_fixed`, whatever they show."""
    is_fixed: bool = False
    luck: bool = False
    margin: float = 10.0
    label: str = "compare"
    """With the same seed and label, comparisons share their deals."""


Played = tuple[Record, list[float] | None]
"""A game, with each seat's luck if that is taken out."""


class Comparison(Scheduler):
    """Results are counted in the order of the deals, so workers cannot change the verdict."""

    def __init__(self, setting: Setting, bots: tuple[BotSpec, BotSpec], terms: Terms) -> None:
        new, old = bots
        copies = [replace(old, name=f"{old.name} {n}") for n in range(2, setting.players)]
        table_seed = seeds.table_seed(terms.seed, terms.label, [])
        self._table = Table(0, tuple(range(setting.players)), table_seed)
        self._most_deals = terms.games // setting.players
        if terms.is_fixed:
            self._most_deals = -(-terms.games // setting.players)
        if not self._most_deals:
            raise InputError(f"--max-games must allow one deal, which is {setting.players} games.")
        self.options = BatchOptions(luck=terms.luck, seeds_by_seat=True)
        super().__init__(setting, [new, old, *copies])
        self.terms = terms
        self.was_interrupted = False
        self.on_deals: Callable[[list[Played]], object] = lambda games: None
        """Given the games of whole deals, in order, once they are counted."""
        self._waiting: dict[int, Played] = {}
        self.sequence = Sequence(self._most_deals if terms.is_fixed else None)
        self.idle_deals = 0
        """Those in which no bot made a move. They are no evidence."""
        self.verdict: Verdict = "undecided"
        self.faults: Counter[str] = Counter()
        self.first_fault: dict[str, str] = {}
        """Both by side: "new" or "old"."""
        self.drawing: set[str] = set()
        """The sides that draw from a generator which the seed does not fix."""

    @property
    def games(self) -> int:
        return (self.sequence.deals + self.idle_deals) * self.setting.players

    def _has_a_move(self, record: Record) -> bool:
        """By a bot, and not by its stand-in."""
        if not record.faults:
            return True
        stored = StoredGame.unstored(self.setting, "", [bot.name for bot in self.bots], record)
        match = Match(stored.start(), record.seed, range(self.setting.players), record.number)
        return any(True for _ in match.retrace(unpack_choices(record.choices), record.faults))

    def wanted(self) -> Iterator[Wanted]:
        players = self.setting.players
        games, step = self._most_deals * players, MOST_GAMES_FOR_A_BOT * players
        for start in range(0, games, step):
            yield Wanted(self._table, range(start, min(games, start + step)))

    def take(self, batch: Batch, result: BatchResult) -> None:
        for bot in result.changed:
            name = self.bots[bot].source.name
            raise InputError(f"{name} changed while it was being compared. Compare it again.")
        drawing = (bot for bot, effort in result.efforts.items() if effort.draws)
        self.drawing.update("new" if bot == NEW else "old" for bot in drawing)
        for index, record in result.records.items():
            self._waiting[record.number] = record, result.luck.get(index)
        counted: list[Played] = []
        while not self.finished:
            deal = range(self.games, self.games + self.setting.players)
            if not all(number in self._waiting for number in deal):
                break
            counted += map(self._waiting.pop, deal)
            self._count_deal(counted[-len(deal) :])
        self.on_deals(counted)

    def _count_deal(self, games: list[Played]) -> None:
        shares = [self._count(*game) for game in games]
        if any(self._has_a_move(record) for record, _ in games):
            self.sequence.add(sum(shares) / len(shares))
        else:
            self.idle_deals += 1
        deals = self.sequence.deals + self.idle_deals
        self.finished = deals == self._most_deals
        if self.finished or (deals >= FIRST_LOOK and not self.terms.is_fixed):
            self.verdict = self.sequence.verdict(self.terms.margin)
            self.finished |= self.verdict != "undecided" or not self.sequence.deals

    def _count(self, record: Record, luck: list[float] | None) -> float:
        seat, share = share_beaten(record, NEW)
        for at_fault, _, fault in record.faults:
            side = "new" if at_fault == seat else "old"
            self.faults[side] += 1
            self.first_fault.setdefault(side, fault.message)
        return share - (luck[seat] if luck else 0)
