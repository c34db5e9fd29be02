import arena
from arena.games import Simulation
from arena.games.heckmeck import WORM, Move, View, simulate


def quick_move(view: View) -> Move:
    """Keep the highest face, and stop as soon as that earns a tile."""
    last = view.moves[-1]
    count = view.roll.count(last.face)
    total = view.total + min(last.face, 5) * count
    earns = total >= view.grill[0] and (last.face == WORM or WORM in view.kept)
    return last if earns or last.action == "steal" or count == len(view.roll) else view.moves[-2]


class MonteCarlo(arena.Bot):
    """Try each move in imagined turns, and play the one that gains most worms."""

    name = "monte-carlo"
    game = "heckmeck"

    def __init__(self, tries: int = 40) -> None:
        self.tries = tries

    def move(self, view: View) -> Move:
        now = simulate(view, self.rules, self.rng)

        def mean_lead(move: Move) -> float:
            tries = self.tries if move.action == "roll" else 1
            return sum(self.lead_after(now.copy(), move, view) for _ in range(tries)) / tries

        return max(view.moves, key=mean_lead)

    def lead_after(self, game: Simulation, move: Move, view: View) -> float:
        game.play(move)
        while not game.over and (then := game.view()).turn == view.turn:
            game.play(quick_move(then))
        scores = game.scores()
        return scores[view.seat] * len(scores) - sum(scores)


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [MonteCarlo]
