from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Self

import arena
from arena.games.grabby import (
    Move,
    Rules,
    View,
    equilibrium_many,
    likelihoods_many,
    make_view,
    move_chances,
    sum_odds,
)

from .tells import Tells, beliefs, learn

SURE = 30
"""An opponent counts as predictable once a simple style explains their moves this many times better
than the equilibrium does. A player of the equilibrium is mistaken for predictable in at most one
game of this many.
"""


class Champion(arena.Bot):
    """Play the equilibrium. Only once two opponents prove predictable, read them by their style."""

    name = "champion"
    game = "grabby"
    tells: Tells
    """This is set when it first dials among three or more."""

    @classmethod
    def prepare(cls, rules: Rules, players: int) -> None:
        # This loads the tables, once for all games. A crowd needs their values to choose a victim.
        for left in range(2, players + 1):
            view = make_view(buttons=[rules.buttons] * left)
            equilibrium_many([view], rules)
            if players > 2:
                move_chances(view, rules)

    def __init__(self) -> None:
        self.before: View | None = None
        """This is the view in which it last dialled among three or more."""
        self.evidence: dict[int, float] = {}
        self.exploits = False

    @classmethod
    def move_many(cls, bots: list[Self], views: list[View]) -> list[Move]:
        games = list(zip(bots, views))
        crowded = [(bot, view) for bot, view in games if len(view.buttons) > 2 and _left(view) > 2]
        _learn([(bot, view) for bot, view in crowded if view.phase == "dial"])
        exploits = _exploits([(bot, view) for bot, view in crowded if bot.exploits])
        others = [view for bot, view in games if bot not in exploits] if exploits else views
        mixes = iter(equilibrium_many(others, bots[0].rules) if others else ())
        return [exploits.get(bot) or bot.draw(next(mixes)) for bot in bots]

    def draw(self, chances: dict[Move, float]) -> Move:
        """Draw a move with a single random number.

        The chances' last bits can depend on which games are asked together. Drawn this way, they
        matter only if the number falls within those bits of the border between two moves.
        """
        point = self.rng.random()
        for move, chance in chances.items():
            point -= chance
            if point < 0:
                return move
        return max(chances, key=chances.__getitem__)

    def weigh(self, seat: int, by_style: list[float], by_equilibrium: dict[int, float]) -> None:
        """Add one round's evidence, given how likely each seat's moves were under either theory."""
        for other, chance in by_equilibrium.items():
            if other != seat and (so_far := self.evidence.get(other, 1.0)) < SURE:
                self.evidence[other] = so_far * by_style[other] / max(chance, 1e-12)
        # One predictable opponent is not enough: they could feign a style and gain by the answer.
        self.exploits = sum(ratio >= SURE for ratio in self.evidence.values()) > 1

    def best(self, scores: dict[Move, float]) -> Move:
        return max(scores, key=lambda move: (round(scores[move], 9), self.rng.random()))


def _left(view: View) -> int:
    return len(view.buttons) - view.buttons.count(0)


def _alike(games: Iterable[tuple[Champion, View]]) -> Iterator[tuple[list[Champion], list[View]]]:
    """Yield the bots and the views of each group of games with equally many players still in."""
    groups: defaultdict[int, list[tuple[Champion, View]]] = defaultdict(list)
    for bot, view in games:
        groups[_left(view)].append((bot, view))
    for group in groups.values():
        yield [bot for bot, _ in group], [view for _, view in group]


def _learn(games: list[tuple[Champion, View]]) -> None:
    """Have each bot, which is about to dial, learn from the round that has just ended."""
    shown = {bot: view.last for bot, view in games if view.last}
    for bots, views in _alike((bot, bot.before) for bot in shown if bot.before):
        by_style = learn([bot.tells for bot in bots], views, [shown[bot] for bot in bots])
        unsure = [one for one in zip(bots, views, by_style.tolist()) if not one[0].exploits]
        before, rounds = [view for _, view, _ in unsure], [shown[bot] for bot, _, _ in unsure]
        for (bot, view, seemed), chances in zip(
            unsure, likelihoods_many(before, rounds, bots[0].rules)
        ):
            bot.weigh(view.seat, seemed, chances)
    for bot, view in games:
        if not bot.before:
            bot.tells = Tells(len(view.buttons))
        bot.before = view


def _exploits(games: list[tuple[Champion, View]]) -> dict[Champion, Move]:
    """Return the moves with which these bots leave the equilibrium."""
    moves = {}
    for bot, view in games:
        if view.phase == "dial":  # The extremes move the sum furthest from where others expect it.
            moves[bot] = bot.rng.choices(view.moves, (4, 1, 1, 4))[0]
        elif view.phase == "remove" and _left(view) > 3:
            # Among so many, each player who is put out is a place gained.
            scores = {
                move: (view.buttons[move.number], bot.rng.random()) for move in view.moves[:-1]
            }
            moves[bot] = min(scores, key=scores.__getitem__)
    for bots, views in _alike(game for game in games if game[1].phase in ("first", "second")):
        dials = beliefs([bot.tells for bot in bots], views).tolist()
        for bot, view, by_seat in zip(bots, views, dials):
            odds = sum_odds(view, dict(enumerate(by_seat)))
            moves[bot] = bot.best({m: odds[m.number] for m in view.moves if m.action == "bet"})
    return moves


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Champion]
