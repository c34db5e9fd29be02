from pathlib import Path
from typing import ClassVar

import numpy as np

import arena
from arena.games.grabby import Move, Rules, View, sum_odds

from .duel import PASS, locate
from .tells import Array, Tells, round_order

DIALS = (0.5, 0.0, 0.0, 0.5)
SAFETY = 1.0
TARGET = 1


class Champion(arena.Bot):
    """Play the equilibrium against one opponent; against more, read dials from their bets."""

    name = "champion"
    game = "grabby"
    duel: ClassVar[dict[str, Array]] = {}

    @classmethod
    def prepare(cls, rules: Rules, players: int) -> None:
        with np.load(Path(__file__).with_name("duel.npz")) as tables:
            cls.duel = dict(tables)

    def __init__(self) -> None:
        self.tells: Tells | None = None
        self.order: list[int] = []

    def move(self, view: View) -> Move:
        if view.phase == "remove":
            return self.victim(view)
        if sum(map(bool, view.buttons)) == 2:
            table, row = locate(view, self.rules)
            weights = self.duel[table][row].tolist()
            chances = [weights[PASS if m.action == "pass" else m.number] for m in view.moves]
            return self.rng.choices(view.moves, chances if any(chances) else None)[0]
        self.tells = self.tells or Tells(len(view.buttons))
        if view.phase == "dial":
            if view.last and self.order:
                self.tells.learn(self.order, view.last)
            self.order = round_order(view)
            return self.rng.choices(view.moves, DIALS)[0]
        odds = sum_odds(view, self.tells.beliefs(view))
        return max(
            view.moves, key=lambda m: (round(self.worth(view, m, odds), 9), self.rng.random())
        )

    def worth(self, view: View, move: Move, odds: list[float]) -> float:
        """The chance to hit, less the chance to lose a button by a miss as the bets stand."""
        own = view.bets[view.seat] + (() if move.action == "pass" else (move.number,))
        hit = sum(odds[hole] for hole in own)
        if view.phase == "first" or (len(own) == 1 and self.rules.lone_button == "safe"):
            return hit
        others = [holes for seat, holes in enumerate(view.bets) if holes and seat != view.seat]
        too_many = 2 if self.rules.miss == "two_nearest" else 1
        risk = 0.0
        for total, chance in enumerate(odds):
            if chance and not any(total in holes for holes in view.bets):
                distance = min(abs(own[0] - total), abs(own[-1] - total))
                nearer = sum(
                    abs(h[0] - total) < distance or abs(h[-1] - total) < distance for h in others
                )
                risk += chance * (nearer >= too_many)
        return hit - SAFETY * risk

    def victim(self, view: View) -> Move:
        options = [move for move in view.moves if move.action == "remove"]
        return max(
            options, key=lambda move: (TARGET * view.buttons[move.number], self.rng.random())
        )


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Champion]
