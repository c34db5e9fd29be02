import arena
from arena.games.grabby import Move, View, sum_odds


class Reader(arena.Bot):
    """Take the others' bets at face value to guess their dials."""

    name = "reader"
    game = "grabby"

    def move(self, view: View) -> Move:
        if view.phase == "dial":
            return self.rng.choice(view.moves)
        options = [move for move in view.moves if move.action != "pass"]
        if view.phase == "remove":
            return max(options, key=lambda move: (view.buttons[move.number], self.rng.random()))
        # An honest bet lies near the player's dial plus 1.5 for everyone else.
        rest = 1.5 * (sum(map(bool, view.buttons)) - 1)
        beliefs = {}
        for seat, holes in enumerate(view.bets):
            if holes:
                fit = [0.4 ** abs(holes[0] - rest - dial) for dial in range(4)]
                beliefs[seat] = [weight / sum(fit) for weight in fit]
        odds = sum_odds(view, beliefs)
        return max(options, key=lambda move: (round(odds[move.number], 9), self.rng.random()))


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Reader]
