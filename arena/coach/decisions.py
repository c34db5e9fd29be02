"""This module prices moves.

A move's cost is the chance to win after the best move, minus the chance after the move that was
made. All costs are in percentage points.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import Any, NamedTuple, Protocol

import msgspec

from arena.games import CHANCE, Judge, State, Step
from arena.games.interface import Goal
from arena.store.games import StoredGame

NO_COST = 1e-4
"""A smaller cost than this is a rounding error."""
MISTAKE = 1.0
"""A replay marks each move that costs at least this much."""
ALL_STEPS = range(1 << 62)
_AT_ONCE = 2000


class Price(NamedTuple):
    """A Price compares a move with the `best` one, which leaves `chance` percent to win.

    `kind` names the mistake, and is empty if the move has no cost.
    """

    best: Any
    chance: float
    cost: float
    kind: str

    def words(self) -> str:
        chance, cost = round(self.chance, 1), round(self.cost, 1)
        return (
            f"{self.kind}, at a cost of {cost:.1f} points. {self.best} would leave a chance "
            f"of {chance:.1f}%, and this move leaves {chance - cost:.1f}%."
        )


class Decision(NamedTuple):
    """A Decision is a move that a bot made after `step` steps, with the state before it.

    Its price is None if the game's judge has no opinion.
    """

    step: int
    state: State
    move: Any
    price: Price | None


def price(
    judge: Judge | None, state: State, values: Sequence[float] | None, move: str
) -> Price | None:
    if judge is None or values is None:
        return None
    most = max(values)
    cost = 100 * (most - values[state.moves.index(move)])
    if cost < NO_COST:
        return Price(move, 100 * most, 0.0, "")
    best = [other for other, value in zip(state.moves, values) if value == most][-1]
    return Price(best, 100 * most, cost, judge.mistake(state, values, move))


def judge_of(stored: StoredGame) -> Judge | None:
    players, rules = stored.tournament.players, stored.tournament.rules
    return stored.game.judge(players, msgspec.convert(rules, stored.game.Rules))


def goal_of(stored: StoredGame) -> Goal:
    judge = judge_of(stored)
    return judge.goal if judge else "first"


def _has_price(stored: StoredGame, seat: int, step: int) -> bool:
    """Return whether this seat's move is its own, in a game that faults have not yet decided."""
    at_fault = [fault.seat for fault in stored.record.faults if fault.step <= step]
    return seat not in at_fault and len(at_fault) < len(stored.players) - 1


def _moves(
    stored: StoredGame, seats: Collection[int] | None, steps: range
) -> Iterator[tuple[int, State, Any]]:
    """Yield the step, the state before it and the move, for each move of these seats' bots."""
    state = stored.start()
    wanted = range(stored.tournament.players) if seats is None else seats
    made, has_faults = stored.steps(state), bool(stored.record.faults)
    for number in range(steps.stop):
        is_wanted = state.seat in wanted and number >= max(steps.start, stored.opening_steps)
        before = state.copy() if is_wanted else None
        if (step := next(made, None)) is None:
            return
        if before is not None and (not has_faults or _has_price(stored, step.seat, number)):
            yield number, before, step.move


def _priced(judge: Judge | None, moves: Iterator[tuple[int, State, Any]]) -> Iterator[Decision]:
    while some := list(islice(moves, _AT_ONCE)):
        judged = judge.values([state for _, state, _ in some]) if judge else [None] * len(some)
        for (number, state, move), values in zip(some, judged, strict=True):
            yield Decision(number, state, move, price(judge, state, values, move))


def decisions(
    stored: StoredGame, seats: Collection[int] | None = None, steps: range = ALL_STEPS
) -> Iterator[Decision]:
    """Yield the priced moves of these seats, or of all seats.

    Leave out those of the opening, of stand-ins, and those after faults had decided the game.
    """
    return _priced(judge_of(stored), _moves(stored, seats, steps))


def decisions_by_game(
    games: Iterable[tuple[StoredGame, int | None]], steps: range = ALL_STEPS
) -> Iterator[list[Decision]]:
    """Yield for each game the `decisions` of its seat, or of all seats where that is None.

    The judge is asked about several games at once, which is faster.
    """
    for _, alike in groupby(games, lambda seated: seated[0].tournament):
        for first in alike:
            some, count = [], 0
            for stored, seat in chain([first], alike):
                some.append(list(_moves(stored, None if seat is None else [seat], steps)))
                if (count := count + len(some[-1])) >= _AT_ONCE // 2:
                    break
            priced = _priced(judge_of(first[0]), chain.from_iterable(some))
            yield from (list(islice(priced, len(moves))) for moves in some)


def chances(stored: StoredGame, steps: range = ALL_STEPS) -> Iterator[Sequence[float] | None]:
    """Yield every seat's chance to win, from 0 to 1, at the start and after each step."""
    judge, state = judge_of(stored), stored.start()
    states = (
        state.copy() for _ in islice(chain([None], stored.steps(state)), steps.start, steps.stop)
    )
    while some := list(islice(states, _AT_ONCE)):
        yield from judge.chances(some) if judge else [None] * len(some)


class Stretch(Protocol):
    """A Stretch is a part of a game: the positions from step `first` on, and the steps between."""

    stored: StoredGame
    first: int
    positions: list[State]
    steps: list[Step]


def assess(
    judge: Judge, stretches: Sequence[Stretch]
) -> Iterator[tuple[list[Sequence[float] | None], list[Decision]]]:
    """Yield for each stretch the chances at its positions, and its `decisions`.

    The chances end before the first fault, since a judge does not know that a player has forfeited.
    """
    judged = iter(judge.chances_and_values([state for s in stretches for state in s.positions]))
    for stretch in stretches:
        stored, first, faults = stretch.stored, stretch.first, stretch.stored.record.faults
        estimates = list(islice(judged, len(stretch.positions)))
        steps = zip(stretch.positions, stretch.steps, estimates)
        made = [
            Decision(number, state, step.move, price(judge, state, values, step.move))
            for number, (state, step, (_, values)) in enumerate(steps, first)
            if step.seat != CHANCE and number >= stored.opening_steps
            if not faults or _has_price(stored, step.seat, number)
        ]
        fair = max(0, faults[0].step - first) if faults else None
        yield [by_seat for by_seat, _ in estimates[:fair]], made
