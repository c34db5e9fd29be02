"""This module solves one round of Grabby among three, by regret minimisation over all bets.

The method is predictive CFR+ with discounting (Xu and others, 2024). Among three it has no
guarantee and can circle, so `gain` measures what it has reached.

A node's number has its latest move as its leading digit. So what belongs to an earlier step repeats
along the nodes of a later one. Only low first bets are followed, as the rest mirror them.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from arena.games.arrays import Array
from arena.games.grabby.engine.crowd import CrowdRounds
from arena.games.grabby.engine.trio import LOW_HOLES, NO_BET
from training.outcomes import Outcomes

PLAYERS = range(3)


class Plan(NamedTuple):
    """A Plan has a number for each move of one player, by their dial, the move and the node."""

    dial: Array
    first: Array
    second: Array


class Step(NamedTuple):
    bets: Array
    """These are the bets placed so far, by node and step."""
    holes: Array
    """This holds the hole that each move bets on, at each node.

    The free holes come first. Passes fill the remaining moves, and only one of them is legal.
    """


def _steps(buttons: tuple[int, ...]) -> tuple[list[Step], Array]:
    """Return the six steps of betting, and the bets at each end of the round."""
    bets, steps, every = np.full((1, 6), NO_BET), [], np.arange(NO_BET)[:, None]
    for step in range(6):
        is_free = (bets != every[..., None]).all(axis=2)
        holes = np.sort(np.where(is_free, every, NO_BET), axis=0)[: max(8, NO_BET - step)]
        if step >= 3 and buttons[step - 3] == 1:
            holes = np.full_like(holes[:1], NO_BET)
        steps.append(Step(bets, holes))
        followed = holes if step else holes[:LOW_HOLES]
        bets = np.tile(bets, (len(followed), 1))
        bets[:, step] = followed.ravel()
    return steps, bets


def _followed(first: Array) -> Array:
    """Return the chances of the first bets that are followed, by dial and the next step's node."""
    return (first if first.shape[2] > 1 else first[:, :LOW_HOLES]).reshape(4, -1)


def reaches(policy: Plan) -> Plan:
    """Return the chance that the player's own moves lead up to each move, and then make it."""
    first = policy.dial[0, :, None] * policy.first
    before = _followed(first)
    second = before[:, None] * policy.second.reshape(4, -1, before.shape[1])
    return Plan(policy.dial, first, second.reshape(policy.second.shape))


