from typing import Literal

import arena
from arena.games.heckmeck import Move, Position, Rules, View, solve_to_win


class Champion(arena.Bot):
    """Play each turn exactly for the best place, or for first, as learnt in self-play."""

    name = "champion"
    game = "heckmeck"
    solved = -1

    @classmethod
    def prepare(cls, rules: Rules, players: int) -> None:
        # This loads the networks and builds the solver's tables, once for all games.
        for goal in ("places", "first"):
            solve_to_win(Position(0, (21, 22), ((),) * players, None), Rules(), goal)

    def __init__(self, goal: Literal["places", "first"] = "places") -> None:
        if goal not in ("places", "first"):
            raise ValueError(f'goal must be "places" or "first", not {goal!r}')
        self.goal = goal

    def move(self, view: View) -> Move:
        if self.solved != view.turn:
            self.solved = view.turn
            self.turn = solve_to_win(view, self.rules, self.goal)
        return self.turn.best(view)


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Champion]
