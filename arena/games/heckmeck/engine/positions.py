"""This module holds many positions as arrays, and finds how the next turn of each can end.

Tiles are numbered from 1, which is tile 21, and 0 stands for none. A set of tiles is a number with
a bit for each tile. Players are listed in the order of play, with the next mover first.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.heckmeck.dice import TILE_BIT, TILES
from arena.games.heckmeck.rules import Rules, Tiles, worms
from arena.games.heckmeck.toolbox import Board
from arena.games.interface import Goal

BELOW_TILES = TILES[0] - 1
"""A tile's number here is its own number less this."""
BIT = np.array([0, *TILE_BIT.values()])
TILE_WORMS = np.array([0, *map(worms, TILES)])
_TILE_WIDTH, _TILE_MASK = 5, 0b11111
_DEEPEST = 5
"""The networks see four tiles of a stack, and one more may come to light within a turn."""


def _tables_of_sets() -> tuple[Array, Array, Array]:
    worms_on = lowest = highest = np.zeros(1, np.int16)
    for tile in range(1, len(BIT)):
        worms_on = np.concatenate([worms_on, worms_on + int(TILE_WORMS[tile])])
        lowest = np.concatenate([lowest, np.where(lowest, lowest, tile)])
        highest = np.concatenate([highest, np.full_like(highest, tile)])
    return worms_on, lowest, highest


WORMS, LOWEST, HIGHEST = _tables_of_sets()
"""These tables are indexed by a set of tiles."""


@lru_cache(maxsize=1 << 14)
def _set_and_tops(tiles: Tiles) -> tuple[int, int]:
    tops = 0
    for tile in tiles[-_DEEPEST:]:
        tops = tops << _TILE_WIDTH | tile - BELOW_TILES
    return sum(map(TILE_BIT.__getitem__, tiles)), tops


class Positions(NamedTuple):
    """Positions are tables between two turns. Each array has a row for each position."""

    grill: Array
    held: Array
    """Each player has this set of tiles."""
    tops: Array
    """Each player's upper tiles are packed in one number, with the top one in the lowest bits."""
    mover: Array
    """This is the seat of the player who is listed first."""
    turns_left: Array
    flip_if_empty_handed: Array
    flip_returned_tile: Array

    @classmethod
    def of(cls, boards: Iterable[Board], rules: Iterable[Rules]) -> "Positions":
        """Return at least one board, each with its rules. All have equally many players."""
        rows = []
        for board, options in zip(boards, rules):
            stacks, turn = board.stacks, board.turn
            mover = turn % len(stacks)
            row = [_set_and_tops(board.grill)[0], mover, options.max_turns - turn]
            row += options.flip_if_empty_handed, options.flip_returned_tile
            for stack in stacks[mover:] + stacks[:mover]:
                row += _set_and_tops(stack)
            rows.append(row)
        table = np.array(rows)
        return cls(table[:, 0], table[:, 5::2], table[:, 6::2], *table[:, 1:5].T)

    def rows(self, which: Array) -> "Positions":
        return Positions(*(part[which] for part in self))

    def tile_at(self, depth: int) -> Array:
        """Return each player's tile that lies under so many others."""
        return self.tops >> _TILE_WIDTH * depth & _TILE_MASK

    @property
    def is_over(self) -> Array:
        over: Array = (self.grill == 0) | (self.turns_left <= 0)
        return over

    def achieved(self, goal: Goal) -> Array:
        """Return how far each player has reached the goal, if the game ends here."""
        merit = WORMS[self.held] * len(BIT) + HIGHEST[self.held]
        if goal == "places":
            balance = np.sign(merit[:, :, None] - merit[:, None, :]).sum(axis=2)
            shares: Array = 0.5 + balance / 2 / (merit.shape[1] - 1)
        else:
            is_first = merit == merit.max(axis=1, keepdims=True)
            shares = is_first / is_first.sum(axis=1, keepdims=True)
        return shares


class Endings(NamedTuple):
    """Endings are all the ways in which the next turn of some positions can end.

    The arrays are indexed by position and by the tile that is won, where 0 stands for a bust.
    """

    can_take: Array
    can_steal: Array
    possible: Array
    after: Positions
    """These positions follow the possible endings, in their order."""

    @classmethod
    def of(cls, before: Positions) -> "Endings":
        can_take = before.grill[:, None] & BIT > 0
        can_steal = BIT[before.tile_at(0)[:, 1:]].sum(axis=1, keepdims=True) & BIT > 0
        possible = can_take | can_steal
        possible[:, 0] = True
        rows, won = np.nonzero(possible)
        return cls(can_take, can_steal, possible, _after(before.rows(rows), won))

    def by_tile(self, values: Array) -> Array:
        """Index the values of the positions in `after` by old position, tile and player.

        The player who made the turn comes first.
        """
        table = np.zeros((*self.possible.shape, values.shape[1]))
        table[self.possible] = values[:, np.arange(values.shape[1]) - 1]
        return table


def _after(before: Positions, won: Array) -> Positions:
    """Return each position once its mover has won that tile, or has bust."""
    top, is_bust = before.tile_at(0), won == 0
    loses_top = top == won[:, None]
    loses_top[:, 0] = is_bust
    held = before.held ^ BIT[top * loses_top]
    tops = before.tops >> _TILE_WIDTH * loses_top
    held[:, 0] |= BIT[won]
    tops[:, 0] = tops[:, 0] << _TILE_WIDTH * ~is_bust | won

    returned = top[:, 0] * is_bust
    grill = before.grill & ~BIT[won] | BIT[returned]
    highest = HIGHEST[grill]
    flips = np.where(
        returned, before.flip_returned_tile | (returned != highest), before.flip_if_empty_handed
    )
    grill ^= BIT[highest * (flips & is_bust)]

    order = np.arange(1, top.shape[1] + 1) % top.shape[1]
    return before._replace(
        grill=grill,
        held=held[:, order],
        tops=tops[:, order],
        mover=order[before.mover],
        turns_left=before.turns_left - 1,
    )
