"""This is Monte Carlo tree search over what a player can know.

Each simulation draws the secrets and the dice anew, and a node stands for a sequence of moves. So a
move may be legal in only some visits of its node, and is explored in proportion to those.
"""

import math
import time
from typing import Any

from arena.games import Simulation, simulate
from arena.games.interface import share_ahead
from arena.games.state import counted_scores
from arena.plugins.bot import Bot
from arena.plugins.installed import find_game

EXPLORATION = 0.8
UNHURRIED_SECONDS = 0.3
"""The bot looks at its clock only after this long, so that quick games repeat from their seed."""


class _Node:
    __slots__ = ("children", "offers", "total", "visits")

    def __init__(self) -> None:
        self.children: dict[tuple[int, str], _Node] = {}
        self.total, self.visits, self.offers = 0.0, 0, 0


class Mcts(Bot):
    """Play games out at random, and choose the move that does best."""

    name = "mcts"
    players: int

    @classmethod
    def prepare(cls, rules: Any, players: int) -> None:
        cls.players = players

    def __init__(self, simulations: int = 200) -> None:
        self.simulations, self._game = simulations, find_game(self.game)
        self._for_points = self._game.is_played_for_points(self.players, self.rules)
        self._lowest, self._highest = (math.inf, -math.inf) if self._for_points else (0.0, 1.0)

    def move(self, view: Any) -> Any:
        if len(view.moves) == 1:
            return view.moves[0]
        root, started = _Node(), time.thread_time()
        for done in range(1, max(1, self.simulations) + 1):
            self._simulate(root, simulate(self._game, view, self.rules, self.rng))
            spent = time.thread_time() - started
            if (
                spent > UNHURRIED_SECONDS
                and self.time_left() < UNHURRIED_SECONDS + 3 * spent / done
            ):
                break
        (_, move), _ = max(root.children.items(), key=lambda item: (item[1].visits, item[1].total))
        return move

    def _simulate(self, node: _Node, game: Simulation) -> None:
        path: list[tuple[int, _Node]] = []
        while not game.over and (node.visits or not path):
            seat, move = key = self._choose(node, game)
            node = node.children.setdefault(key, _Node())
            path.append((seat, node))
            game.play(move)
        ranks = game.finish()
        if self._for_points:
            results = counted_scores(ranks, game.scores())
            self._lowest, self._highest = min(self._lowest, *results), max(self._highest, *results)
        else:
            results = [share_ahead(ranks, seat) for seat in range(len(ranks))]
        for seat, visited in path:
            visited.visits += 1
            visited.total += results[seat]

    def _choose(self, node: _Node, game: Simulation) -> tuple[int, str]:
        """Return a move that has not been tried here, or else the most promising one."""
        seat, children = game.seat, node.children
        legal = [(seat, move) for move in game.moves]
        tried = [key for key in legal if key in children]
        for key in tried:
            children[key].offers += 1
        if len(tried) < len(legal):
            return self.rng.choice([key for key in legal if key not in children])
        reach = EXPLORATION * (self._highest - self._lowest or 1)

        def promise(key: tuple[int, str]) -> float:
            child = children[key]
            doubt = math.sqrt(math.log(child.offers + 1) / child.visits)
            return child.total / child.visits + reach * doubt

        return max(tried, key=promise)
