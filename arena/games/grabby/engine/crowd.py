"""This module runs the networks that play a round of Grabby among three or more, a "crowd".

There are networks for each number of players still in.

Players are numbered in round order. A network sees only what all can see, and answers for each of
the mover's four dials at once. So the champion's own policy tells, by Bayes's rule, what every bet
so far says of the dial behind it. Everything here works on many rounds at once.

A value is the number of opponents that a player finishes ahead of, with level counting half.
`training/crowd.py` learns the networks.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import trio
from arena.games.grabby.rules import Rules
from arena.games.networks import Layers, activations, load_layers

MOST_BUTTONS = 5
COUNTS = range(3, 7)
VARIANTS = tuple(
    Rules(miss=miss, lone_button=lone)
    for lone in ("lost", "safe")
    for miss in ("two_nearest", "nearest")
)
GAIN = 5.0
"""The network of worths gives a move's gain over the value of its round, times this factor."""
BET_NOISE = 0.002
"""This is added to the chance of every bet, so that an unlikely bet says little about a dial."""
VICTIM_TEMPERATURE = 0.01
"""Opponents whose loss of a button is worth the same, to within about this, all get chosen."""
FAR = 99
"""A bet that was not made counts as this far from every sum."""
_EYE = np.eye(32, dtype=np.float32)


def variant(rules: Rules) -> int:
    return (rules.miss == "nearest") + 2 * (rules.lone_button == "safe")


def within_networks(buttons: Array) -> Array:
    """Reduce buttons beyond the networks' range to a position with the same leads and fewer."""
    excess = np.maximum(0, buttons.max(axis=-1, keepdims=True) - MOST_BUTTONS)
    fewer: Array = np.maximum(np.minimum(buttons, 2), buttons - excess)
    return fewer


def softmax(logits: Array, axis: int = -1) -> Array:
    # The floor keeps chances out of slow subnormal numbers.
    weights: Array = np.exp(np.maximum(logits - logits.max(axis=axis, keepdims=True), -40))
    weights /= weights.sum(axis=axis, keepdims=True)
    return weights


def position_features(variants: Array, buttons: Array) -> Array:
    steps = buttons[:, :, None] > np.arange(1, MOST_BUTTONS)
    options = variants[:, None] == np.arange(1, len(VARIANTS))
    is_last = buttons == buttons.min(axis=1, keepdims=True)
    parts = [steps.reshape(len(buttons), -1), options, is_last]
    return np.concatenate(parts, axis=1, dtype=np.float32) - np.float32(0.3)


def values(layers: Layers, variants: Array, buttons: Array) -> Array:
    """Return each player's value at the start of a round."""
    raw = activations(layers, position_features(variants, buttons))[-1]
    found: Array = raw + (buttons.shape[1] - 1) / 2
    return found


class SumTables(NamedTuple):
    """These matrices turn the chances of single dials into the chances of their sum."""

    spectrum: Array
    """This is the Fourier transform of a dial's chances. `sums` inverts a product of those."""
    sums: Array
    shifts: Array
    """This turns the chances of the others' sum into those of the whole sum, for each dial."""
    gaps: Array
    """This holds the distance from each move to each sum."""


@cache
def sum_tables(players: int) -> SumTables:
    holes = np.arange(size := 3 * players + 1)
    turns = np.exp(-2j * np.pi * np.outer(holes, holes) / size).astype(np.complex64)
    shifts = np.hstack([np.eye(size - 3, size, dial, np.float32) for dial in range(4)])
    gaps = np.vstack([abs(holes - holes[:, None]), np.full(size, FAR)]).astype(np.int8)
    return SumTables(turns[:4], turns.conj()[:, : size - 3] / size, shifts, gaps)


def event_bounds(distances: Array) -> Array:
    """Return, by round, event and sum, the distance that a bet must stay below for the event.

    `distances` are the other players', in ascending order. The five events are to hit the sum, to
    be nearer than the nearest other, to be at least as near, and the same two for the second
    nearest.
    """
    bounds: Array = np.minimum(distances[:, [0, 0, 0, 1, 1]], 3)
    bounds[:, 2::2] += 1
    bounds[:, 0] = 1
    bounds *= distances[:, :1] > 0  # None of the events counts where another player hits.
    return bounds


class NetworkInput(NamedTuple):
    """A NetworkInput is what a network is shown of one step, in each of many rounds."""

    rows: Array
    odds: Array
    """These are the chances of the events of `event_bounds`, by round, event, and dial and move."""
    levels: Array
    """These are each player's chance to hit as things stand, and constants, by round and dial."""
    legal: Array
    """This says which moves are legal, by [round, 1, move]. The holes come first, then `pass`."""

    def answer(self, out: Array) -> Array:
        """Turn a network's output into a number for each round, dial and move.

        The output has a term for each dial and move, followed by weights for `odds` and `levels`.
        """
        moves, odds = self.odds.shape[2], self.odds.shape[2] + self.odds.shape[1]
        mixed = out[:, :moves] + (out[:, None, moves:odds] @ self.odds)[:, 0]
        level = (out[:, None, odds:] @ self.levels)[:, 0]
        answer: Array = mixed.reshape(len(out), 4, -1) + level[..., None]
        return answer

    def answer_of(self, layers: Layers) -> Array:
        return self.answer(activations(layers, self.rows)[-1])


