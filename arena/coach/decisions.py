"""Pricing moves: the chance to win after the best one, less that after the one made."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import msgspec

from arena.games import Judge, State
from arena.games.interface import Goal
from arena.store.games import StoredGame

NO_COST = 1e-4
"""In percentage points, as every cost is. Less than this is rounding."""
MISTAKE = 1.0
"""From this cost on, a replay marks a move."""
ALL_STEPS = range(1 << 62)
_AT_ONCE = 2000


class Price(NamedTuple):
    best: Any
    chance: float
    """To win after the best move, in percent."""
    cost: float
    kind: str
    """Empty if there is no cost."""

    def words(self) -> str:
        return (
            f"{self.kind}, at a cost of {self.cost:.1f} points. {self.best} would leave a chance "
            f"of {self.chance:.1f}%, and this move leaves {self.chance - self.cost:.1f}%."
        )


class Decision(NamedTuple):
    step: int
    """How many steps came before it."""
    state: State
    move: Any
    price: Price | None
    """None where the game's judge has no opinion."""


def price(
    judge: Judge | None, state: State, values: Sequence[float] | None, move: str
) -> Price | None:
    if judge is None or values is None:
        return None
    most = max(values)
    cost = 100 * (most - values[state.moves.index(move)])
    if cost < NO_COST:
        return Price(move, 100 * most, 0.0, "")
    best = [own for own, value in zip(state.moves, values) if value == most][-1]
    return Price(best, 100 * most, cost, judge.mistake(state, values, move))


def judge_of(stored: StoredGame) -> Judge | None:
    own = stored.tournament
    return stored.game.judge(own.players, msgspec.convert(own.rules, stored.game.Rules))


def goal_of(stored: StoredGame) -> Goal:
    judge = judge_of(stored)
    return judge.goal if judge else "first"


def priced(judge: Judge | None, moves: Iterable[tuple[int, State, Any]]) -> Iterator[Decision]:
    """Each move comes with its step, and the state before it."""
    rest = iter(moves)
    while some := list(islice(rest, _AT_ONCE)):
        found = judge.values([state for _, state, _ in some]) if judge else [None] * len(some)
        for (step, state, move), values in zip(some, found):
            yield Decision(step, state, move, price(judge, state, values, move))


def decisions(
    stored: StoredGame, seats: Collection[int] | None = None, steps: range = ALL_STEPS
) -> Iterator[Decision]:
    """Of these seats, or of all. A stand-in's moves are nobody's."""
    moves = (
        (number, state, step.move)
        for number, (state, step) in islice(enumerate(stored.history()), steps.start, steps.stop)
        if step.seat >= 0
        and (seats is None or step.seat in seats)
        and not stored.by_stand_in(step.seat, number)
    )
    return priced(judge_of(stored), moves)


def chances(stored: StoredGame, steps: range = ALL_STEPS) -> Iterator[Sequence[float] | None]:
    """From the start, and after each step: every seat's chance to win, from 0 to 1."""
    judge, state = judge_of(stored), stored.start()
    states = (
        state.copy() for _ in islice(chain([None], stored.steps(state)), steps.start, steps.stop)
    )
    while some := list(islice(states, _AT_ONCE)):
        yield from judge.chances(some) if judge else [None] * len(some)