def relevance(policies: list[Plan], player: int) -> Array:
    """Return how often at most a second bet is due, by dial and node, if one opponent deviates."""
    everybody, nodes = list(map(reaches, policies)), policies[player].second.shape[2]
    so_far = [
        plan.second.reshape(4, -1) if other < player else _followed(plan.first)
        for other, plan in enumerate(everybody)
    ]
    so_far = [np.tile(reach, nodes // reach.shape[1]) for reach in so_far]
    found: Array = so_far.pop(player) * np.max([reach.sum(axis=0) for reach in so_far], axis=0)
    return found


class Solver:
    def __init__(self, buttons: tuple[int, ...]) -> None:
        self.buttons = buttons
        self.steps, self._ends = _steps(buttons)
        is_legal = [np.diff(step.holes, axis=0, prepend=-1) > 0 for step in self.steps]
        legal = [np.array([mask] * 4, np.float32) for mask in is_legal]
        self._legal = [Plan(np.ones((1, 4, 1), np.float32), *legal[p::3]) for p in PLAYERS]
        self._regrets = [Plan(*map(np.zeros_like, plan)) for plan in self._legal]
        self._sums = [Plan(*map(np.zeros_like, plan)) for plan in self._legal]
        self._policies, self._lessons = self.policies(self._sums), 0

    def policies(self, weights: list[Plan]) -> list[Plan]:
        return [Plan(*map(_in_proportion, *both)) for both in zip(weights, self._legal)]

    def average(self) -> list[Plan]:
        return self.policies(self._sums)

    def price(self, outcomes: Outcomes) -> None:
        """Compute the round's payoffs from the values of the positions that can follow it."""
        start, count = (
            CrowdRounds.begin(np.zeros(1, int), np.array([self.buttons])),
            len(self._ends),
        )
        ends = CrowdRounds.begin(start.variants.repeat(count), start.buttons.repeat(count, axis=0))
        after_hit = outcomes.after_hits(start).repeat(count, axis=0)
        self._payoffs = outcomes.by_sum(ends._replace(bets=self._ends), after_hit).T.copy()

    def learn(self, lessons: int) -> None:
        latest = list(map(reaches, self._policies))
        for _ in range(lessons):
            self._lessons += 1
            for player in PLAYERS:
                self._improve(player, self._worths(player, latest))
                latest[player] = reaches(self._policies[player])
                for total, reach in zip(self._sums[player], latest[player]):
                    total += np.float32(self._lessons**3) * reach

    def _improve(self, player: int, worths: Array) -> None:
        def choose(level: int, worths: Array) -> Array:
            policy, regrets, legal = (
                plans[player][level] for plans in (self._policies, self._regrets, self._legal)
            )
            mean: Array = np.einsum("dmn,dmn->dn", worths, policy)
            gains = (worths - mean[:, None]) * legal
            np.maximum(regrets + gains, 0, out=regrets)
            regrets *= np.float32(1 - 1 / (self._lessons**1.5 + 1))
            policy[:] = _in_proportion(np.maximum(regrets + gains, 0), legal)
            return mean

        self._value(player, worths, choose)

    def values(self, policies: list[Plan], of_best_reply: bool = False) -> Array:
        """Return each player's value, if the others keep to these policies."""
        everybody = list(map(reaches, policies))

        def value(player: int) -> float:
            def choose(level: int, worths: Array) -> Array:
                mean: Array = (worths * policies[player][level]).sum(axis=1)
                best: Array = (worths * self._legal[player][level]).max(axis=1)
                return best if of_best_reply else mean

            return self._value(player, self._worths(player, everybody), choose)

        return np.array([value(player) for player in PLAYERS])

    def gain(self, policies: list[Plan]) -> float:
        """Return what the best reply to the others adds, in the mean over the players."""
        return float(np.mean(self.values(policies, of_best_reply=True) - self.values(policies)))

    def _worths(self, player: int, everybody: list[Plan]) -> Array:
        """Return the worths of the second bets, times the chance that the others lead there."""
        by_sum: Array = self._payoffs[player]
        for other in (other for other in reversed(PLAYERS) if other != player):
            reach = everybody[other].second
            if other > player:
                sums, shape = "smnd,dmn->sn", reach.shape[1:]
            else:
                reach = reach.reshape(4, -1)
                sums, shape = "smnd,dn->smn", (-1, reach.shape[1])
            by_dial = sliding_window_view(by_sum.reshape(len(by_sum), *shape), 4, axis=0)
            by_sum = np.einsum(sums, by_dial, reach)
        return by_sum.reshape(self._legal[player].second.shape)

    def _value(self, player: int, worths: Array, choose: Callable[[int, Array], Array]) -> float:
        """Return the player's value, given the worths of their second bets.

        `choose` gives the worths of a Plan's decisions from those of their moves.
        """
        shape = self._legal[player].first.shape[1:] if player else (LOW_HOLES, 1)
        firsts = choose(2, worths).reshape(4, -1, *shape).sum(axis=1)
        if not player:
            firsts = np.hstack([firsts, firsts[::-1, ::-1]]) / 2
        dials = choose(1, firsts).sum(axis=1)
        return float(choose(0, (dials + dials[::-1])[None, :, None])[0, 0])


def _in_proportion(weights: Array, legal: Array) -> Array:
    """Return chances in proportion to the weights, or even chances where all weights are 0."""
    weights = weights + np.float32(1e-20) * legal
    found: Array = weights / weights.sum(axis=1, keepdims=True)
    return found
