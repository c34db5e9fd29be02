"""This module presents Heckmeck and its optional parts to Arena."""

import random
from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

import msgspec

from arena.games.aids import Aid
from arena.games.heckmeck.board import drawing, outcomes, words
from arena.games.heckmeck.board.frames import HeckmeckBoard
from arena.games.heckmeck.dice import DICE, FACES, rolls
from arena.games.heckmeck.encoding import encode
from arena.games.heckmeck.moves import OFFERS
from arena.games.heckmeck.rules import HeckmeckState, Rules, Tiles, View
from arena.games.heckmeck.views import state_at
from arena.games.interface import Game, History, Judge, Tree
from arena.games.replay import Replay

if TYPE_CHECKING:
    from arena.games.arrays import GameArrays

_PACKED = msgspec.msgpack.Decoder(
    list[tuple[int, int, Tiles, tuple[Tiles, ...], Tiles, Tiles, int, int]]
)


class Heckmeck(Game):
    """Roll eight dice to win the tiles with the most worms, and stop before you bust.

    Face 6, drawn with ~, is the worm and counts 5.
    """

    name = "heckmeck"
    aliases = ("pickomino",)
    players = range(2, 8)
    has_secrets = False
    champion = "champion"
    baselines = ("random", "greedy")
    slow_bots = ("monte-carlo",)
    strengths = MappingProxyType(
        {
            "random": "very easy",
            "threshold": "easy",
            "greedy": "medium",
            "monte-carlo": "hard",
            "optimal-turn": "hard",
            "champion": "hardest",
        }
    )
    aids = (
        Aid(
            game=name,
            title="the turn solver",
            level="solver",
            package="arena.games.heckmeck",
            folder="solver",
            names=("solve_turn", "Turn", "chance_to_reach"),
            bots=("optimal-turn",),
        ),
        Aid(
            game=name,
            title="the learnt engine",
            level="all",
            package="arena.games.heckmeck",
            folder="engine",
            names=("move_chances", "win_chances", "solve_to_win", "solve_many_to_win"),
            bots=("champion",),
        ),
    )
    starter = """\
# Keep the highest face on offer. Face 6 is the worm, and counts 5.
face = view.moves[-1].face
total = view.total + min(face, 5) * view.roll.count(face)
has_worm = face == 6 or 6 in view.kept
options = {move.action: move for move in view.moves if move.face == face}
if "steal" in options:
    return options["steal"]
if "roll" in options and not (has_worm and total >= view.grill[0]):
    return options["roll"]
return options["stop"]"""

    def start(self, players: int, rules: Rules) -> HeckmeckState:
        return HeckmeckState(rules, ((),) * players)

    def state_from_view(self, view: View, rules: Rules, rng: random.Random) -> HeckmeckState:
        return state_at(view, rules)

    def tree(self, players: int, rules: Rules) -> Tree:
        """In a turn, each face can be kept once."""
        return Tree(rules.max_turns * len(FACES), len(rolls(DICE)))

    def board(self) -> HeckmeckBoard:
        return HeckmeckBoard()

    draw = staticmethod(drawing.draw)
    label = staticmethod(words.label)
    narrate = staticmethod(words.narrate)
    figures = staticmethod(outcomes.figures)
    encoding = staticmethod(encode)

    # The engine and the arrays are imported on first use. They load NumPy, which the rules do not.
    def luck(self, history: History, players: int) -> Sequence[float]:
        from arena.games.heckmeck.engine.luck import luck

        return luck(history, players)

    def luck_many(self, games: Sequence[Replay], players: int, rules: Rules) -> list[list[float]]:
        from arena.games.heckmeck.engine.luck import luck_many

        return luck_many(games, players, rules)

    def judge(self, players: int, rules: Rules) -> Judge:
        from arena.games.heckmeck.engine.judge import HeckmeckJudge

        return HeckmeckJudge(players)

    def arrays(self, count: int, players: int, rules: Rules) -> "GameArrays":
        from arena.games.heckmeck.arrays import HeckmeckArrays

        return HeckmeckArrays(count, players, rules)

    def players_in(self, view: View) -> int:
        return len(view.stacks)

    def pack(self, states: Sequence[HeckmeckState]) -> bytes:
        return msgspec.msgpack.encode(
            [
                (
                    s.seat,
                    s.turn,
                    s.grill,
                    s.stacks,
                    s.hand.faces,
                    s.roll.faces,
                    s.hand.total,
                    s.offer,
                )
                for s in states
            ]
        )

    def unpack(self, data: bytes) -> list[View]:
        return [
            View(seat, turn, grill, stacks, kept, roll, total, OFFERS[offer])
            for seat, turn, grill, stacks, kept, roll, total, offer in _PACKED.decode(data)
        ]

    # These come last, so that the annotations above still mean the types.
    Rules = Rules
    View = View
