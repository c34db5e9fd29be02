from msgspec.structs import replace

import arena
from arena.games.grabby import Move, Rules, View, equilibrium, make_view, sum_odds

from .tells import Tells, round_order


class Sleuth(arena.Bot):
    """Play the equilibrium against one opponent; against more, read their bets and bluff."""

    name = "sleuth"
    game = "grabby"

    @classmethod
    def prepare(cls, rules: Rules, players: int) -> None:
        equilibrium(make_view(), rules)  # This loads the tables, once for all games.

    def __init__(self) -> None:
        self.tells: Tells | None = None
        self.order: list[int] = []

    def move(self, view: View) -> Move:
        if view.phase == "remove":
            return self.victim(view)
        if sum(map(bool, view.buttons)) == 2:
            chances = equilibrium(view, self.rules)
            return self.rng.choices(view.moves, list(chances.values()))[0]
        self.tells = self.tells or Tells(len(view.buttons))
        if view.phase != "dial":
            return self.bet(view, self.tells)
        if view.last and self.order:
            self.tells.learn(self.order, view.last)
        self.order = round_order(view)
        # The extremes move the sum furthest from where the others expect it.
        return self.rng.choice((view.moves[0], view.moves[3]))

    def bet(self, view: View, tells: Tells) -> Move:
        others = [seat for seat in self.order if seat != view.seat]
        can_bluff = view.phase == "first" and view.buttons[view.seat] > 1
        if can_bluff and tells.trust(others) > 0.45:
            # They go by our first bet, so lead them away from where the second will go.
            view = replace(view, dial=3 - (view.dial or 0))
        odds = sum_odds(view, tells.beliefs(view))
        bets = [move for move in view.moves if move.action == "bet"]
        return max(bets, key=lambda move: (round(odds[move.number], 9), self.rng.random()))

    def victim(self, view: View) -> Move:
        """Choose the leader or, among four or more, the weakest, whose exit is a place gained."""
        options = [move for move in view.moves if move.action == "remove"]
        sign = -1 if len(options) > 2 else 1
        return max(options, key=lambda move: (sign * view.buttons[move.number], self.rng.random()))


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Sleuth]
