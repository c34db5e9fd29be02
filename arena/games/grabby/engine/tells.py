"""This module measures what a reader, who watches a bot's games, can learn about its dials.

The reader goes through the rounds in order, and guesses each dial before it learns from it. So a
pattern counts only as far as it predicts rounds that were not yet seen.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from arena.games.grabby.toolbox import EVEN, add_odds, even_dials
from arena.games.interface import History, Tell

MOST_ROUNDS = 20_000


class _SeenRound(NamedTuple):
    dial: int
    bet: int
    others: tuple[int, ...]
    """These are the other players' dials, starting with the next in round order."""
    before: list[Hashable]
    """Each item is a clue on which the dial may depend, according to one theory."""
    after: list[Hashable]
    """These are the clues once the first bet has been seen."""


def _rounds(history: History, seat: int) -> Iterator[_SeenRound]:
    earlier: tuple[int, ...] = ()
    for state, step in history:
        if step.seat != seat or state.phase != "first":
            continue
        order, dial, bet = state.order, state.dials[seat], step.move.number
        at, players = order.index(seat), len(order)
        others = tuple(state.dials[other] for other in order[at + 1 :] + order[:at])
        shown = state.last.dials if state.last else ()
        buttons = tuple(min(state.buttons[other], 8) for other in order[:2])
        taken = tuple(state.bets[other] for other in order[max(0, at - 2) : at])
        yield _SeenRound(
            dial,
            bet,
            others,
            [
                *((), earlier[-1:], earlier, min(state.round, 12), state.buttons[seat]),
                *((players, at), (players, at, buttons), shown[:seat] + shown[seat + 1 :]),
            ],
            [(), (players, bet), (players, at, bet), (players, bet, taken), (at, buttons, bet)],
        )
        earlier = (*earlier[-1:], dial)


class _DialGuesser:
    """A _DialGuesser counts dials under each theory, and trusts the theories that predict well."""

    def __init__(self, theories: int) -> None:
        self._trust = [1 / (theories + 1)] * (theories + 1)
        self._counts: dict[Hashable, list[int]] = {}

    def guess_then_learn(
        self, clues: Sequence[Hashable], prior: Sequence[float], dial: int
    ) -> list[float]:
        opinions = [prior]
        for key in enumerate(clues):
            counts = self._counts.setdefault(key, [0] * 4)
            opinions.append([(n + 2 * p) / (sum(counts) + 2) for n, p in zip(counts, prior)])
            counts[dial] += 1
        belief = [sum(t * theory[d] for t, theory in zip(self._trust, opinions)) for d in range(4)]
        # A theory never loses all trust, since one with many cases is slow to learn.
        self._trust = [
            t * theory[dial] / belief[dial] + 1e-6 for t, theory in zip(self._trust, opinions)
        ]
        return belief


def _likeliest(odds: Sequence[float], but: int = -1) -> list[int]:
    most = max(chance for at, chance in enumerate(odds) if at != but)
    return [at for at, chance in enumerate(odds) if at != but and chance > most - 1e-9]


def _guessed(belief: Sequence[float], dial: int) -> float:
    guesses = _likeliest(belief)
    return (dial in guesses) / len(guesses)


def _hit(belief: Sequence[float], round: _SeenRound) -> float:
    """Return the next player's chance to hit with one button, if all further dials are even."""
    next_dial, rest = round.others[0], even_dials(len(round.others) - 1)
    holes = _likeliest(add_odds(belief, rest), but=round.bet - next_dial)
    truth = dict(enumerate(rest, round.dial))
    return sum(truth.get(hole, 0) for hole in holes) / len(holes)


def measure(games: Iterable[tuple[History, int]]) -> list[Tell]:
    rounds = list(islice((one for game in games for one in _rounds(*game)), MOST_ROUNDS))
    if not rounds:
        return []
    of_dials, of_bets = _DialGuesser(len(rounds[0].before)), _DialGuesser(len(rounds[0].after))
    scores = []
    for one in rounds:
        before = of_dials.guess_then_learn(one.before, EVEN, one.dial)
        after = of_bets.guess_then_learn(one.after, before, one.dial)
        scores.append(
            (
                _guessed(before, one.dial),
                _guessed(after, one.dial),
                _hit(after, one),
                _hit(EVEN, one),
            )
        )
    unseen, seen, hits, blind = (sum(column) / len(rounds) for column in zip(*scores))
    return [
        Tell("dial", "A reader guesses its dial before any bet", unseen, 0.25),
        Tell("bet", "A reader guesses its dial after its first bet", seen, unseen),
        Tell("reader", "A reader hits the sum with one button", hits, blind),
    ]
