"""What a bot's moves cost it, in all and by kind. The types are the JSON of `arena analyse`."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import sqrt
from statistics import fmean

import msgspec

from arena.coach.decisions import Decision, decisions, judge_of
from arena.errors import InputError
from arena.games.interface import Goal, History
from arena.rating.elo import Z95
from arena.store.games import StoredGame
from arena.store.repeats import repeated_games
from arena.text import count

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
    cost: float | None
    """A game. It is null if no decision has a price."""
    low: float | None
    high: float | None
    kinds: list[Kind]
    worst: list[Blunder]
    tells: list[Tell]
    unpriced: int
    """Decisions on which the game's judge has no opinion."""
    faults: int
    goal: Goal
    """What the chances are of."""
    left_out: int
    """Games that an opponent's fault cut short, or in which the bot made no move."""
    repeats: int
    """Games that repeat another move for move. Neither kind is among the `games`."""


def _reach(deals: Sequence[Sequence[float]]) -> float:
    """Of the mean cost's 95% interval. The games of a deal share their dice."""
    if len(deals) < 2:
        return 100.0
    games = sum(map(len, deals))
    mean, free = sum(map(sum, deals)) / games, len(deals) - 1
    squares = sum((sum(costs) - mean * len(costs)) ** 2 for costs in deals)
    student = Z95 + 2.4 / free + 8.3 / free**3
    return student * sqrt(squares * len(deals) / free) / games


def _cost(deals: Sequence[Sequence[float]]) -> tuple[float, float, float]:
    """Return the mean cost of a game, with its interval."""
    mean, reach = fmean(cost for deal in deals for cost in deal), _reach(deals)
    return round(mean, 3), round(max(0.0, mean - reach), 3), round(mean + reach, 3)


def _without_repeats(games: Sequence[tuple[StoredGame, int]]) -> list[tuple[StoredGame, int]]:
    """Return the games, but of a table whose deals repeat only the first in each seating."""
    tables: defaultdict[object, list[StoredGame]] = defaultdict(list)
    for game, _ in games:
        tables[game.tournament.name, frozenset(game.players)].append(game)
    repeated: set[StoredGame] = set()
    for table in tables.values():
        repeated.update(repeated_games(table))
    return [(game, seat) for game, seat in games if game not in repeated]


def _is_cut_short(game: StoredGame, seat: int) -> bool:
    """Return whether the game stopped early because all of this seat's opponents had faulted."""
    return sum(fault.seat != seat for fault in game.record.faults) == len(game.players) - 1


def _histories(games: Sequence[tuple[StoredGame, int]]) -> Iterator[tuple[History, int]]:
    for game, seat in games:
        end = min((own.step for own in game.record.faults if own.seat == seat), default=None)
        yield islice(game.history(), end), seat


def require_decisions(analysis: Analysis, games: Sequence[tuple[StoredGame, int]]) -> None:
    """Raise InputError, with the first fault, if faults left the bot no decision to price."""
    faults = [(game, fault) for game, _ in games for fault in game.record.faults]
    if faults and not analysis.games:
        game, first = min(faults, key=lambda one: one[0].players[one[1].seat] != analysis.bot)
        raise InputError(
            f"{analysis.bot} cannot be analysed: in each of its {count(len(games), 'game')}, "
            "it made no move or an opponent's fault cut the game short. "
            f"The first fault by {game.players[first.seat]}: {first.fault.message}"
        )


def analyse(
    bot: str,
    played: Sequence[tuple[StoredGame, int]],
    status: Callable[[str], object] = lambda text: None,
    priced: Callable[[StoredGame, list[int]], Iterable[Decision]] = decisions,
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
    for number, (game, seat) in enumerate(games):
        status(f"Pricing the moves of game {number + 1:,} of {len(games):,}")
        lost, seen_before = 0.0, seen
        for step, _, move, price in priced(game, [seat]):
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
    mean, low, high = _cost([*deals.values()]) if seen > unpriced else (None, None, None)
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
            Tell(name, words, round(100 * rate, 1), round(100 * baseline, 1))
            for name, words, rate, baseline in (judge.tells(_histories(games)) if judge else ())
        ],
        unpriced,
        sum(own.seat == seat for game, seat in played for own in game.record.faults),
        judge.goal if judge else "first",
        len(distinct) - counted,
        len(played) - len(distinct),
    )
