"""This module describes the games for `arena games`."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from arena.authoring.brief import summary_of
from arena.games import Game
from arena.plugins import openspiel_games
from arena.plugins.installed import all_games
from arena.standings.grids import Grid


class ListedGame(msgspec.Struct):
    name: str
    players: list[int]
    """The first of these is the default."""
    decided_by: Literal["places", "score"]
    openings: int
    rules: dict[str, object]
    summary: str


def _listed(game: Game) -> ListedGame:
    rules = game.Rules()
    return ListedGame(
        game.name,
        list(game.players),
        "score" if game.is_played_for_points(game.players[0], rules) else "places",
        game.openings,
        msgspec.to_builtins(rules),
        summary_of(game),
    )


def every_game() -> list[ListedGame]:
    return list(map(_listed, dict.fromkeys([*all_games(), *openspiel_games.playable()])))


def as_grid(games: Sequence[ListedGame]) -> Grid:
    rows = [
        [
            game.name,
            "-".join(map(str, sorted({game.players[0], game.players[-1]}))),
            game.decided_by,
            str(game.openings),
            game.summary,
        ]
        for game in games
    ]
    return Grid("", ["Name", "Players", "Decided by", "Openings", "Summary"], rows, left=5)
