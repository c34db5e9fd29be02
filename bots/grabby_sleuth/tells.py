"""This module learns, during one game, what each opponent's bets give away about their dial."""

from collections.abc import Iterator
from typing import Any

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
_DIAL_SHIFT = SHOWS[:, None] * (np.arange(4) - 1.5)


def _likelihoods(
    order: list[int], bets: tuple[tuple[int, ...], ...]
) -> Iterator[tuple[int, int, Array]]:
    """Yield each bet's seat, whether it is the second, and its chance by style and dial."""
    middle = 1.5 * len(order)
    holes = np.arange(3 * len(order) + 1)
    free = np.ones(len(holes))
    face_value: dict[int, float] = {}
    for nth in (0, 1):
        for seat in order:
            for hole in bets[seat][nth : nth + 1]:
                told = sum(face_value.values()) - face_value.get(seat, 0)
                aim = middle + _DIAL_SHIFT + told * TRUSTS[:, None]
                off = np.abs(holes - aim[..., None]) / SCATTER[:, None, None]
                liking = np.exp(-off * np.minimum(off, 4) / 2)
                yield seat, nth, 0.98 * liking[..., hole] / (liking @ free) + 0.02 / free.sum()
                free[hole] = 0
                face_value.setdefault(seat, min(1, max(-1, 0.65 * (hole - middle))))


def round_order(view: View) -> list[int]:
    seats = [*range(view.token, len(view.buttons)), *range(view.token)]
    return [seat for seat in seats if view.buttons[seat]]


class Tells:
    def __init__(self, players: int) -> None:
        self._dialled = np.full((players, 4), 1.5)
        self._style = np.tile(COMMON, (players, 2, 1))

    def learn(self, order: list[int], shown: Round) -> None:
        for seat, nth, likelihood in _likelihoods(order, shown.bets):
            style = self._style[seat, nth] * likelihood[:, shown.dials[seat]]
            self._style[seat, nth] = 0.98 * style / style.sum() + 0.02 * COMMON
        for seat in order:
            self._dialled[seat, shown.dials[seat]] += 1

    def beliefs(self, view: View) -> dict[int, list[float]]:
        """Return, for each seat, the chance of each dial."""
        odds = self._dialled.copy()
        for seat, nth, likelihood in _likelihoods(round_order(view), view.bets):
            odds[seat] *= self._style[seat, nth] @ likelihood
        return dict(enumerate((odds / odds.sum(axis=1, keepdims=True)).tolist()))

    def trust(self, seats: list[int]) -> float:
        """Return how far these players go by the bets that they see, from 0 to 1."""
        return float((self._style[seats] @ TRUSTS).mean())
