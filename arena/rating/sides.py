"""This module rates the players of sides, such as doubles. A side is as strong as its mean."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from arena.rating import matrices, noise
from arena.rating.deals import Array, Deals, chance_of
from arena.rating.elo import Fit, Upset
from arena.rating.model import PRIOR_PRECISION
from arena.rating.profiles import ExactGames, occurrences

SideGame = Sequence[tuple[Sequence[int], float]]
"""A SideGame holds the players and the rank of each side. The lowest rank is the best."""


class SidePairs:
    """SidePairs holds each pair of sides in each game, with an entry for each of their players.

    The first side's lead is the sum of `weight` times the player's strength over those entries.
    """

    def __init__(self, games: Iterable[SideGame]) -> None:
        entries: list[tuple[int, int, float]] = []
        results: list[tuple[float, int]] = []
        for game in games:
            for (first, rank), (second, other_rank) in combinations(game, 2):
                entries += [(len(results), player, 1 / len(first)) for player in first]
                entries += [(len(results), player, -1 / len(second)) for player in second]
                results.append((0.5 if rank == other_rank else rank < other_rank, len(game)))
        self.pair, self.player, self.weight = map(np.array, zip(*entries))
        self.points, self.sides = np.array(results, float).T
        self.left, self.right = occurrences(self.pair, self.pair, len(results))
        """These list every two entries of one pair, in both orders."""

    def leads(self, strength: Array) -> Array:
        return np.bincount(self.pair, self.weight * strength[self.player])

    def opponents(self) -> Deals:
        """Return the result of each player against each opponent. Partners do not meet."""
        are_opposed = (self.weight[self.left] > 0) & (self.weight[self.right] < 0)
        first, second = self.left[are_opposed], self.right[are_opposed]
        players = np.stack([self.player[first], self.player[second]], axis=1)
        return Deals(players, 2 * self.points[self.pair[first], None], games=1)


class SideFit(Fit):
    """A SideFit holds the most likely strengths of players who play on sides of any size.

    Its meetings, groups, anchors and prior are those of a Fit of the opponents' results.
    """

    def __init__(self, pairs: SidePairs, players: int, anchors: Mapping[int, float]) -> None:
        super().__init__([pairs.opponents()], players, anchors)
        self._pairs, self._slots = pairs, self.model.slot[pairs.player]
        self.strength = self._most_likely()

    def _by_slot(self, by_pair: Array, weight: Array) -> Array:
        return np.bincount(self._slots, by_pair[self._pairs.pair] * weight, self.model.size)

    def _variances(self, strength: Array) -> Array:
        chances = chance_of(self._pairs.leads(strength))
        variances: Array = chances * (1 - chances)
        return variances

    def _misfit(self, strength: Array) -> float:
        leads = self._pairs.leads(strength)
        loss = np.logaddexp(0, leads).sum() - self._pairs.points @ leads
        return float(2 * loss + PRIOR_PRECISION * strength @ strength)

    def _newton_step(self, strength: Array) -> Array:
        pairs, model, variances = self._pairs, self.model, self._variances(strength)
        slope = self._by_slot(pairs.points - chance_of(pairs.leads(strength)), pairs.weight)
        slope -= PRIOR_PRECISION * np.bincount(model.slot, strength)

        def times(x: Array) -> Array:
            pushed = self._by_slot(variances * pairs.leads(x[model.slot]), pairs.weight)
            product: Array = pushed + model.prior * x
            return product

        diagonal = self._by_slot(variances, pairs.weight**2) + model.prior
        step: Array = matrices.conjugate_gradients(times, diagonal, slope)[model.slot]
        return step

    def _most_likely(self) -> Array:
        strength = self.model.offset.astype(float)
        for _ in range(200):
            step, misfit = self._newton_step(strength), self._misfit(strength)
            while self._misfit(strength + step) > misfit * (1 + 1e-12):
                step /= 2
            strength += step
            if np.abs(step).max() < 1e-6:
                break
        return strength

    def _matrix(self, variances: Array) -> Array:
        """Return the covariance of the slots' points, with the prior, from that of each pair."""
        pairs, matrix = self._pairs, np.diag(self.model.prior)
        products = pairs.weight[pairs.left] * pairs.weight[pairs.right]
        cells = self._slots[pairs.left], self._slots[pairs.right]
        np.add.at(matrix, cells, products * variances[pairs.pair[pairs.left]])
        return matrix

    def _noise(self) -> Array:
        """Return each pair's variance, widened where a game of three or more sides links pairs."""
        pairs = self._pairs
        games = np.bincount(pairs.player, 1 / (pairs.sides[pairs.pair] - 1))
        scarcity = np.bincount(pairs.pair, np.abs(pairs.weight) / games[pairs.player]) / 2
        crowding = noise.FEW_GAMES * (pairs.sides - 2) / (pairs.sides - 1)
        widening = (pairs.sides + 1) / 3 * (1 + crowding * scarcity)
        variances: Array = self._variances(self.strength) * widening
        return variances

    @cached_property
    def sensitivity(self) -> Array:
        return matrices.invert(self._matrix(self._variances(self.strength)))

    @cached_property
    def _covariance(self) -> Array:
        covariance: Array = self.sensitivity @ self._matrix(self._noise()) @ self.sensitivity
        return covariance

    @cached_property
    def _dispersion(self) -> Array:
        widened, plain = (
            self._by_slot(variances, self._pairs.weight**2) + self.model.prior
            for variances in (self._noise(), self._variances(self.strength))
        )
        dispersion: Array = widened / plain
        return dispersion

    def _exact_games(
        self, slots: Array, rivals: Array, moves: Callable[[Array, Array], Array]
    ) -> ExactGames:
        pairs, number = self._pairs, len(self._pairs.points)
        # An anchor is everybody's rival, and may have played in most games.
        is_busy = (
            np.bincount(self._slots, minlength=self.model.size)[rivals].sum() > 8 * number + 1e5
        )
        wanted = slots if is_busy else np.append(slots, rivals)
        which, entries = occurrences(self._slots, wanted, self.model.size)
        which, pair = np.divmod(
            np.unique(which % len(slots) * number + pairs.pair[entries]), number
        )
        at, entries = occurrences(pairs.pair, pair, number)
        rates = np.bincount(at, pairs.weight[entries] * moves(which[at], self._slots[entries]))
        return ExactGames(which, rates, pairs.leads(self.strength)[pair], np.ones(len(pair)))

    def _refits_each_comparison(self) -> bool:
        return False

    def upsets(self) -> list[Upset]:
        """Return no upsets, since two opponents' results also depend on their partners."""
        return []


def inseparable(games: Iterable[SideGame]) -> list[list[int]]:
    """Return the sets of players who are on one side in every game that any of them plays."""
    sides_of: dict[int, list[int]] = {}
    for number, side in enumerate(side for game in games for side, _ in game):
        for player in side:
            sides_of.setdefault(player, []).append(number)
    alike: dict[tuple[int, ...], list[int]] = {}
    for player, sides in sorted(sides_of.items()):
        alike.setdefault(tuple(sides), []).append(player)
    return [players for players in alike.values() if len(players) > 1]
