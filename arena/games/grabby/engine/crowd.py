"""Grabby among three or more: networks for a round, for each number of players still in.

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
"""The network of worths gives so many times a move's gain over the value of its round."""
SLIP = 0.002
"""Added to the chance of every bet, so that an odd one says little."""
NERVE = 0.01
"""Victims whose loss is worth the same to within about this are all hit at times."""
FAR = 99
"""The distance of a bet that is not made."""
_EYE = np.eye(32, dtype=np.float32)


def variant(rules: Rules) -> int:
    return (rules.miss == "nearest") + 2 * (rules.lone_button == "safe")


def within_networks(buttons: Array) -> Array:
    """With more buttons, a position counts as one with the same leads and fewer."""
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
    """By player, at the start of a round."""
    raw = activations(layers, position_features(variants, buttons))[-1]
    found: Array = raw + (buttons.shape[1] - 1) / 2
    return found


class Constants(NamedTuple):
    spectrum: Array
    """From a dial's chances; `sums` leads back from a product of such."""
    sums: Array
    shifts: Array
    """From the chances of the others' sum to those of the whole, by dial."""
    gaps: Array
    """[move, sum]"""


@cache
def constants(players: int) -> Constants:
    holes = np.arange(size := 3 * players + 1)
    turns = np.exp(-2j * np.pi * np.outer(holes, holes) / size).astype(np.complex64)
    shifts = np.hstack([np.eye(size - 3, size, dial, np.float32) for dial in range(4)])
    gaps = np.vstack([abs(holes - holes[:, None]), np.full(size, FAR)]).astype(np.int8)
    return Constants(turns[:4], turns.conj()[:, : size - 3] / size, shifts, gaps)


def event_bounds(distances: Array) -> Array:
    """[round, event, sum], from the others' distances in order: how near a bet must come to hit; to
    be nearer than the nearest, or as near; and the same for the second nearest.
    """
    bounds: Array = np.minimum(distances[:, [0, 0, 0, 1, 1]], 3)
    bounds[:, 2::2] += 1
    bounds[:, 0] = 1
    bounds *= distances[:, :1] > 0  # unless another hits
    return bounds


class Sight(NamedTuple):
    """What a network is shown of a step."""

    rows: Array
    odds: Array
    """[round, event, dial and move]: the chances of a hit, and of being among the nearest."""
    levels: Array
    """[round, event, dial]: the chances that each player hits as things stand, and constants."""
    legal: Array
    """[round, 1, move]: the holes, and then `pass`."""

    def answer(self, out: Array) -> Array:
        """[round, dial, move]. An output has a part for each, then weights for the events."""
        own, odds = self.odds.shape[2], self.odds.shape[2] + self.odds.shape[1]
        mixed = out[:, :own] + (out[:, None, own:odds] @ self.odds)[:, 0]
        level = (out[:, None, odds:] @ self.levels)[:, 0]
        answer: Array = mixed.reshape(len(out), 4, -1) + level[..., None]
        return answer

    def of(self, layers: Layers) -> Array:
        return self.answer(activations(layers, self.rows)[-1])


class Rounds(NamedTuple):
    """All at the same step. At -1 everybody dials, and a network's moves stand for the players."""

    variants: Array
    buttons: Array
    bets: Array
    """[round, step]: a hole, or `no_bet`."""
    beliefs: Array
    """[round, player, dial]"""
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
        """The chances of the sum of the others' dials."""
        forth, back, _, _ = constants(self.players)
        spectra = (self.beliefs.reshape(-1, 4) @ forth).reshape(len(self.bets), self.players, -1)
        spectra[:, player] = 1
        chances: Array = (spectra.prod(axis=1) @ back).real
        return chances

    def sight(self) -> Sight:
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
        return Sight(rows, *self._events(mover, rest * (self.step >= 0)), legal[:, None])

    def distances(self) -> Array:
        """[round, player, sum]"""
        both = constants(self.players).gaps[self.bets]
        nearer: Array = np.minimum(both[:, : self.players], both[:, self.players :])
        return nearer

    def _events(self, mover: int, rest: Array) -> tuple[Array, Array]:
        count, (_, _, shifts, gaps) = len(rest), constants(self.players)
        sums, distances = (3 * rest @ shifts).reshape(count, 4, -1), self.distances()
        hits = (distances == 0).astype(np.float32) @ sums.transpose(0, 2, 1)
        own = np.minimum(gaps, distances[:, mover, None])
        distances[:, mover] = FAR
        distances.sort(axis=1)
        bounds = event_bounds(distances)
        odds = sums[:, None] @ (own.transpose(0, 2, 1)[:, None] < bounds[..., None]).astype(
            np.float32
        )
        levels = np.concatenate([hits, np.broadcast_to(_EYE[:4, :4], (count, 4, 4))], axis=1)
        return odds.reshape(count, 5, -1), levels

    def chances(self, sight: Sight, logits: Array) -> Array:
        """[round, dial, move], or [round, player, dial] at the dialling."""
        if self.step < 0:
            return softmax(logits[:, :, : self.players].transpose(0, 2, 1))
        found: Array = softmax(np.where(sight.legal, logits, np.float32(-1e4))) * sight.legal
        return found

    def solved(self, chances: Array) -> Array:
        """These `chances`, but those of the tables wherever they have any."""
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
        """`chances` are the policy's, by round, dial and move."""
        bets, beliefs, mover = self.bets.copy(), self.beliefs.copy(), self.step % self.players
        bets[:, self.step] = moves
        own = beliefs[:, mover] * (chances[np.arange(len(moves)), :, moves] + SLIP)
        beliefs[:, mover] = own / own.sum(axis=1, keepdims=True)
        return self._replace(bets=bets, beliefs=beliefs, step=self.step + 1)


class Policy(NamedTuple):
    layers: Layers
    uses_tables: bool = True

    def chances(self, rounds: Rounds, sight: Sight) -> Array:
        chances = rounds.chances(sight, sight.of(self.layers))
        return rounds.solved(chances) if self.uses_tables else chances


class Networks(NamedTuple):
    policy: Layers
    worths: Layers
    values: Layers


@cache
def networks(players: int, precision: type = float) -> Networks:
    """By default in double precision, so that the last bits of a machine's sums decide nothing."""
    path = Path(__file__).with_name("crowd.npz")
    return Networks(
        *(load_layers(path, f"{players}_{name}", precision) for name in Networks._fields)
    )
