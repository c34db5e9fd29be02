"""This module learns, during one game, what each opponent's bets give away about their dial.

Its functions work on many games at once, in which equally many players are still in. Nothing
passes from one game to another.
"""

from collections.abc import Sequence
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
_DIAL_SHIFT = (np.arange(4)[:, None] - 1.5) * SHOWS


@lru_cache(2048)
def _liking(players: int, told: float) -> Array:
    """Return the weight of each bet, by dial, style and hole.

    `told` is how far above the middle the others' first bets suggest that the sum lies.
    """
    aim = 1.5 * players + _DIAL_SHIFT + told * TRUSTS
    off = np.abs(np.arange(3 * players + 1) - aim[..., None]) / SCATTER[:, None]
    liking: Array = np.exp(-off * np.minimum(off, 4) / 2)
    return liking


class _Bets(NamedTuple):
    """These are the bets of a round of each game, by game and step. A pass is a step too."""

    seats: Array
    """These are the seats in round order, by game."""
    holes: Array
    """A bet that was not placed has -1."""

    @classmethod
    def of(cls, views: Sequence[View], bets: Sequence[tuple[tuple[int, ...], ...]]) -> Self:
        orders = [_round_order(view) for view in views]
        holes = [
            [
                placed[seat][nth] if len(placed[seat]) > nth else -1
                for nth in (0, 1)
                for seat in order
            ]
            for order, placed in zip(orders, bets)
        ]
        return cls(np.array(orders), np.array(holes))

    def chances(self, dials: Array) -> Array:
        """Return each bet's chance under every style, given its player's dial, by game and place.

        The result is indexed by game, place, first or second bet, and style.
        """
        games, players = self.seats.shape
        firsts = self.holes[:, :players]
        face_values = np.clip(0.65 * (firsts - 1.5 * players), -1, 1) * (firsts >= 0)
        so_far = face_values.cumsum(axis=1)
        told = np.hstack([so_far - face_values, so_far[:, -1:] - face_values]).round(6)
        distinct, which = np.unique(told.ravel(), return_inverse=True)
        likings = np.array([_liking(players, one) for one in distinct.tolist()])
        liking = likings[which.reshape(told.shape), np.hstack([dials, dials])]
        is_bet = self.holes[..., None] == np.arange(3 * players + 1)
        free = 1.0 - (is_bet.cumsum(axis=1) - is_bet)
        both = liking @ np.stack([is_bet, free], axis=-1)
        chances = 0.98 * both[..., 0] / both[..., 1] + 0.02 / free.sum(axis=2, keepdims=True)
        found: Array = chances.reshape(games, 2, players, -1).swapaxes(1, 2)
        return found

    def is_placed(self) -> Array:
        """Return whether a bet was placed, by game, place, and first or second bet."""
        found: Array = (self.holes >= 0).reshape(len(self.holes), 2, -1).swapaxes(1, 2)
        return found


def _round_order(view: View) -> list[int]:
    seats = [*range(view.token, len(view.buttons)), *range(view.token)]
    return [seat for seat in seats if view.buttons[seat]]


class Tells:
    """A Tells has, for each seat of one game, a count of each dial and a belief in each style."""

    def __init__(self, players: int) -> None:
        self.dialled = np.full((players, 4), 1.5)
        self.style = np.full((players, 2, len(COMMON)), COMMON)


def learn(tells: Sequence[Tells], before: Sequence[View], shown: Sequence[Round]) -> Array:
    """Learn from the rounds that began at the views `before`.

    Return how likely each player's moves were, by game and seat.
    """
    bets = _Bets.of(before, [one.bets for one in shown])
    where, is_placed = (np.arange(len(tells))[:, None], bets.seats), bets.is_placed()
    dials = np.array([[dial or 0 for dial in one.dials] for one in shown])[where]
    dialled = np.array([one.dialled for one in tells])
    style = np.array([one.style for one in tells])

    seemed = dialled[*where, dials] / dialled[where].sum(axis=2)
    may_pass = np.array([view.buttons for view in before])[where] > 1
    seemed *= np.where(may_pass, np.where(is_placed[..., 1], 1 - PASSES, PASSES), 1)
    styles = style[where] * bets.chances(dials)
    totals = styles.sum(axis=3, keepdims=True)
    by_seat = np.ones(dialled.shape[:2])
    by_seat[where] = seemed * np.where(is_placed, totals[..., 0], 1).prod(axis=2)

    dialled[*where, dials] += 1
    learnt = 0.98 * styles / totals + 0.02 * COMMON
    style[where] = np.where(is_placed[..., None], learnt, style[where])
    for one, its_dialled, its_style in zip(tells, dialled, style):
        one.dialled[:], one.style[:] = its_dialled, its_style
    return by_seat


def beliefs(tells: Sequence[Tells], views: Sequence[View]) -> Array:
    """Return the chance of each dial, by game and seat."""
    bets = _Bets.of(views, [view.bets for view in views])
    where, is_placed = (np.arange(len(tells))[:, None], bets.seats), bets.is_placed()
    odds = np.array([one.dialled for one in tells])
    style = np.array([one.style for one in tells])[where]
    for dial in range(4):
        chances = (style * bets.chances(np.full_like(bets.seats, dial))).sum(axis=3)
        odds[*where, dial] *= np.where(is_placed, chances, 1).prod(axis=2)
    found: Array = odds / odds.sum(axis=2, keepdims=True)
    return found
