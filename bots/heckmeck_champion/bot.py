from collections import defaultdict
from typing import Literal, Self

import arena
from arena.games.heckmeck import Move, Position, Rules, Turn, View, solve_many_to_win


class Champion(arena.Bot):
    """Play each turn exactly for the best place, or for first, as learnt in self-play."""

    name = "champion"
    game = "heckmeck"
    solved = -1
    turn: Turn

    @classmethod
    def prepare(cls, rules: Rules, players: int) -> None:
        # This loads the networks and builds the solver's tables, once for all games.
        position = Position(0, (21, 22), ((),) * players, None)
        solve_many_to_win([position], Rules(), "first")
        solve_many_to_win([position], Rules(), "places")

    def __init__(self, goal: Literal["places", "first"] = "places") -> None:
        if goal not in ("places", "first"):
            raise ValueError(f'goal must be "places" or "first", not {goal!r}')
        self.goal = goal

    @classmethod
    def move_many(cls, bots: list[Self], views: list[View]) -> list[Move]:
        new_turns = defaultdict(list)
        for bot, view in zip(bots, views):
            if bot.solved != view.turn:
                new_turns[bot.rules, bot.goal].append((bot, view))
        for (rules, goal), games in new_turns.items():
            turns = solve_many_to_win([view for _, view in games], rules, goal)
            for (bot, view), turn in zip(games, turns):
                bot.solved, bot.turn = view.turn, turn
        return [bot.turn.best(view) for bot, view in zip(bots, views)]


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Champion]
