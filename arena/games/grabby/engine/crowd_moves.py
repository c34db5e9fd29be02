"""This module says how often to make each move among three or more, and what it is worth."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import crowd, crowd_round, duel, trio
from arena.games.grabby.engine.crowd import VARIANTS, CrowdPolicy, CrowdRounds
from arena.games.grabby.rules import Round, Rules, View, round_order


@lru_cache(crowd_round.CACHED_ROUNDS)
def _start_values(variant: int, left: tuple[int, ...]) -> list[float]:
    if len(left) == 2:
        chance = duel.value(VARIANTS[variant], (left[0], left[1]))
        return [chance, 1 - chance]
    variants, buttons = np.array([variant]), crowd.within_networks(np.array([left]))
    if len(left) == 3 and trio.covers(variants, buttons)[0]:
        found = trio.by_position(trio.tables().values, buttons)
    else:
        found = crowd.values(crowd.networks(len(left)).values, variants, buttons)
    return list(map(float, found[0]))


def start_values(rules: Rules, buttons: tuple[int, ...], token: int) -> dict[int, float]:
    """Return how many opponents each seat that is still in can expect to finish ahead of."""
    order = round_order(buttons, token)
    left, out = tuple(buttons[seat] for seat in order), len(buttons) - len(order)
    values = _start_values(crowd.variant(rules), left) if len(order) > 1 else [0.0]
    return {seat: out + value for seat, value in zip(order, values)}


def after_removal(buttons: tuple[int, ...], victim: int) -> tuple[int, ...]:
    return tuple(left - (seat == victim) for seat, left in enumerate(buttons))


class _RoundSoFar(NamedTuple):
    """A _RoundSoFar holds the buttons and bets of a view in round order, and the mover's place."""

    left: tuple[int, ...]
    bets: tuple[int, ...]
    place: int

    @classmethod
    def of(cls, view: View) -> "_RoundSoFar":
        order = round_order(view.buttons, view.token)
        place, none = order.index(view.seat), 3 * len(order) + 1
        bets = [view.bets[seat][0] for seat in order if view.bets[seat]]
        if view.phase == "second":
            bets += [(*view.bets[seat], none)[1] for seat in order[:place]]
        return cls(tuple(view.buttons[seat] for seat in order), tuple(bets), place)


def _of_moves(view: View, row: Array) -> list[float]:
    numbers = row.tolist()
    return [numbers[move.number] for move in view.moves]  # A pass is -1, the last column.


def _after_hit(view: View, rules: Rules) -> list[float]:
    left = (after_removal(view.buttons, move.number) for move in view.moves)
    return [start_values(rules, buttons, view.seat)[view.seat] for buttons in left]


def likelihoods(view: View, shown: Round, rules: Rules) -> dict[int, float]:
    order, variant = round_order(view.buttons, view.token), crowd.variant(rules)
    left, none = tuple(view.buttons[seat] for seat in order), 3 * len(order) + 1
    bets = tuple((*shown.bets[seat], none)[nth] for nth in (0, 1) for seat in order)
    dials = crowd_round.start(variant, left).dials
    found = {seat: float(dials[place, shown.dials[seat]]) for place, seat in enumerate(order)}
    for step, seat in enumerate(order * 2):
        often = crowd_round.step(variant, left, bets[:step]).chances
        found[seat] *= float(often[shown.dials[seat], bets[step]])
    return found


def chances(view: View, rules: Rules) -> list[float]:
    """Return how often the networks make each legal move."""
    if view.phase == "remove":
        victims = crowd.softmax(np.array(_after_hit(view, rules)[:-1]) / crowd.VICTIM_TEMPERATURE)
        return [*victims.tolist(), 0.0]
    left, bets, place = _RoundSoFar.of(view)
    if view.dial is None:
        return _of_moves(view, crowd_round.start(crowd.variant(rules), left).dials[place])
    return _of_moves(view, crowd_round.step(crowd.variant(rules), left, bets).chances[view.dial])


def _every_step(variant: int, rounds_known: Sequence[_RoundSoFar]) -> list[tuple[Array, Array]]:
    """Return the chances and the gains of the moves at each step, beginning with the dials."""
    buttons = crowd.within_networks(np.array([one.left for one in rounds_known]))
    rounds = CrowdRounds.begin(np.full(len(buttons), variant), buttons, float)
    layers, worths, _ = crowd.networks(rounds.players)
    policy, shown = CrowdPolicy(layers), rounds.network_input()
    dials = policy.chances(rounds, shown)
    found, rounds = [(dials, shown.answer_of(worths).transpose(0, 2, 1))], rounds.dialled(dials)
    for step in range(1 + max(len(one.bets) for one in rounds_known)):
        shown = rounds.network_input()
        found.append((policy.chances(rounds, shown), shown.answer_of(worths)))
        moves = [(*one.bets[step:], rounds.no_bet)[0] for one in rounds_known]
        rounds = rounds.after(np.array(moves), found[-1][0])
    return found


def _as_shares(view: View, values: list[float], often: list[float]) -> list[float]:
    """Turn the moves' values into chances to finish ahead of an opponent.

    No move counts as better than one that the champion often makes, since such differences are
    within the networks' error.
    """
    least = max(often) / 10
    best = min(value for value, chance in zip(values, often) if chance >= least)
    return [min(1.0, max(0.0, min(value, best) / (len(view.buttons) - 1))) for value in values]


def worths(views: Sequence[View], rules: Rules) -> Iterator[list[float]]:
    """Yield, for each view, the chance to finish ahead of an opponent after each legal move."""
    rounds: dict[int, list[_RoundSoFar]] = {}
    rows: dict[int, tuple[_RoundSoFar, int]] = {}
    # The latest view comes first, so that the earlier views of its round can share its row.
    for at, view in reversed(list(enumerate(views))):
        if view.phase != "remove":
            left, bets, _ = known = _RoundSoFar.of(view)
            alike = rounds.setdefault(len(left), [])
            if not alike or (alike[-1].left, alike[-1].bets[: len(bets)]) != (left, bets):
                alike.append(known)
            rows[at] = known, len(alike) - 1
    steps = {players: _every_step(crowd.variant(rules), alike) for players, alike in rounds.items()}
    for at, view in enumerate(views):
        if view.phase == "remove":
            yield _as_shares(view, _after_hit(view, rules), chances(view, rules))
            continue
        (left, bets, place), row = rows[at]
        step, line = (0, place) if view.dial is None else (1 + len(bets), view.dial)
        often, gains = (_of_moves(view, part[row, line]) for part in steps[len(left)][step])
        start = start_values(rules, view.buttons, view.token)[view.seat]
        yield _as_shares(view, [start + gain / crowd.GAIN for gain in gains], often)
