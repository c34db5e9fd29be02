import arena
from arena.games.grabby import Move, View, sum_odds


class Odds(arena.Bot):
    """Dial at random, bet on the likeliest sums, and hit the leader."""

    name = "odds"
    game = "grabby"

    def move(self, view: View) -> Move:
        if view.phase == "dial":
            return self.rng.choice(view.moves)
        worth = view.buttons if view.phase == "remove" else sum_odds(view)
        options = [move for move in view.moves if move.action != "pass"]
        return max(options, key=lambda move: (worth[move.number], self.rng.random()))


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Odds]
