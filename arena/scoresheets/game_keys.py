"""This module finds the columns that identify a game in a table with a row for each player."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from arena.scoresheets import cells, columns
from arena.spreadsheet import CsvRow, Sheet

Key = tuple[int, ...]
"""A Key is the columns whose cells together identify a game."""

_MOST_PARTS = 6
_PER_PLAYER = {"time", "timestamp", "year", "hand", "board", "map", "stage", "leg", "deal"}
"""These headings never divide a game, because its players can have different values in them."""
_DIVIDING = columns.GAME - _PER_PLAYER | {"id", "group", "pod", "room", "lobby", "game title"}


class GameKeys:
    def __init__(self, sheet: Sheet, rows: Sequence[CsvRow], player: int, rank: int | None) -> None:
        self._sheet, self._rank = sheet, rank
        self._rows = [row for row in rows if row.cells[player]]
        self._names = [row.cells[player] for row in self._rows]

    def _games(self, key: Key) -> list[int]:
        """Return a game's number for each row."""
        numbers: dict[tuple[str, ...], int] = {}
        parts = zip(*([row.cells[at] for row in self._rows] for at in key))
        return [numbers.setdefault(label, len(numbers)) for label in parts]

    def _makes_games(self, key: Key) -> bool:
        """Return whether nobody is in a game twice, and most rows have an opponent."""
        games = self._games(key)
        return len(set(zip(games, self._names))) == len(games) > 2 * _solos(games)

    def _each_has_a_first(self, games: Sequence[int]) -> bool:
        if self._rank is None:
            return True
        ranks = [cells.rank(row.cells[self._rank]) for row in self._rows]
        ranked = {game for game, rank in zip(games, ranks) if isinstance(rank, float)}
        return ranked == {game for game, rank in zip(games, ranks) if rank in (0, 1)}

    def _divided(self, key: Key) -> list[Key]:
        """Return the key with the columns added that split its games, as a table splits a round.

        If a split leaves a player alone, return both keys, so that the user must choose.
        """
        for at in columns.meaning(self._sheet, _DIVIDING)[:_MOST_PARTS]:
            if at in key or not all(row.cells[at] for row in self._rows):
                continue
            games, finer = self._games(key), self._games((*key, at))
            if finer != games and self._makes_games((*key, at)) and self._each_has_a_first(finer):
                if _solos(finer) > _solos(games):
                    return [key, (*key, at)]
                key = (*key, at)
        return [key]

    def find(self, preferred: Sequence[int]) -> list[Key]:
        """Return the shortest keys that make games, one for each way to group the rows.

        If there is none, return the first column, so that reading it names the faulty line.
        """
        parts = columns.meaning(self._sheet, columns.GAME | _DIVIDING)[:_MOST_PARTS]
        choices = [[(at,) for at in preferred], *(combinations(parts, size) for size in (2, 3))]
        for keys in choices:
            fitting = [
                finer for key in filter(self._makes_games, keys) for finer in self._divided(key)
            ]
            if len(fitting) == 1:
                return fitting
            if fitting:
                return list({tuple(self._games(key)): key for key in fitting[::-1]}.values())[::-1]
        return [(preferred[0],)]


def _solos(games: Sequence[int]) -> int:
    """Return how many games have only one row."""
    return sum(size == 1 for size in Counter(games).values())
