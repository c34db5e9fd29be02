"""This module recognises a table whose deals repeat.

In a game without dice, bots that leave nothing to chance play the same game whenever they sit in
the same order. A hundred copies of that game show no more than one does.
"""

from collections.abc import Iterable, Sequence

from arena.games import CHANCE
from arena.store.games import StoredGame
from arena.store.records import PackedChoices, PackedOutcome, unpack_outcome

FEWEST_DEALS = 10
"""A table with fewer deals than this may repeat by accident, so all of them count."""


def always_repeat(games: Iterable[tuple[PackedOutcome, PackedChoices]]) -> bool:
    """Return whether all games with the same seating have the same moves and the same outcome."""
    first_games: dict[tuple[int, ...], tuple[PackedOutcome, PackedChoices]] = {}
    return all(
        first_games.setdefault(tuple(unpack_outcome(game[0]).seating), game) == game
        for game in games
    )


def has_dice(game: StoredGame) -> bool:
    """Return whether the game has chance or openings. Raise InputError if it cannot be replayed.

    Deals with dice differ even where their moves do not, as when both bots fault at once.
    """
    return game.tournament.openings > 0 or any(
        step.seat == CHANCE for step in game.steps(game.start())
    )


def repeated_games(table: Sequence[StoredGame]) -> list[StoredGame]:
    """Return those of one table's games that do not count, because the table's deals repeat."""
    if (
        len({game.deal for game in table}) < FEWEST_DEALS
        or not always_repeat((game.record.outcome, game.record.choices) for game in table)
        or has_dice(table[0])
    ):
        return []
    first_games: dict[PackedOutcome, StoredGame] = {}
    return [game for game in table if first_games.setdefault(game.record.outcome, game) is not game]
