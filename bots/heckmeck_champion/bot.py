import arena
from arena.games.heckmeck import Move, Position, Rules, View, solve_to_win


class Champion(arena.Bot):
    """Play each turn exactly for the best chance to win the game, as learnt in self-play."""

    name = "champion"
    game = "heckmeck"
    solved = -1

    @classmethod
    def prepare(cls, rules: Rules, players: int) -> None:
        # Loads the network and builds the solver's tables, once for all games.
        solve_to_win(Position(0, (21, 22), ((),) * players, None), Rules())

    def move(self, view: View) -> Move:
        if self.solved != view.turn:
            self.solved = view.turn
            self.turn = solve_to_win(view, self.rules)
        return self.turn.best(view)


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Champion]
