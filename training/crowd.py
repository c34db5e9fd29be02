"""Teach Grabby's networks by self-play with a regularised policy gradient, a round at a time.

Only a round's bets are drawn. Its result is the exact expectation over everybody's dials, by the
learnt value of the position that follows, so each round teaches all four dials of every player.
The worths learn from those results, and take most of the noise out of the policy's gradient. A pull
toward even chances damps the circling that plain self-play falls into, and fades as training ends.

Against a frozen policy, the same lessons teach the worths of a best responder.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import crowd
from arena.games.grabby.engine.crowd import GAIN, NetworkInput, Networks
from arena.games.grabby.engine.crowd_policy import CrowdPolicy
from arena.games.networks import Layers, activations
from training.adam import Soap
from training.outcomes import Outcomes, Table, values_of
from training.rounds import Network, Played, draw, play, positions

STEPS = {4: 40_000, 6: 16_000, 5: 20_000, 3: 24_000}
"""The steps are listed by the players still in, longest first, so two workers end together."""
ROUNDS_AT_ONCE = 192
RENEW_EVERY = 100
"""After this many steps, the table of outcomes is made anew from the values."""
ODD_BETS = 0.5
"""On average this many bets of a round are drawn more evenly, so that every move is learnt."""
FIRST_PULL, LAST_PULL = 0.1, 0.025
"""The pull toward even chances falls between these, in the units of the worths."""
REVIVAL = 0.1
POLICY_RATE, WORTH_RATE = 6e-4, 1e-3
MOST_WEIGHT = 3
"""This caps the weight with which a later bet's surprise counts toward an earlier bet's."""


class _Explorer:
    """An _Explorer draws the bets of some rounds. Its arrays are indexed by bet and round."""

    def __init__(self, players: int, rng: np.random.Generator) -> None:
        self._share, self._rng = ODD_BETS / 2 / players, rng
        self.is_odd = rng.random((2 * players, ROUNDS_AT_ONCE)) < self._share
        self.chances = np.zeros(self.is_odd.shape, np.float32)

    def __call__(self, step: int, shown: NetworkInput, chances: Array) -> Array:
        wider = np.sqrt(chances + 0.002) * shown.legal[:, 0]
        wider /= wider.sum(axis=1, keepdims=True)
        moves = draw(np.where(self.is_odd[step, :, None], wider, chances), self._rng)
        mixed = chances + self._share * (wider - chances)
        self.chances[step] = mixed[np.arange(len(moves)), moves]
        return moves

    def none_odd(self, starts: Array, stops: Array) -> Array:
        """Return, by span of bets and round, whether no bet in the span was drawn more evenly."""
        so_far = np.vstack([np.zeros(ROUNDS_AT_ONCE), self.is_odd.cumsum(axis=0)])
        found: Array = so_far[starts] == so_far[stops]
        return found


class _Estimates(NamedTuple):
    """These are the moves' worths, shaped like the `dials` and `bets` that were played."""

    dials: Array
    bets: Array
    lifts: Array
    """Each bet that was made has what its surprise adds to its chance times its worth."""


