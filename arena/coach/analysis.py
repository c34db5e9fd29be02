"""This module adds up what a bot's moves cost it. Its structs are the JSON of `arena analyse`."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import sqrt
from statistics import fmean

import msgspec

from arena.coach.decisions import Decision, decisions_by_game, judge_of
from arena.errors import InputError
from arena.games.interface import Goal, History
from arena.rating.elo import Z95
from arena.store.games import StoredGame
from arena.store.repeats import repeated_games
from arena.text import count

WORST = 5
Pricing = Callable[[Sequence[tuple[StoredGame, int]]], Iterable[Iterable[Decision]]]
"""A Pricing is given games, each with a seat, and gives that seat's decisions in each."""


class Kind(msgspec.Struct):
    """A Kind is one kind of mistake, with its mean `cost` for a game."""

    kind: str
    count: int
    cost: float


class Blunder(msgspec.Struct):
    """A Blunder is a costly move. `chance` is the chance to win after the `best` move."""

    game: str
    step: int
    played: str
    best: str
    cost: float
    chance: float
    kind: str


class MeasuredTell(msgspec.Struct):
    """A MeasuredTell is a game's `Tell`, with its rates in percent."""

    tell: str
    words: str
    rate: float
    baseline: float


class Analysis(msgspec.Struct):
    """An Analysis says what a bot's moves cost it, in percentage points of its chance to win."""

    bot: str
    games: int
    decisions: int
    cost: float | None
    """This is the mean cost of a game. It is None if no decision has a price."""
    low: float | None
    high: float | None
    kinds: list[Kind]
    worst: list[Blunder]
    tells: list[MeasuredTell]
    unpriced: int
    """This counts the decisions on which the game's judge has no opinion."""
    faults: int
    goal: Goal
    """This says whether the chances are those of winning or of finishing ahead."""
    left_out: int
    """This counts the games that an opponent's fault cut short, or where the bot made no move."""
    repeats: int
    """This counts the games that repeat another. They and `left_out` are not among `games`."""


def _mean_cost(deals: Sequence[Sequence[float]]) -> tuple[float, float, float]:
    """Return the mean cost of a game, and the ends of its 95% interval.

    The games of a deal share their dice, so the spread is measured between deals.
    """
    mean, free, reach = fmean(cost for costs in deals for cost in costs), len(deals) - 1, 100.0
    if free:
        squares = sum((sum(costs) - mean * len(costs)) ** 2 for costs in deals)
        student = Z95 + 2.4 / free + 8.3 / free**3  # This approximates Student's t.
        reach = student * sqrt(squares * len(deals) / free) / sum(map(len, deals))
    return round(mean, 3), round(max(0.0, mean - reach), 3), round(mean + reach, 3)


def _without_repeats(games: Sequence[tuple[StoredGame, int]]) -> list[tuple[StoredGame, int]]:
    """Return the games. Where a table's deals repeat, keep only the first game of each seating."""
    tables: defaultdict[object, list[StoredGame]] = defaultdict(list)
    for game, _ in games:
        tables[game.tournament.name, frozenset(game.players)].append(game)
    repeated = {game for table in tables.values() for game in repeated_games(table)}
    return [(game, seat) for game, seat in games if game not in repeated]


def _is_cut_short(game: StoredGame, seat: int) -> bool:
    """Return whether the game stopped early because all of this seat's opponents had faulted."""
    return sum(fault.seat != seat for fault in game.record.faults) == len(game.players) - 1


def _histories(games: Sequence[tuple[StoredGame, int]]) -> Iterator[tuple[History, int]]:
    for game, seat in games:
        end = min((fault.step for fault in game.record.faults if fault.seat == seat), default=None)
        yield islice(game.history(), end), seat


def require_decisions(analysis: Analysis, games: Sequence[tuple[StoredGame, int]]) -> None:
    """Raise InputError, with the first fault, if faults left the bot no decision to price."""
    faults = [(g.players[f.seat], f.fault.explanation) for g, _ in games for f in g.record.faults]
    if faults and not analysis.games:
        name, message = min(faults, key=lambda fault: fault[0] != analysis.bot)
        raise InputError(
            f"{analysis.bot} cannot be analysed: in each of its {count(len(games), 'game')}, "
            "it made no move or an opponent's fault cut the game short. "
            f"Fix this fault of {name} first: {message}"
        )


def analyse(
    bot: str,
    played: Sequence[tuple[StoredGame, int]],
    status: Callable[[str], object] = lambda text: None,
    priced: Pricing = decisions_by_game,
) -> Analysis:
    """Return what the bot's moves cost it. Give at least one game, each with the bot's seat.

    A game in which the bot had no chance to go wrong would lower the mean, so it is left out.
    """
    distinct = _without_repeats(played)
    games = [(game, seat) for game, seat in distinct if not _is_cut_short(game, seat)]
    deals: defaultdict[str, list[float]] = defaultdict(list)
    counts: Counter[str] = Counter()
    costs: defaultdict[str, float] = defaultdict(float)
    worst: list[Blunder] = []
    seen = unpriced = 0
    for number, ((game, _), decisions) in enumerate(zip(games, priced(games))):
        status(f"Pricing the moves of game {number + 1:,} of {len(games):,}")
        lost, seen_before = 0.0, seen
        for step, _, move, price in decisions:
            seen, unpriced = seen + 1, unpriced + (price is None)
            if price and price.cost:
                best, chance, cost, kind = price
                lost += cost
                counts[kind] += 1
                costs[kind] += cost
                figures = round(cost, 3), round(chance, 3)
                worst.append(Blunder(game.id, step, str(move), str(best), *figures, kind))
        if seen > seen_before:
            deals[game.deal].append(lost)
        worst = heapq.nlargest(WORST, worst, key=lambda blunder: blunder.cost)
    judge, counted = judge_of(played[0][0]), sum(map(len, deals.values()))
    mean, low, high = _mean_cost([*deals.values()]) if seen > unpriced else (None, None, None)
    return Analysis(
        bot,
        counted,
        seen - unpriced,
        mean,
        low,
        high,
        [
            Kind(kind, counts[kind], round(costs[kind] / counted, 3))
            for kind in sorted(costs, key=costs.__getitem__, reverse=True)
        ],
        worst,
        [
            MeasuredTell(name, words, round(100 * rate, 1), round(100 * baseline, 1))
            for name, words, rate, baseline in (judge.tells(_histories(games)) if judge else ())
        ],
        unpriced,
        sum(fault.seat == seat for game, seat in played for fault in game.record.faults),
        judge.goal if judge else "first",
        len(distinct) - counted,
        len(played) - len(distinct),
    )