class CrowdRounds(NamedTuple):
    """A CrowdRounds holds many rounds that are all at the same step.

    Each bet is one step. At step -1 everybody dials, and a network's moves stand for the players.
    """

    variants: Array
    buttons: Array
    bets: Array
    """Each round and step has the hole that was bet on, or `no_bet`."""
    beliefs: Array
    """These are the chances of the dials, given the bets so far, by round, player and dial."""
    step: int

    @classmethod
    def begin(cls, variants: Array, buttons: Array, precision: type = np.float32) -> Self:
        count, players = buttons.shape
        bets = np.full((count, 2 * players), 3 * players + 1)
        return cls(variants, buttons, bets, np.full((count, players, 4), 0.25, precision), -1)

    @property
    def players(self) -> int:
        return int(self.buttons.shape[1])

    @property
    def no_bet(self) -> int:
        return 3 * self.players + 1

    def rest(self, player: int) -> Array:
        """Return, for each round, the chances of the sum of all dials but this player's."""
        forth, back, _, _ = sum_tables(self.players)
        spectra = (self.beliefs.reshape(-1, 4) @ forth).reshape(len(self.bets), self.players, -1)
        spectra[:, player] = 1
        chances: Array = (spectra.prod(axis=1) @ back).real
        return chances

    def network_input(self) -> NetworkInput:
        count, players, none = len(self.bets), self.players, self.no_bet
        mover = max(0, self.step) % players
        rest, each = self.rest(mover), np.arange(count)[:, None]
        owners = np.zeros((count, none + 1), np.float32)
        owners[each, self.bets] = np.concatenate([self.buttons] * 2, axis=1)
        owners[:, none] = 0
        legal = owners == 0
        if self.step < players:
            legal[:, none] = False
        else:
            legal[:, :none] &= self.buttons[:, mover, None] > 1
        rows = np.concatenate(
            [
                position_features(self.variants, self.buttons),
                _EYE[np.full(count, self.step + 1), : 2 * players + 1],
                _EYE[self.buttons[:, mover] - 1, :MOST_BUTTONS],
                2 * self.beliefs.reshape(count, -1) - 0.5,
                4 * self.beliefs[:, mover] - 1,
                6 * rest - 6 / rest.shape[1],
                owners[:, :none] > 0,
                owners[:, :none] / MOST_BUTTONS,
                _EYE[self.bets[:, mover], :none],
                (self.bets < none) * (self.bets - 1.5 * players) / players,
            ],
            axis=1,
            dtype=self.beliefs.dtype,
        )
        return NetworkInput(rows, *self._events(mover, rest * (self.step >= 0)), legal[:, None])

    def distances(self) -> Array:
        """Return how far each player's nearer bet is from each sum, by round, player and sum."""
        both = sum_tables(self.players).gaps[self.bets]
        nearer: Array = np.minimum(both[:, : self.players], both[:, self.players :])
        return nearer

    def _events(self, mover: int, rest: Array) -> tuple[Array, Array]:
        count, (_, _, shifts, gaps) = len(rest), sum_tables(self.players)
        sums, distances = (3 * rest @ shifts).reshape(count, 4, -1), self.distances()
        hits = (distances == 0).astype(np.float32) @ sums.transpose(0, 2, 1)
        reach = np.minimum(gaps, distances[:, mover, None])
        distances[:, mover] = FAR
        distances.sort(axis=1)
        bounds = event_bounds(distances)
        odds = sums[:, None] @ (reach.transpose(0, 2, 1)[:, None] < bounds[..., None]).astype(
            np.float32
        )
        levels = np.concatenate([hits, np.broadcast_to(_EYE[:4, :4], (count, 4, 4))], axis=1)
        return odds.reshape(count, 5, -1), levels

    def chances(self, shown: NetworkInput, logits: Array) -> Array:
        """Return the policy's chances by round, dial and move.

        At step -1, they are by round, player and dial.
        """
        if self.step < 0:
            return softmax(logits[:, :, : self.players].transpose(0, 2, 1))
        found: Array = softmax(np.where(shown.legal, logits, np.float32(-1e4))) * shown.legal
        return found

    def solved(self, chances: Array) -> Array:
        """Return `chances`, replaced by those of the three-player tables wherever they have any."""
        if self.players > 3 or not (covered := trio.covers(self.variants, self.buttons)).any():
            return chances
        if self.step < 0:
            weights = trio.by_position(trio.tables().dials, self.buttons)
        else:
            weights = trio.weights(self.buttons, self.bets, self.step)
        weights = weights.astype(chances.dtype)
        totals = weights.sum(axis=2, keepdims=True) * covered[:, None, None]
        found: Array = np.divide(weights, totals, out=chances.copy(), where=totals > 0)
        return found

    def dialled(self, chances: Array) -> Self:
        return self._replace(beliefs=chances, step=0)

    def after(self, moves: Array, chances: Array) -> Self:
        """Return the rounds after these bets, given the policy's `chances` for them."""
        bets, beliefs, mover = self.bets.copy(), self.beliefs.copy(), self.step % self.players
        bets[:, self.step] = moves
        weights = beliefs[:, mover] * (chances[np.arange(len(moves)), :, moves] + BET_NOISE)
        beliefs[:, mover] = weights / weights.sum(axis=1, keepdims=True)
        return self._replace(bets=bets, beliefs=beliefs, step=self.step + 1)


class CrowdPolicy(NamedTuple):
    layers: Layers
    uses_tables: bool = True

    def chances(self, rounds: CrowdRounds, shown: NetworkInput) -> Array:
        chances = rounds.chances(shown, shown.answer_of(self.layers))
        return rounds.solved(chances) if self.uses_tables else chances


class Networks(NamedTuple):
    policy: Layers
    worths: Layers
    values: Layers


@cache
def networks(players: int, precision: type = float) -> Networks:
    """Load the networks for so many players.

    Double precision is the default, so that the last bits of a machine's sums decide nothing.
    """
    path = Path(__file__).with_name("crowd.npz")
    return Networks(
        *(load_layers(path, f"{players}_{name}", precision) for name in Networks._fields)
    )
