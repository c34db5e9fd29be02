"""This module says how often to make each move among three or more, and what it is worth."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import crowd, crowd_steps, duel, trio
from arena.games.grabby.engine.crowd import VARIANTS
from arena.games.grabby.engine.crowd_steps import KnownStep, RoundSoFar
from arena.games.grabby.moves import Move
from arena.games.grabby.rules import Bets, Round, Rules, View, round_order

_CACHED_POSITIONS = 1 << 13


@cache
def _value_table(variant: int, players: int) -> Array:
    """Return each player's value, by each player's buttons less 1."""
    table: Array = crowd.tabulate(crowd.networks(players).values, [variant])[0]
    if (variant, players) == (0, 3):
        table[*[slice(trio.MOST_BUTTONS)] * 3] = trio.tables().values
    return table


def _start_values(variant: int, left: tuple[int, ...]) -> list[float]:
    if len(left) == 2:
        chance = duel.value(VARIANTS[variant], (left[0], left[1]))
        return [chance, 1 - chance]
    where = [buttons - 1 for buttons in crowd.within_networks(left)]
    found: list[float] = _value_table(variant, len(left))[*where].tolist()
    return found


@lru_cache(_CACHED_POSITIONS)
def start_values(rules: Rules, buttons: tuple[int, ...], token: int) -> Mapping[int, float]:
    """Return how many opponents each seat that is still in can expect to finish ahead of."""
    order = round_order(buttons, token)
    left, out = tuple(buttons[seat] for seat in order), len(buttons) - len(order)
    values = _start_values(crowd.variant(rules), left) if len(order) > 1 else [0.0]
    return {seat: out + value for seat, value in zip(order, values)}


def after_removal(buttons: tuple[int, ...], victim: int) -> tuple[int, ...]:
    return tuple(left - (seat == victim) for seat, left in enumerate(buttons))


@lru_cache(_CACHED_POSITIONS)
def _seating(buttons: tuple[int, ...], token: int) -> tuple[list[int], tuple[int, ...]]:
    """Return the seats in round order, and their buttons as the networks see them."""
    order = round_order(buttons, token)
    return order, crowd.within_networks(tuple(buttons[seat] for seat in order))


def _by_step(bets: Bets, order: list[int], seconds: int) -> tuple[int, ...]:
    """Return the first bets that were placed, and then so many players' second bets or passes."""
    holes, none = [bets[seat][0] for seat in order if bets[seat]], 3 * len(order) + 1
    for seat in order[:seconds]:
        holes.append(bets[seat][1] if len(bets[seat]) > 1 else none)
    return tuple(holes)


def _round_so_far(view: View) -> RoundSoFar:
    order, left = _seating(view.buttons, view.token)
    if view.dial is None:
        return left, ()
    return left, _by_step(view.bets, order, order.index(view.seat) if view.phase == "second" else 0)


def _of_moves(view: View, by_dial: Array) -> dict[Move, float]:
    """Pick the legal moves' numbers from those by dial and move, or by player and dial."""
    line = (
        _seating(view.buttons, view.token)[0].index(view.seat) if view.dial is None else view.dial
    )
    numbers = by_dial[line].tolist()
    return {move: numbers[move.number] for move in view.moves}  # A pass is -1, the last column.


def _chances_at(view: View, step: KnownStep) -> dict[Move, float]:
    return _of_moves(view, step.beliefs if view.dial is None else step.chances)


@lru_cache(_CACHED_POSITIONS)
def _after_hit(
    rules: Rules, buttons: tuple[int, ...], hitter: int, moves: tuple[Move, ...]
) -> tuple[list[float], list[float]]:
    """Return the value of each of a hitter's moves, and how often to make it."""
    left = (after_removal(buttons, move.number) for move in moves)
    values = [start_values(rules, after, hitter)[hitter] for after in left]
    victims = crowd.softmax(np.array(values[:-1]) / crowd.VICTIM_TEMPERATURE)
    return values, [*victims.tolist(), 0.0]


def likelihoods(
    views: Sequence[View], shown: Sequence[Round], rules: Rules
) -> Iterator[dict[int, float]]:
    rounds = []
    for view, played in zip(views, shown):
        order, left = _seating(view.buttons, view.token)
        bets = _by_step(played.bets, order, len(order))
        dials = [dial or 0 for dial in played.dials]
        rounds.append((order, dials, bets, [(left, bets[:n]) for n in range(len(bets))]))
    known = crowd_steps.follow(crowd.variant(rules), [s for *_, steps in rounds for s in steps])
    for order, dials, bets, steps in rounds:
        at_start = known[steps[0]].beliefs
        found = {seat: at_start.item(place, dials[seat]) for place, seat in enumerate(order)}
        for seat, hole, step in zip(order * 2, bets, steps):
            found[seat] *= known[step].chances.item(dials[seat], hole)
        yield found


def chances(views: Sequence[View], rules: Rules) -> Iterator[dict[Move, float]]:
    """Yield, for each view, how often the networks make each legal move."""
    steps = [None if view.phase == "remove" else _round_so_far(view) for view in views]
    known = crowd_steps.follow(crowd.variant(rules), filter(None, steps))
    for view, step in zip(views, steps):
        if step:
            yield _chances_at(view, known[step])
        else:
            yield dict(zip(view.moves, _after_hit(rules, view.buttons, view.seat, view.moves)[1]))


def _gains(
    variant: int, steps: set[RoundSoFar], known: Mapping[RoundSoFar, KnownStep] | None
) -> dict[RoundSoFar, Array]:
    """Return the gains of the bets at these steps. Without `known`, return those of the dials."""
    found: dict[RoundSoFar, Array] = {}
    for alike in crowd_steps.at_same_step(steps):
        if known:
            rounds = crowd_steps.gathered(variant, alike, [known[step] for step in alike])
        else:
            rounds = crowd_steps.begun(variant, [left for left, _ in alike])
        gains = rounds.network_input().answer_of(crowd.networks(rounds.players).worths)
        found.update(zip(alike, gains if known else gains.transpose(0, 2, 1)))
    return found


def _as_shares(view: View, values: list[float], often: list[float]) -> list[float]:
    """Turn the moves' values into chances to finish ahead of an opponent.

    No move counts as better than one that the champion often makes, since such differences are
    within the networks' error.
    """
    least = max(often) / 10
    best = min([value for value, chance in zip(values, often) if chance >= least])
    opponents = len(view.buttons) - 1
    best = min(opponents, max(0.0, best))
    return [(best if value > best else value if value > 0 else 0.0) / opponents for value in values]


def worths(views: Sequence[View], rules: Rules) -> Iterator[list[float]]:
    """Yield, for each view, the chance to finish ahead of an opponent after each legal move."""
    variant = crowd.variant(rules)
    steps = [None if view.phase == "remove" else _round_so_far(view) for view in views]
    known = crowd_steps.follow(variant, filter(None, steps))
    asked = [(step, view.dial is None) for view, step in zip(views, steps) if step]
    of_dials = _gains(variant, {step for step, is_dial in asked if is_dial}, None)
    of_bets = _gains(variant, {step for step, is_dial in asked if not is_dial}, known)
    for view, step in zip(views, steps):
        if not step:
            yield _as_shares(view, *_after_hit(rules, view.buttons, view.seat, view.moves))
            continue
        gains = _of_moves(view, (of_dials if view.dial is None else of_bets)[step])
        start = start_values(rules, view.buttons, view.token)[view.seat]
        values = [start + gain / crowd.GAIN for gain in gains.values()]
        yield _as_shares(view, values, [*_chances_at(view, known[step]).values()])
