"""This module presents Grabby and its optional parts to Arena."""

import random
from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

import msgspec

from arena.games.aids import Aid
from arena.games.grabby.board import drawing, words
from arena.games.grabby.board.frames import GrabbyBoard
from arena.games.grabby.encoding import encode
from arena.games.grabby.moves import OFFERS
from arena.games.grabby.rules import Bets, GrabbyState, Phase, Round, Rules, View
from arena.games.grabby.views import state_at
from arena.games.interface import Encoding, Game, Judge, Tree

if TYPE_CHECKING:
    from arena.games.arrays import GameArrays

_PACKED = msgspec.msgpack.Decoder(
    list[tuple[int, int, Phase, tuple[int, ...], int, int | None, Bets, Round | None, int]]
)


class Grabby(Game):
    """Guess the sum of everyone's secret dials."""

    name = "grabby"
    players = range(2, 7)
    champion = "champion"
    baselines = ("random",)
    strengths = MappingProxyType(
        {
            "random": "easy",
            "bluffer": "medium",
            "reader": "medium",
            "odds": "medium",
            "sleuth": "hard",
            "champion": "hardest",
        }
    )
    aids = (
        Aid(
            game=name,
            title="the learnt engine",
            level="all",
            package="arena.games.grabby",
            folder="engine",
            names=(
                "move_chances",
                "equilibrium",
                "equilibrium_many",
                "likelihoods",
                "likelihoods_many",
            ),
            bots=("champion", "sleuth"),
        ),
    )
    starter = """\
if view.phase == "dial":
    return self.rng.choice(view.moves)
options = [move for move in view.moves if move.action != "pass"]
if view.phase == "remove":
    return max(options, key=lambda move: view.buttons[move.number])
# Bet near our own dial plus an average dial for each opponent.
opponents = sum(1 for buttons in view.buttons if buttons) - 1
guess = (view.dial or 0) + 1.5 * opponents
return min(options, key=lambda move: abs(move.number - guess))"""

    def start(self, players: int, rules: Rules) -> GrabbyState:
        return GrabbyState(rules, (rules.buttons,) * players)

    def state_from_view(self, view: View, rules: Rules, rng: random.Random) -> GrabbyState:
        return state_at(view, rules, rng)

    def tree(self, players: int, rules: Rules) -> Tree:
        """In a round, each player dials and bets twice, and one may remove a button."""
        return Tree(rules.max_rounds * (3 * players + 1), most_outcomes=0)

    def board(self) -> GrabbyBoard:
        return GrabbyBoard()

    draw = staticmethod(drawing.draw)
    label = staticmethod(words.label)
    narrate = staticmethod(words.narrate)
    figures = staticmethod(drawing.figures)
    encoding = staticmethod(encode)

    # The engine and the arrays are imported on first use. They load NumPy, which the rules do not.
    def judge(self, players: int, rules: Rules) -> Judge:
        from arena.games.grabby.engine.judge import GrabbyJudge

        return GrabbyJudge(players, rules)

    def full_encoding(self, players: int, rules: Rules) -> Encoding:
        return encode(players, rules, full=True)

    def arrays(self, count: int, players: int, rules: Rules) -> "GameArrays":
        from arena.games.grabby.arrays import GrabbyArrays

        return GrabbyArrays(count, players, rules)

    def players_in(self, view: View) -> int:
        return len(view.buttons)

    def pack(self, states: Sequence[GrabbyState]) -> bytes:
        return msgspec.msgpack.encode(
            [
                (
                    s.seat,
                    s.round,
                    s.phase,
                    s.buttons,
                    s.token,
                    s.dials[s.seat],
                    s.bets,
                    s.last,
                    s.offer,
                )
                for s in states
            ]
        )

    def unpack(self, data: bytes) -> list[View]:
        return [
            View(seat, round, phase, buttons, token, dial, bets, last, OFFERS[offer])
            for seat, round, phase, buttons, token, dial, bets, last, offer in _PACKED.decode(data)
        ]

    # These come last, so that the annotations above still mean the types.
    Rules = Rules
    View = View
