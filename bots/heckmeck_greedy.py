import arena
from arena.games.heckmeck import WORM, View


class Greedy(arena.Bot):
    """Keep the dice worth most, and take the first tile within reach."""

    name = "greedy"
    game = "heckmeck"

    def move(self, view: View) -> str:
        # Once dice run short, a worm comes first.
        worm_is_urgent = len(view.roll) < 6
        best, most, face = view.moves[0], 0, 0
        for move in view.moves:
            if move.action == "steal":
                return move
            if move.face != face:
                face = move.face
                gain = (5 if face == WORM else face) * view.roll.count(face)
                if gain >= most or (face == WORM and worm_is_urgent):
                    best, most = move, gain
        has_worm = best.face == WORM or WORM in view.kept
        if best.action == "roll" and has_worm and view.total + most >= view.grill[0]:
            return view.moves[view.moves.index(best) + 1]
        return best


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Greedy]
