"""One decision among three or more, by the networks: how often to make each move, and its worth."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import crowd, crowd_round, duel, trio
from arena.games.grabby.engine.crowd import VARIANTS, Policy, Rounds
from arena.games.grabby.rules import Round, Rules, View, round_order


@lru_cache(crowd_round.KEPT)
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
    """For each seat that is still in, how many opponents it finishes ahead of."""
    order = round_order(buttons, token)
    left, out = tuple(buttons[seat] for seat in order), len(buttons) - len(order)
    values = _start_values(crowd.variant(rules), left) if len(order) > 1 else [0.0]
    return {seat: out + value for seat, value in zip(order, values)}


def after_removal(buttons: tuple[int, ...], victim: int) -> tuple[int, ...]:
    return tuple(left - (seat == victim) for seat, left in enumerate(buttons))


class _Known(NamedTuple):
    """What a view says of its round, in round order."""

    left: tuple[int, ...]
    bets: tuple[int, ...]
    place: int

    @classmethod
    def to(cls, view: View) -> "_Known":
        order = round_order(view.buttons, view.token)
        place, none = order.index(view.seat), 3 * len(order) + 1
        bets = [view.bets[seat][0] for seat in order if view.bets[seat]]
        if view.phase == "second":
            bets += [(*view.bets[seat], none)[1] for seat in order[:place]]
        return cls(tuple(view.buttons[seat] for seat in order), tuple(bets), place)


def _of_moves(view: View, row: Array) -> list[float]:
    own = row.tolist()
    return [own[move.number] for move in view.moves]  # a pass is -1, and the last


def _after_hit(view: View, rules: Rules) -> list[float]:
    left = (after_removal(view.buttons, move.number) for move in view.moves)
    return [start_values(rules, own, view.seat)[view.seat] for own in left]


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
    """How often to make each move."""
    if view.phase == "remove":
        victims = crowd.softmax(np.array(_after_hit(view, rules)[:-1]) / crowd.NERVE)
        return [*victims.tolist(), 0.0]
    left, bets, place = _Known.to(view)
    if view.dial is None:
        return _of_moves(view, crowd_round.start(crowd.variant(rules), left).dials[place])
    return _of_moves(view, crowd_round.step(crowd.variant(rules), left, bets).chances[view.dial])


def _every_step(variant: int, rounds_known: Sequence[_Known]) -> list[tuple[Array, Array]]:
    """From the dialling on, the chances and the gains of the moves."""
    buttons = crowd.within_networks(np.array([one.left for one in rounds_known]))
    rounds = Rounds.begin(np.full(len(buttons), variant), buttons, float)
    layers, worths, _ = crowd.networks(rounds.players)
    policy, sight = Policy(layers), rounds.sight()
    dials = policy.chances(rounds, sight)
    found, rounds = [(dials, sight.of(worths).transpose(0, 2, 1))], rounds.dialled(dials)
    for step in range(1 + max(len(one.bets) for one in rounds_known)):
        sight = rounds.sight()
        found.append((policy.chances(rounds, sight), sight.of(worths)))
        moves = [(*one.bets[step:], rounds.no_bet)[0] for one in rounds_known]
        rounds = rounds.after(np.array(moves), found[-1][0])
    return found


def _as_shares(view: View, values: list[float], often: list[float]) -> list[float]:
    """As between two, no move counts as better than one that the champion often makes: such
    differences are within the networks' error.
    """
    least = max(often) / 10
    best = min(own for own, chance in zip(values, often) if chance >= least)
    return [min(1.0, max(0.0, min(own, best) / (len(view.buttons) - 1))) for own in values]


def worths(views: Sequence[View], rules: Rules) -> Iterator[list[float]]:
    """For each view, the chance to finish ahead of an opponent after each move."""
    rounds: dict[int, list[_Known]] = {}
    rows: dict[int, tuple[_Known, int]] = {}
    for at, view in reversed(list(enumerate(views))):  # so that the views of a round share a row
        if view.phase != "remove":
            left, bets, _ = known = _Known.to(view)
            own = rounds.setdefault(len(left), [])
            if not own or (own[-1].left, own[-1].bets[: len(bets)]) != (left, bets):
                own.append(known)
            rows[at] = known, len(own) - 1
    steps = {players: _every_step(crowd.variant(rules), own) for players, own in rounds.items()}
    for at, view in enumerate(views):
        if view.phase == "remove":
            yield _as_shares(view, _after_hit(view, rules), chances(view, rules))
            continue
        (left, bets, place), row = rows[at]
        step, line = (0, place) if view.dial is None else (1 + len(bets), view.dial)
        often, gains = (_of_moves(view, part[row, line]) for part in steps[len(left)][step])
        start = start_values(rules, view.buttons, view.token)[view.seat]
        yield _as_shares(view, [start + gain / crowd.GAIN for gain in gains], often)
