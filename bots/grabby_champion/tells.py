"""This module learns, during one game, what each opponent's bets give away about their dial."""

from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from arena.games.grabby import Round, View

Array = NDArray[Any]
# Each row is a style of betting. It says how much of the dial a bet shows, how far it trusts the
# others' first bets, how widely it scatters, and how common the style is thought to be.
SHOWS, TRUSTS, SCATTER, COMMON = np.array(
    [
        (1, 0, 0.5, 0.25),
        (1, 1, 0.6, 0.25),
        (1, 0.5, 1.2, 0.2),
        (-1, 0, 0.6, 0.1),
        (0, 0.5, 1.2, 0.1),
        (0, 0, 50, 0.1),
    ]
).T
PASSES = 0.02
_DIAL_SHIFT = SHOWS[:, None] * (np.arange(4) - 1.5)


@lru_cache(2048)
def _liking(players: int, told: float) -> Array:
    """Return the weight of each bet, by style, dial and hole.

    `told` is how far above the middle the others' first bets suggest that the sum lies.
    """
    aim = 1.5 * players + _DIAL_SHIFT + told * TRUSTS[:, None]
    off = np.abs(np.arange(3 * players + 1) - aim[..., None]) / SCATTER[:, None, None]
    liking: Array = np.exp(-off * np.minimum(off, 4) / 2)
    return liking


class _Bets(NamedTuple):
    """These are the bets of a round, in the order in which they were placed."""

    seats: list[int]
    nths: list[int]
    chances: Array
    """Each bet has its chance under every style and dial."""

    @classmethod
    def of(cls, order: list[int], bets: tuple[tuple[int, ...], ...]) -> Self:
        placed = [(seat, nth) for nth in (0, 1) for seat in order if len(bets[seat]) > nth]
        holes, likings = [bets[seat][nth] for seat, nth in placed], []
        face_value: dict[int, float] = {}
        free = np.ones((len(placed), 3 * len(order) + 1))
        for at, ((seat, _), hole) in enumerate(zip(placed, holes)):
            told = sum(face_value.values()) - face_value.get(seat, 0)
            likings.append(_liking(len(order), round(told, 6)))
            free[at + 1 :, hole] = 0
            face_value.setdefault(seat, min(1, max(-1, 0.65 * (hole - 1.5 * len(order)))))
        liking = np.array(likings)
        totals = (liking @ free[:, None, :, None])[..., 0]
        chances = 0.98 * liking[np.arange(len(holes)), :, :, holes] / totals
        chances += 0.02 / free.sum(axis=1)[:, None, None]
        return cls([seat for seat, _ in placed], [nth for _, nth in placed], chances)


def round_order(view: View) -> list[int]:
    seats = [*range(view.token, len(view.buttons)), *range(view.token)]
    return [seat for seat in seats if view.buttons[seat]]


class Tells:
    def __init__(self, players: int) -> None:
        self._dialled = np.full((players, 4), 1.5)
        self._style = np.tile(COMMON, (players, 2, 1))

    def learn(self, before: View, shown: Round) -> dict[int, float]:
        """Learn from the round that began at `before`. Return how likely each seat's moves were."""
        order, seemed, dialled = round_order(before), {}, self._dialled.tolist()
        for seat in order:
            seemed[seat] = dialled[seat][shown.dials[seat]] / sum(dialled[seat])
            self._dialled[seat, shown.dials[seat]] += 1
            if before.buttons[seat] > 1:
                seemed[seat] *= 1 - PASSES if len(shown.bets[seat]) > 1 else PASSES
        seats, nths, chances = _Bets.of(order, shown.bets)
        dials = np.array([shown.dials[seat] for seat in seats])
        styles = self._style[seats, nths] * chances[np.arange(len(seats)), :, dials]
        totals = styles.sum(axis=1)
        self._style[seats, nths] = 0.98 * styles / totals[:, None] + 0.02 * COMMON
        for seat, total in zip(seats, totals.tolist()):
            seemed[seat] *= total
        return seemed

    def beliefs(self, view: View) -> dict[int, list[float]]:
        """Return, for each seat, the chance of each dial."""
        odds = self._dialled.copy()
        if any(view.bets):
            seats, nths, chances = _Bets.of(round_order(view), view.bets)
            np.multiply.at(odds, seats, (self._style[seats, nths, None] @ chances)[:, 0])
        return dict(enumerate((odds / odds.sum(axis=1, keepdims=True)).tolist()))
