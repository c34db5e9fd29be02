"""This module holds results as pairs of players, grouped by deal.

The games of one deal share their luck, so only whole deals are independent.
"""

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
    """Return the chance of finishing ahead with this lead, which is in log odds."""
    chances: Array = 0.5 + 0.5 * np.tanh(lead / 2)
    return chances


class Deals(NamedTuple):
    """Deals holds the results of deals that have equally many players and games.

    A member is a bot's position in its table, and a pair is two members.
    """

    bots: Array
    """This holds the bot's number for each deal and member."""
    halves: Array
    """For each deal and pair, this sums the first member's results against the second.

    A game counts 2 if the first finished ahead, 1 if the two were level, and otherwise 0.
    """
    games: int
    keys: Array | None = None
    """This holds a key for each deal, which is equal for deals that had the same luck."""
    faults: Array | None = None
    """This counts the games with a fault for each deal and member. It is None if there are none."""

    @classmethod
    def from_ranks(
        cls, bots: Array, ranks: Array, keys: Array | None = None, faults: Array | None = None
    ) -> "Deals":
        """Return the deals whose `ranks` are given by deal, game and member."""
        first, second = members_of_pairs(bots.shape[1])
        leads = ranks[:, :, first] < ranks[:, :, second]
        halves = leads.sum(axis=1) + (ranks[:, :, first] <= ranks[:, :, second]).sum(axis=1)
        return cls(bots.astype(np.int16), halves.astype(np.uint8), ranks.shape[1], keys, faults)

    def less_luck(self, luck: Array, strength: Array) -> "Deals":
        """Return these deals with the luck taken out of their points.

        `luck` holds, for each deal and member, what the dice added to its shares of the games. The
        dice decide less of a lopsided pairing, so less is taken from it.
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
        """Return the first bot and the second bot of each deal and pair."""
        first, second = members_of_pairs(self.players)
        return self.bots[:, first], self.bots[:, second]

    def chances(self, strength: Array) -> Array:
        """Return, for each deal and pair, the chance that the first bot finishes ahead."""
        first, second = self.pairs()
        return chance_of(strength[first] - strength[second])

    def surprises(self, strength: Array) -> Array:
        """Return, for each deal and pair, the first bot's points minus its expected points."""
        surprises: Array = self.halves / 2 - self.games * self.chances(strength)
        return surprises

    def influence(self, strength: Array) -> Array:
        """Return, for each deal and member, its points against all others minus those expected."""
        surprises, size = self.surprises(strength).ravel(), self.bots.size
        rows = np.arange(0, size, self.players)[:, None]
        first, second = ((rows + members).ravel() for members in members_of_pairs(self.players))
        total = np.bincount(first, surprises, size) - np.bincount(second, surprises, size)
        return total.reshape(self.bots.shape)


def add_products(total: Array, bots: Array, values: Array, bots2: Array, values2: Array) -> None:
    """Add to `total` each deal's outer product of `values` and `values2`, at their bots' cells."""
    cells = bots[:, :, None].astype(np.intp) * total.shape[1] + bots2[:, None, :]
    np.add.at(total.reshape(-1), cells.ravel(), (values[:, :, None] * values2[:, None, :]).ravel())
