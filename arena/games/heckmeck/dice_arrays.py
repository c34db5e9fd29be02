"""This module has the plain engine's tables of hands and rolls as arrays, for the array engine."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from arena.games.arrays import Array
from arena.games.heckmeck.dice import DICE, FACES, TILES, Hand, hand, rolls
from arena.games.heckmeck.moves import MEANING, MOVES, STEAL

SIX_NUMBERS = np.dtype("V24")
"""NumPy copies six numbers much faster as one item of this type than as a row."""


def _as_parts(counts: ArrayLike) -> Array:
    """Return each row of six counts of dice as one item, with their parts of all dice."""
    return (np.array(counts, np.float32) / DICE).view(SIX_NUMBERS).ravel()


class _DiceTables:
    """These tables number the plain engine's hands and rolls. Hand 0 is the empty one."""

    def __init__(self) -> None:
        hands: list[Hand] = [hand(())]
        self.number_of = {hands[0]: 0}
        for kept in hands:
            for then in (then for row in kept.after for then in row if then not in self.number_of):
                self.number_of[then] = len(hands)
                hands.append(then)
        self.hands, self.rolls = hands, [roll for n in range(1, DICE + 1) for roll in rolls(n)]
        self._tabulate_hands()
        self._tabulate_rolls()

    def _tabulate_hands(self) -> None:
        hands = self.hands
        self.after = np.zeros((len(hands), len(FACES), DICE + 1), np.int16)
        """Indexed by hand, face and count, this gives the hand after keeping those dice."""
        for number, kept in enumerate(hands):
            for face, row in enumerate(kept.after[1:]):
                self.after[number, face, : len(row)] = [self.number_of[then] for then in row]
        self.open, self.in_reach, self.matches, self.total = (
            np.array([getattr(kept, name) for kept in hands], np.int32)
            for name in ("open", "in_reach", "matches", "total")
        )
        self.match_after = self.matches[self.after] * (np.arange(DICE + 1) > 0).astype(np.int32)
        self.reaches = np.array(
            [(1 << max(0, h.total - 20)) - 1 if h.has_worm else 0 for h in hands]
        )
        """Each hand has a bit for every tile up to its total, or none if it lacks a worm."""
        self.kept = _as_parts([[h.faces.count(face) for face in FACES] for h in hands])
        self.outcomes = np.array([6.0**kept.left for kept in hands])
        self.depth = np.array([kept.depth for kept in hands])
        self.first_outcome = np.array([(6**kept.left - 6) // 5 for kept in hands])

    def _tabulate_rolls(self) -> None:
        numbers = np.arange(len(self.rolls), dtype=np.int16)
        self.falls = np.repeat(numbers, [roll.ways for roll in self.rolls])
        """This lists the roll of each equally likely outcome of one die, then of two, and so on."""
        self.counts = np.array([roll.counts[1:] for roll in self.rolls], np.int8)
        self.rolled = _as_parts(self.counts)
        self.offer = np.array([roll.offer for roll in self.rolls], np.int32)
        offers = np.arange(1 << (2 * STEAL + 1))
        self.legal = np.zeros(len(offers), np.int32)
        """Indexed by an offer of the plain engine, this gives a bit for each legal action."""
        for action, move in enumerate(MOVES.values()):
            _, _, mask, value = MEANING[move]
            self.legal[offers & mask == value] |= 1 << action
        self.highest = np.full(1 << len(TILES), len(TILES), np.int8)
        """Indexed by a set of tiles, this gives the highest of them, or 16 for the empty set."""
        for tile in range(len(TILES)):
            self.highest[1 << tile : 2 << tile] = tile


dice_tables = cache(_DiceTables)


def outcome_of(number: Array, outcomes: Array) -> Array:
    """Return which of so many equally likely outcomes the plain engine takes for a 64-bit number.

    That is `((number + 1) * outcomes - 1) >> 64`, worked out in halves so that nothing overflows.
    """
    low_half = (number & 0xFFFFFFFF) * outcomes + outcomes - 1
    outcome: Array = (number >> 32) * outcomes + (low_half >> 32) >> 32
    return outcome
