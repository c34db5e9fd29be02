import arena
from arena.games.heckmeck import Ending, Move, Rules, View, chance_to_reach, solve_turn, worms


class OptimalTurn(arena.Bot):
    """Play each turn exactly for the best expected worm difference."""

    name = "optimal-turn"
    game = "heckmeck"
    solved = -1

    @classmethod
    def prepare(cls, rules: Rules, players: int) -> None:
        chance_to_reach(21)  # builds the solver's tables, once for all games

    def move(self, view: View) -> Move:
        if self.solved != view.turn:
            self.solved = view.turn
            weight = {"take": 1, "steal": 1 + 1 / (len(view.stacks) - 1), "bust": -1}

            def gain(ending: Ending) -> float:
                return weight[ending.kind] * worms(ending.tile) if ending.tile else 0

            self.turn = solve_turn(view, gain)
        return self.turn.best(view)


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [OptimalTurn]
