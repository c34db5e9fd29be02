import arena
from arena.games.grabby import Move, View


class Bluffer(arena.Bot):
    """Dial 0 or 3, bet first as if it were the other, and finish off the weakest."""

    name = "bluffer"
    game = "grabby"

    def move(self, view: View) -> Move:
        if view.dial is None:
            return self.rng.choice((view.moves[0], view.moves[3]))
        options = [move for move in view.moves if move.action != "pass"]
        if view.phase == "remove":
            return min(options, key=lambda move: (view.buttons[move.number], self.rng.random()))
        bluffs = view.phase == "first" and view.buttons[view.seat] > 1
        rest = 1.5 * (sum(map(bool, view.buttons)) - 1)
        aim = rest + (3 - view.dial if bluffs else view.dial)
        return min(options, key=lambda move: (abs(move.number - aim), self.rng.random()))


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Bluffer]
