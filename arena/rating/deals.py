"""Results as pairs of players, gathered by the deal: the unit that is independent."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Deals(NamedTuple):
    """Deals that have equally many players and games."""

    bots: Array
    """[deal, member of its table]: which bot."""
    halves: Array
    """[deal, pair]: half points that the pair's first member took from the second."""
    games: int
    keys: Array | None = None
    """[deal]: equal for deals of two runs that had the same luck."""

    @classmethod
    def from_ranks(cls, bots: Array, ranks: Array, keys: Array | None = None) -> "Deals":
        """`ranks` is by deal, game and member."""
        first, second = np.triu_indices(bots.shape[1], 1)
        one, other = ranks[:, :, first], ranks[:, :, second]
        halves = (one < other).sum(axis=1) + (one <= other).sum(axis=1)
        return cls(bots.astype(np.int16), halves.astype(np.uint8), ranks.shape[1], keys)

    def pairs(self) -> tuple[Array, Array]:
        """[deal, pair]: the first bot and the second."""
        first, second = np.triu_indices(self.bots.shape[1], 1)
        return self.bots[:, first], self.bots[:, second]

    def surprises(self, chances: Array) -> Array:
        """[deal, pair]: the first bot's points beyond what `chances[first, second]` expects."""
        surprises: Array = self.halves / 2 - self.games * chances[self.pairs()]
        return surprises

    def influence(self, chances: Array) -> Array:
        """[deal, member]: its points beyond expectation, against the whole table."""
        first, second = np.triu_indices(self.bots.shape[1], 1)
        surprises = self.surprises(chances).T
        total = np.zeros(self.bots.shape[::-1])
        np.add.at(total, first, surprises)
        np.subtract.at(total, second, surprises)
        return total.T


def add_products(total: Array, bots: Array, values: Array, bots2: Array, values2: Array) -> None:
    """Add each deal's outer product of two members' values at those members' bots."""
    cells = bots[:, :, None].astype(np.intp) * total.shape[1] + bots2[:, None, :]
    np.add.at(total.reshape(-1), cells.ravel(), (values[:, :, None] * values2[:, None, :]).ravel())


def by_deal(deals: Sequence[Deals], chances: Array) -> tuple[Array, Array, Array]:
    """The keys, bots and influence of deals that have keys and equally many players."""
    parts = [(chunk.keys, chunk.bots, chunk.influence(chances)) for chunk in deals]
    keys, bots, influence = map(np.concatenate, zip(*parts))
    return keys, bots, influence


def shared_luck(deals: Sequence[Deals], chances: Array) -> Array | float:
    """The covariance of points between deals with the same key, as a bot's versions have."""
    if not deals or deals[0].keys is None:
        return 0.0
    keys, bots, influence = by_deal(deals, chances)
    order = keys.argsort()
    total = np.zeros_like(chances)
    alike = np.arange(len(keys))
    for apart in range(1, len(keys)):
        alike = alike[alike + apart < len(keys)]
        alike = alike[keys[order[alike]] == keys[order[alike + apart]]]
        if not len(alike):
            break
        one, other = order[alike], order[alike + apart]
        add_products(total, bots[one], influence[one], bots[other], influence[other])
    return total + total.T
