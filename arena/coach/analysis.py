"""What a bot's moves cost it, in all and by kind. The types are the JSON of `arena analyse`."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import sqrt
from statistics import fmean

import msgspec

from arena.coach.decisions import Decision, decisions, judge_of
from arena.games.interface import Goal, History
from arena.rating.elo import Z95
from arena.store.games import StoredGame

WORST = 5


class Kind(msgspec.Struct):
    kind: str
    count: int
    cost: float
    """A game. The kinds' costs add up to the whole."""


class Blunder(msgspec.Struct):
    game: str
    step: int
    played: str
    best: str
    cost: float
    chance: float
    """To win after the best move."""
    kind: str


class Tell(msgspec.Struct):
    tell: str
    words: str
    rate: float
    baseline: float


class Analysis(msgspec.Struct):
    """Costs, chances and rates are in percentage points."""

    bot: str
    games: int
    decisions: int
    cost: float
    low: float
    high: float
    kinds: list[Kind]
    worst: list[Blunder]
    tells: list[Tell]
    unpriced: int
    """Decisions on which the game's judge has no opinion."""
    faults: int
    goal: Goal
    """What the chances are of."""


def _reach(deals: Sequence[Sequence[float]]) -> float:
    """Of the mean cost's 95% interval. The games of a deal share their dice."""
    if len(deals) < 2:
        return 100.0
    games = sum(map(len, deals))
    mean, free = sum(map(sum, deals)) / games, len(deals) - 1
    squares = sum((sum(costs) - mean * len(costs)) ** 2 for costs in deals)
    student = Z95 + 2.4 / free + 8.3 / free**3
    return student * sqrt(squares * len(deals) / free) / games


def _histories(games: Sequence[tuple[StoredGame, int]]) -> Iterator[tuple[History, int]]:
    for game, seat in games:
        end = min((own.step for own in game.record.faults if own.seat == seat), default=None)
        yield islice(game.history(), end), seat


def analyse(
    bot: str,
    games: Sequence[tuple[StoredGame, int]],
    status: Callable[[str], object] = lambda text: None,
    priced: Callable[[StoredGame, list[int]], Iterable[Decision]] = decisions,
) -> Analysis:
    """Each game comes with the bot's seat. There must be one."""
    deals: defaultdict[str, list[float]] = defaultdict(list)
    counts: Counter[str] = Counter()
    costs: defaultdict[str, float] = defaultdict(float)
    worst: list[Blunder] = []
    seen = unpriced = 0
    for number, (game, seat) in enumerate(games):
        status(f"Pricing the moves of game {number + 1:,} of {len(games):,}")
        lost = 0.0
        for step, _, move, price in priced(game, [seat]):
            seen, unpriced = seen + 1, unpriced + (price is None)
            if price and price.cost:
                best, chance, cost, kind = price
                lost += cost
                counts[kind] += 1
                costs[kind] += cost
                figures = round(cost, 3), round(chance, 3)
                worst.append(Blunder(game.id, step, str(move), str(best), *figures, kind))
        deals[game.deal].append(lost)
        worst = heapq.nlargest(WORST, worst, key=lambda blunder: blunder.cost)
    mean, reach = fmean(cost for own in deals.values() for cost in own), _reach([*deals.values()])
    judge = judge_of(games[0][0])
    return Analysis(
        bot,
        len(games),
        seen - unpriced,
        round(mean, 3),
        round(max(0.0, mean - reach), 3),
        round(mean + reach, 3),
        [
            Kind(kind, counts[kind], round(costs[kind] / len(games), 3))
            for kind in sorted(costs, key=costs.__getitem__, reverse=True)
        ],
        worst,
        [
            Tell(name, words, round(100 * rate, 1), round(100 * baseline, 1))
            for name, words, rate, baseline in (judge.tells(_histories(games)) if judge else ())
        ],
        unpriced,
        sum(own.seat == seat for game, seat in games for own in game.record.faults),
        judge.goal if judge else "first",
    )
