"""Results as pairs of players, gathered by the deal: the unit that is independent."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@cache
def members_of_pairs(players: int) -> tuple[Array, Array]:
    first, second = np.triu_indices(players, 1)
    return first, second


def chance_of(lead: Array) -> Array:
    """Of finishing ahead, for a lead in log odds."""
    chances: Array = 0.5 + 0.5 * np.tanh(lead / 2)
    return chances


class Deals(NamedTuple):
    """Deals that have equally many players and games."""

    bots: Array
    """[deal, member of its table]: which bot."""
    halves: Array
    """[deal, pair]: half points that the pair's first member took from the second."""
    games: int
    keys: Array | None = None
    """[deal]: equal for deals that had the same luck."""
    faults: Array | None = None
    """[deal, member]: in how many of the games it faulted. None if nobody did."""

    @classmethod
    def from_ranks(
        cls, bots: Array, ranks: Array, keys: Array | None = None, faults: Array | None = None
    ) -> "Deals":
        """Return the deals whose `ranks` are given by deal, game and member."""
        first, second = members_of_pairs(bots.shape[1])
        one, other = ranks[:, :, first], ranks[:, :, second]
        halves = (one < other).sum(axis=1) + (one <= other).sum(axis=1)
        return cls(bots.astype(np.int16), halves.astype(np.uint8), ranks.shape[1], keys, faults)

    def less_luck(self, luck: Array, strength: Array) -> "Deals":
        """`luck` is by deal and member: what the dice added to its shares of the games.

        The dice decide less of a lopsided pairing, so less of their luck is taken from it.
        """
        first, second = members_of_pairs(self.players)
        points = (luck[:, first] - luck[:, second]) * (self.players - 1) / self.players
        chances = self.chances(strength)
        halves = self.halves - 2 * points * 4 * chances * (1 - chances)
        return self._replace(halves=halves.astype(np.float32))

    @property
    def players(self) -> int:
        return int(self.bots.shape[1])

    def pairs(self) -> tuple[Array, Array]:
        """[deal, pair]: the first bot and the second."""
        first, second = members_of_pairs(self.players)
        return self.bots[:, first], self.bots[:, second]

    def chances(self, strength: Array) -> Array:
        """[deal, pair]: that the first bot finishes ahead."""
        first, second = self.pairs()
        return chance_of(strength[first] - strength[second])

    def surprises(self, strength: Array) -> Array:
        """[deal, pair]: the first bot's points beyond what is expected."""
        surprises: Array = self.halves / 2 - self.games * self.chances(strength)
        return surprises

    def influence(self, strength: Array) -> Array:
        """[deal, member]: its points beyond expectation, against the whole table."""
        surprises, size = self.surprises(strength).ravel(), self.bots.size
        rows = np.arange(0, size, self.players)[:, None]
        first, second = ((rows + members).ravel() for members in members_of_pairs(self.players))
        total = np.bincount(first, surprises, size) - np.bincount(second, surprises, size)
        return total.reshape(self.bots.shape)


def add_products(total: Array, bots: Array, values: Array, bots2: Array, values2: Array) -> None:
    """Add each deal's outer product of two members' values at those members' bots."""
    cells = bots[:, :, None].astype(np.intp) * total.shape[1] + bots2[:, None, :]
    np.add.at(total.reshape(-1), cells.ravel(), (values[:, :, None] * values2[:, None, :]).ravel())
