"""This module finds the positions that several bots have met in stored games.

Openings recur from deal to deal. The games of one deal also have the same positions, with the bots
in other seats, until two bots decide differently.
"""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any

import msgspec
import numpy as np

from arena.classroom.copies.evidence import Agreement
from arena.execution.game_in_progress import start_again
from arena.store.games import StoredGame
from arena.store.records import unpack_choices

GAMES_FOR_EACH_BOT = 400
OPENING_MOVES, MOST_MOVES = 6, 60
_UNKNOWN, _MOST_POSITIONS = -1, 20_000


def _equal_moves(games: Sequence[Sequence[int]]) -> int:
    """Return for how many moves all these games are the same."""
    return sum(1 for _ in takewhile(lambda moves: len(set(moves)) == 1, zip(*games)))


class SharedPositions:
    """SharedPositions hold each bot's choice in the positions that it shares with another.

    A bot that has made several choices in a position has none there, since it drew lots or went by
    its memory.
    """

    def __init__(self, bots: Sequence[str], deals: Iterable[Sequence[StoredGame]]) -> None:
        rows = {bot: row for row, bot in enumerate(bots)}
        seen: dict[bytes, tuple[Any, dict[int, int]]] = {}
        encode = msgspec.msgpack.Encoder(enc_hook=str).encode
        for deal in deals:
            played = [unpack_choices(stored.record.choices) for stored in deal]
            depth = min(max(OPENING_MOVES, _equal_moves(played) + 1), MOST_MOVES)
            for stored, choices in zip(deal, played):
                game = start_again(stored)
                for state in game.retrace(choices[:depth], stored.record.faults):
                    row = rows.get(stored.players[state.seat])
                    if row is not None and len(state.moves) > 1:
                        view, choice = state.view(), choices[len(game.choices)]
                        _, by_bot = seen.setdefault(encode(view), (view, {}))
                        if by_bot.setdefault(row, choice) != choice:
                            by_bot[row] = _UNKNOWN
        shared = [position for position in seen.values() if len(position[1]) > 1]
        shared = sorted(shared, key=lambda position: -len(position[1]))[:_MOST_POSITIONS]
        self.views = [view for view, _ in shared]
        self.choices = np.full((len(bots), len(shared)), _UNKNOWN, np.int32)
        for column, (_, by_bot) in enumerate(shared):
            self.choices[list(by_bot), column] = list(by_bot.values())

    def agreements(self, row: int) -> list[Agreement]:
        """Return how one bot agrees with each bot."""
        met = self.choices[:, self.choices[row] != _UNKNOWN]
        same, compared = (met == met[row]).sum(axis=1), (met != _UNKNOWN).sum(axis=1)
        return list(map(Agreement, same.tolist(), compared.tolist()))

    def rare_choices(self, one: int, other: int) -> list[tuple[Any, int]]:
        """Return the views and choices that two bots share with at most a quarter of the others."""
        choices = self.choices[one]
        alike = (self.choices == choices).sum(axis=0) - 2
        others = (self.choices != _UNKNOWN).sum(axis=0) - 2
        is_rare = (choices != _UNKNOWN) & (choices == self.choices[other]) & (4 * alike <= others)
        return [(self.views[at], int(choices[at])) for at in np.flatnonzero(is_rare)]
