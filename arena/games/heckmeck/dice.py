"""This module tabulates every roll and every set of kept dice, for the rules and the solver."""

from collections.abc import Iterable
from functools import cache
from itertools import accumulate, combinations_with_replacement
from math import factorial, prod
from typing import Final

from arena.games.heckmeck.moves import LAST_DICE, STEAL
from arena.games.interning import interned

DICE: Final = 8
WORM: Final = 6
FACES: Final = range(1, 7)
TILES: Final = tuple(range(21, 37))
TILE_BIT: Final = {tile: 1 << bit for bit, tile in enumerate(TILES)}


def points(faces: Iterable[int]) -> int:
    """Return the total of some dice. A worm counts five."""
    return sum(5 if face == WORM else face for face in faces)


class Roll:
    """A Roll is one outcome of rolling some dice."""

    __slots__ = ("counts", "faces", "groups", "offer", "ways")

    def __init__(self, faces: tuple[int, ...]) -> None:
        self.faces = faces
        self.counts = tuple(map(faces.count, range(WORM + 1)))
        self.groups = tuple((face, n) for face, n in enumerate(self.counts) if n)
        self.ways = factorial(len(faces)) // prod(map(factorial, self.counts))
        self.offer = sum(1 << face for face in set(faces))
        if faces[0] == faces[-1]:
            self.offer |= LAST_DICE


@interned
def rolls(dice: int) -> tuple[Roll, ...]:
    """Return the outcomes of rolling so many dice, poorest first.

    In this order, a number of the deal is about as lucky for any count of dice. The order decides
    what a seed means, and so must never change.
    """
    outcomes = combinations_with_replacement(FACES, dice)
    return tuple(map(Roll, sorted(outcomes, key=lambda faces: faces[::-1])))


@cache
def _bounds(dice: int) -> tuple[int, ...]:
    return tuple((ways << 64) // 6**dice for ways in accumulate(r.ways for r in rolls(dice)))


def roll_odds(dice: int) -> dict[tuple[int, ...], float]:
    """Return the chance of each roll of 1 to 8 dice. A roll's faces are in ascending order."""
    return dict(outcomes(dice))


@cache
def outcomes(dice: int) -> tuple[tuple[tuple[int, ...], float], ...]:
    return tuple((roll.faces, roll.ways / 6**dice) for roll in rolls(dice))


class Hand:
    """A Hand is the dice kept so far in a turn, with tables of what can follow."""

    __slots__ = (
        "after",
        "bounds",
        "depth",
        "faces",
        "has_worm",
        "in_reach",
        "left",
        "matches",
        "open",
        "rolls",
        "total",
    )

    def __init__(self, faces: tuple[int, ...]) -> None:
        kept = set(faces)
        self.faces = faces
        self.total = points(faces)
        self.has_worm = WORM in kept
        self.matches: int = TILE_BIT.get(self.total, 0) * self.has_worm
        self.left = DICE - len(faces)
        self.depth = len(kept)
        self.open = LAST_DICE | sum(1 << face for face in FACES if face not in kept)
        self.rolls = rolls(self.left) if self.left else ()
        self.bounds = _bounds(self.left) if self.left else ()
        self.after: list[tuple[Hand, ...]] = [()] * (WORM + 1)
        """Indexed by face and count, this gives the hand after keeping those dice."""
        self.in_reach = 0
        """A bit is set for each tile that can be matched, with a worm, by the next dice kept."""

        for face in set(FACES) - kept:
            more = [hand(tuple(sorted(faces + (face,) * n))) for n in range(1, self.left + 1)]
            self.after[face] = (self, *more)
            for then in more:
                self.in_reach |= then.matches

    def steals(self, roll: Roll, exposed: int) -> int:
        """Return the bits of an offer for the faces whose keeping matches an `exposed` tile."""
        bits = 0
        for face, count in roll.groups:
            row = self.after[face]
            if row and row[count].matches & exposed:
                bits |= 1 << (face + STEAL)
        return bits

    def number_for(self, faces: tuple[int, ...]) -> int:
        """Return a number that, as the deal's luck, makes the remaining dice show `faces`."""
        return self.bounds[_places(self.left)[faces]] - 1


@cache
def _places(dice: int) -> dict[tuple[int, ...], int]:
    return {roll.faces: place for place, roll in enumerate(rolls(dice))}


@cache
def roll_of(faces: tuple[int, ...]) -> Roll:
    return rolls(len(faces))[_places(len(faces))[faces]]


@interned
def hand(faces: tuple[int, ...]) -> Hand:
    return Hand(faces)
