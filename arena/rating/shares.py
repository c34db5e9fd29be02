"""This module computes shares of first places, with intervals that also hold near 0 and 1."""

import numpy as np

from arena.rating.deals import Array
from arena.rating.elo import Z95
from arena.rating.noise import PRIOR_DEALS


def wilson(share: Array | float, games: Array | float) -> tuple[Array, Array]:
    """Return the ends of Wilson's 95% interval for a share of so many games."""
    weight = Z95**2 / games
    centre = (share + weight / 2) / (1 + weight)
    reach = np.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return np.maximum(centre - reach, 0), np.minimum(centre + reach, 1)


def first_place_parts(ranks: Array) -> Array:
    """Return each player's part of first place, which is split equally among those who share it.

    The players are on the last axis of `ranks`.
    """
    is_first = ranks == ranks.min(axis=-1, keepdims=True)
    parts: Array = is_first / is_first.sum(axis=-1, keepdims=True)
    return parts


class FirstPlaces:
    """FirstPlaces counts each bot's games, its first places (`wins`) and shared ones (`ties`)."""

    def __init__(self, bots: int) -> None:
        self.games, self.wins, self.ties = np.zeros((3, bots))
        self._deals, self._parts, self._squares, self._cross, self._sizes = np.zeros((5, bots))

    def add(self, bots: Array, ranks: Array) -> None:
        """Count deals. `bots` is indexed by deal and member, `ranks` by deal, game and member."""
        self.add_parts(bots, first_place_parts(ranks))

    def add_parts(self, bots: Array, parts: Array) -> None:
        """Count deals by the members' parts of first place, which are indexed as ranks are."""
        won, games = parts.sum(axis=1), parts.shape[1]
        for total, values in (
            (self.games, games),
            (self.wins, (parts > 0).sum(axis=1)),
            (self.ties, ((parts > 0) & (parts < 1)).sum(axis=1)),
            (self._deals, 1),
            (self._parts, won),
            (self._squares, won**2),
            (self._cross, won * games),
            (self._sizes, games**2),
        ):
            by_member = np.broadcast_to(values, won.shape)
            total += np.bincount(bots.ravel(), by_member.ravel(), len(total))

    def shares(self) -> list[list[float]]:
        """Return each bot's share of first places, with the ends of its interval.

        The interval allows for the games of one deal not being independent.
        """
        games = np.maximum(self.games, 1)
        share = self._parts / games
        seen = self._squares - 2 * share * self._cross + share**2 * self._sizes
        expected = games * share * (1 - share)
        evidence = self._deals * 4 * share * (1 - share)
        weighted = evidence * seen / np.maximum(expected, 1e-12)
        dispersion = (weighted + PRIOR_DEALS) / (evidence + PRIOR_DEALS)
        rows: list[list[float]] = np.stack([share, *wilson(share, games / dispersion)], 1).tolist()
        return rows
