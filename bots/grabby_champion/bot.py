import arena
from arena.games.grabby import Move, Rules, View, equilibrium, likelihoods, make_view, sum_odds

from .tells import Tells

SURE = 30
"""An opponent counts as predictable once a simple style explains their moves this many times better
than the equilibrium does. A player of the equilibrium is mistaken for predictable in at most one
game of this many.
"""


class Champion(arena.Bot):
    """Play the equilibrium. Only once two opponents prove predictable, read them by their style."""

    name = "champion"
    game = "grabby"

    @classmethod
    def prepare(cls, rules: Rules, players: int) -> None:
        for left in range(2, players + 1):  # This loads the tables, once for all games.
            equilibrium(make_view(buttons=[2] * left), rules)

    def __init__(self) -> None:
        self.tells: Tells | None = None
        self.before: View | None = None
        self.evidence: dict[int, float] = {}
        self.exploits = False

    def move(self, view: View) -> Move:
        left = sum(map(bool, view.buttons))
        if view.phase == "remove":
            if self.exploits and left > 3:
                # Among so many, each player who is put out is a place gained.
                victims = view.moves[:-1]
                return min(victims, key=lambda move: (view.buttons[move.number], self.rng.random()))
        elif left > 2:
            self.tells = self.tells or Tells(len(view.buttons))
            if view.phase == "dial":
                self.learn(view, self.tells)
            if self.exploits:
                return self.exploit(view, self.tells)
        return self.rng.choices(view.moves, list(equilibrium(view, self.rules).values()))[0]

    def exploit(self, view: View, tells: Tells) -> Move:
        if view.phase == "dial":  # The extremes move the sum furthest from where others expect it.
            return self.rng.choices(view.moves, (4, 1, 1, 4))[0]
        odds = sum_odds(view, tells.beliefs(view))
        bets = [move for move in view.moves if move.action == "bet"]
        return max(bets, key=lambda move: (round(odds[move.number], 9), self.rng.random()))

    def learn(self, view: View, tells: Tells) -> None:
        before, self.before = self.before, view
        if not (before and view.last):
            return
        by_style = tells.learn(before, view.last)
        if self.exploits:
            return
        for seat, chance in likelihoods(before, view.last, self.rules).items():
            if seat != view.seat and (so_far := self.evidence.get(seat, 1.0)) < SURE:
                self.evidence[seat] = so_far * by_style[seat] / max(chance, 1e-12)
        # One predictable opponent is not enough: they could feign a style and gain by the answer.
        self.exploits = sum(ratio >= SURE for ratio in self.evidence.values()) > 1


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Champion]
