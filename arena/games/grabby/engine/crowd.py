"""This module runs the networks that play a round of Grabby among three or more, a "crowd".

There are networks for each number of players still in.

Players are numbered in round order. A network sees only what all can see, and answers for each of
the mover's four dials at once. So the champion's own policy tells, by Bayes's rule, what every bet
so far says of the dial behind it. Everything here works on many rounds at once.

A value is the number of opponents that a player finishes ahead of, with level counting half.
`training/crowd.py` learns the networks.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine import trio
from arena.games.grabby.engine.round_tables import (
    ANY_MOVE,
    FAR,
    MOST_BUTTONS,
    RoundTables,
    event_bounds,
    round_tables,
)
from arena.games.grabby.rules import Rules
from arena.games.networks import Layers, activations, load_layers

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
_EYE = np.eye(4, dtype=np.float32)


def variant(rules: Rules) -> int:
    return (rules.miss == "nearest") + 2 * (rules.lone_button == "safe")


def within_networks(buttons: tuple[int, ...]) -> tuple[int, ...]:
    """Reduce buttons beyond the networks' range to a position with the same leads and fewer."""
    excess = max(buttons) - MOST_BUTTONS
    return tuple(max(min(left, 2), left - excess) for left in buttons) if excess > 0 else buttons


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


def tabulate(layers: Layers, variants: Sequence[int] = range(len(VARIANTS))) -> Array:
    """Return a network's values by variant, each player's buttons less 1, and player."""
    players = layers[-1].shape[1]
    shape = len(variants), *[MOST_BUTTONS] * players
    which, *buttons = np.indices(shape).reshape(players + 1, -1)
    return values(layers, np.array(variants)[which], np.array(buttons).T + 1).reshape(*shape, -1)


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
    position: Array
    """These are the `position_features` of the variants and the buttons."""
    bets: Array
    """Each round and step has the hole that was bet on, or `no_bet`."""
    beliefs: Array
    """These are the chances of the dials, given the bets so far, by round, player and dial."""
    step: int

    @classmethod
    def begin(cls, variants: Array, buttons: Array, precision: type = np.float32) -> Self:
        count, players = buttons.shape
        bets = np.full((count, 2 * players), 3 * players + 1)
        beliefs: Array = np.full((count, players, 4), 0.25, precision)
        return cls(variants, buttons, position_features(variants, buttons), bets, beliefs, -1)

    def only(self, rows: Array) -> "CrowdRounds":
        return CrowdRounds._make([*(part[rows] for part in self[:-1]), self.step])

    @property
    def players(self) -> int:
        return int(self.buttons.shape[1])

    @property
    def no_bet(self) -> int:
        return 3 * self.players + 1

    @property
    def _tables(self) -> RoundTables:
        return round_tables(self.buttons.shape[1], self.beliefs.dtype)

    def rest(self, player: int) -> Array:
        """Return, for each round, the chances of the sum of all dials but this player's."""
        forth, back = self._tables[:2]
        spectra = (self.beliefs.reshape(-1, 4) @ forth).reshape(len(self.bets), self.players, -1)
        spectra[:, player] = 1
        chances: Array = (spectra.prod(axis=1) @ back).real
        return chances

    def network_input(self) -> NetworkInput:
        count, players, none = len(self.bets), self.players, self.no_bet
        mover, tables = max(0, self.step) % players, self._tables
        rest, placed = self.rest(mover), tables.holes.take(self.bets, axis=0)
        buttons = np.concatenate([self.buttons] * 2, axis=1, dtype=placed.dtype)
        owners = (buttons[:, None] @ placed)[:, 0]
        taken = owners > 0
        rows = np.concatenate(
            [
                self.position,
                tables.turns[self.step + 1].take(self.buttons[:, mover], axis=0),
                2 * self.beliefs.reshape(count, -1) - 0.5,
                4 * self.beliefs[:, mover] - 1,
                6 * rest - 6 / rest.shape[1],
                taken,
                owners / MOST_BUTTONS,
                placed[:, mover],
                tables.offsets.take(self.bets),
            ],
            axis=1,
            dtype=self.beliefs.dtype,
        )
        legal, is_second = np.empty((count, 1, none + 1), bool), self.step >= players
        legal[:, 0, :none] = ~taken & (self.buttons[:, mover, None] > 1) if is_second else ~taken
        legal[:, 0, none] = is_second
        return NetworkInput(rows, *self._events(mover, rest * (3 * (self.step >= 0))), legal)

    def distances(self) -> Array:
        """Return how far each player's nearer bet is from each sum, by round, player and sum."""
        both, players = self._tables.gaps.take(self.bets, axis=0), self.players
        nearer: Array = np.minimum(both[:, :players], both[:, players:])
        return nearer

    def _events(self, mover: int, rest: Array) -> tuple[Array, Array]:
        count, players, tables = len(rest), self.players, self._tables
        sums, distances = (rest @ tables.shifts).reshape(count, 4, -1), self.distances()
        levels = np.empty((count, players + 4, 4), rest.dtype)
        levels[:, :players] = (distances == 0).astype(rest.dtype) @ sums.transpose(0, 2, 1)
        levels[:, players:] = _EYE
        own = distances[:, mover, None].copy()
        distances[:, mover] = FAR
        distances.sort(axis=1)
        bounds = event_bounds(distances[:, 0], distances[:, 1])
        # Where the mover's earlier bet brings an event about, every move does.
        bounds[own < bounds] = ANY_MOVE
        events = tables.within.take(bounds + tables.first_rows, axis=0)
        return (sums[:, None] @ events).reshape(count, 5, -1), levels

    def chances(self, shown: NetworkInput, logits: Array) -> Array:
        """Return the policy's chances by round, dial and move.

        At step -1, they are by round, player and dial.
        """
        if self.step < 0:
            return softmax(logits[:, :, : self.players].transpose(0, 2, 1))
        found: Array = softmax(np.where(shown.legal, logits, np.float32(-1e4))) * shown.legal
        return found

    def tabled(self) -> Array:
        """Return the chances of the three-player tables. They are all 0 where those have none."""
        if self.step < 0:
            weights = trio.by_position(trio.tables().dials, self.buttons)
        else:
            weights = trio.weights(self.buttons, self.bets, self.step)
        weights = weights.astype(self.beliefs.dtype)
        weights *= trio.covers(self.variants, self.buttons)[:, None, None]
        found: Array = weights / np.maximum(weights.sum(axis=2, keepdims=True), 1e-9)
        return found

    def dialled(self, chances: Array) -> Self:
        return self._replace(beliefs=chances, step=0)

    def after(self, moves: Array, chances: Array) -> Self:
        """Return the rounds after these bets, given the policy's `chances` for them."""
        bets, beliefs, mover = self.bets.copy(), self.beliefs.copy(), self.step % self.players
        bets[:, self.step] = moves
        weights = beliefs[:, mover] * (chances[np.arange(len(moves)), :, moves] + BET_NOISE)
        beliefs[:, mover] = weights / weights.sum(axis=1, keepdims=True)
        return type(self)(*self[:3], bets, beliefs, self.step + 1)


class Networks(NamedTuple):
    policy: Layers
    worths: Layers
    values: Layers


@cache
def networks(players: int, precision: type = float) -> Networks:
    """Load the networks for so many players.

    Double precision is the default, so that the last bits of a sum decide nothing. They differ
    between machines, and with the number of rounds that are asked about at once.
    """
    path = Path(__file__).with_name("crowd.npz")
    return Networks(
        *(load_layers(path, f"{players}_{name}", precision) for name in Networks._fields)
    )