class Student:
    """A Student learns the rounds of one player count, by self-play or against a `table`."""

    def __init__(self, players: int, seed: int, table: Table | None = None) -> None:
        self.players, self._table = players, table
        self._rng = rng = np.random.default_rng([seed, players, bool(table)])
        self._policy, self._worths = Network(players, rng), Network(players, rng)
        width = crowd.position_features(*positions(players, 1, rng, 0)[:2]).shape[1]
        self._values = Soap([width, 64, 64, players], rng)
        self._values.layers[-1] *= 0.05

    @property
    def networks(self) -> Networks:
        policy = (self._table.policy if self._table else self._policy).layers
        return Networks(policy, self._worths.layers, self._values.layers)

    def study(self, fewer: Mapping[int, Layers], steps: range, of: int) -> "Student":
        """Take these `steps` out of `of`. `fewer` has the value networks for fewer players."""
        policy, hitters = self._table or Table(CrowdPolicy(self._policy.layers))
        for step in steps:
            if (step - steps.start) % RENEW_EVERY == 0:
                networks = {**fewer, self.players: self._values.layers}
                values = values_of(networks, uses_tables=not self._table)
                outcomes = Outcomes(self.players, values, hitters)
            self._lesson(policy, outcomes, step / of)
        return self

    def _lesson(self, policy: CrowdPolicy, outcomes: Outcomes, progress: float) -> None:
        pace, explorer = 1.01 - progress, _Explorer(self.players, self._rng)
        start = positions(self.players, ROUNDS_AT_ONCE, self._rng, 0 if self._table else 0.25)
        played = play(start, policy, explorer)
        *inputs, raw = activations(self._values.layers, crowd.position_features(*start[:2]))
        gains = outcomes.results(played.end) - (raw + (self.players - 1) / 2)[..., None]

        is_plain = explorer.is_odd.sum(axis=0)[:, None] == 0
        surprise = (played.end.beliefs * gains).sum(axis=2) * is_plain
        error = raw.mean(axis=1, keepdims=True) - surprise  # The values have a fixed sum.
        self._values.descend(inputs, (error / len(error)).astype(np.float32), WORTH_RATE * pace)
        estimates = self._learn_worths(played, explorer, gains, WORTH_RATE * pace)
        if not self._table:
            pull = FIRST_PULL * (LAST_PULL / FIRST_PULL) ** min(1, progress / 0.7)
            dials = _descent(played.dials.liked, estimates.dials, 0, pull)
            bets = _descent(played.bets.liked, estimates.bets, estimates.lifts, pull)
            bets += REVIVAL * _revival(played.bets.liked, estimates.bets, pull)
            bets *= played.beliefs[..., None] + 0.05
            self._policy.correct(played.shown, played.inputs, dials, bets, POLICY_RATE * pace)

    def _learn_worths(
        self, played: Played, explorer: _Explorer, gains: Array, rate: float
    ) -> _Estimates:
        """Train the network of worths on some played rounds, and return its corrected estimates.

        A move leads to the same player's next move, or to the result. Its surprise is how much
        better that is than its worth. Nothing is learnt through another player's odd bet.
        """
        players, steps = self.players, np.arange(2 * self.players)
        *inputs, out = activations(self._worths.layers, played.shown.rows)
        worths = played.shown.answer(out).reshape(-1, *played.bets.chances.shape[1:])
        dials, bets = worths[0, :, :, :players].transpose(0, 2, 1), worths[1:]
        made = steps[:, None], np.arange(ROUNDS_AT_ONCE), slice(None), played.end.bets.T
        ratios = played.bets.chances[made] / explorer.chances[..., None]
        if self._table:
            ahead, weights = (
                np.where(played.bets.chances > 0, bets, -np.inf).max(axis=3),
                0 * ratios,
            )
        else:
            ahead, weights = (
                (played.bets.chances * bets).sum(axis=3),
                np.minimum(ratios, MOST_WEIGHT),
            )

        counts = explorer.none_odd(steps + 1, np.minimum(steps + players, 2 * players))[..., None]
        targets = np.concatenate([ahead[players:], GAIN * gains.transpose(1, 0, 2)])
        surprises = (targets - bets[made]) * counts
        surprises[:players] += (weights * surprises)[players:] * counts[:players]
        firsts = (ahead + weights * surprises)[:players].transpose(1, 0, 2)
        dial_surprises = (firsts - dials) * explorer.none_odd(0 * steps, steps)[:players].T[
            ..., None
        ]

        errors, lifts = np.zeros((2, *bets.shape), np.float32)
        errors[made], lifts[made] = -surprises, ratios * surprises
        self._worths.correct(played.shown, inputs, -dial_surprises, errors, rate)
        return _Estimates(dials + dial_surprises, bets, lifts)


def _descent(chances: Array, worths: Array, lifts: Array | float, pull: float) -> Array:
    """Return the gradient of the policy's loss at its logits."""
    return _toward(chances, chances * (worths - np.float32(pull) * np.log(chances + 1e-12)) + lifts)


def _revival(chances: Array, worths: Array, pull: float) -> Array:
    """Return a gradient toward good moves that have died out, for which `_descent` vanishes."""
    worths = worths - np.float32(pull) * np.log(np.maximum(chances, 1e-4))
    leads = worths - (chances * worths).sum(axis=-1, keepdims=True)
    return _toward(chances, np.maximum(leads, 0) * (chances > 0))


def _toward(chances: Array, gains: Array) -> Array:
    found: Array = chances * gains.sum(axis=-1, keepdims=True) - gains
    return found
