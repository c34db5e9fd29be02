"""Grabby and its optional parts, as Arena sees them."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import msgspec

from arena.games.grabby import drawing, encoding
from arena.games.grabby.moves import OFFERS, Move
from arena.games.grabby.rules import Bets, GrabbyState, Phase, Round, Rules, View
from arena.games.interface import Encoding, Game, History, Row, Scene, Step

if TYPE_CHECKING:
    from arena.games.arrays import GameArrays
    from arena.games.judge import Judge

_PACKED = msgspec.msgpack.Decoder(
    list[tuple[int, int, Phase, tuple[int, ...], int, int | None, Bets, Round | None, int]]
)


class Grabby(Game):
    """Guess the sum of everyone's secret dials."""

    name = "grabby"
    players = range(2, 7)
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

    def draw(self, state: GrabbyState, viewer: int | None) -> list[Row]:
        return drawing.draw(state, viewer)

    def scene(
        self, before: GrabbyState, step: Step, after: GrabbyState, viewer: int | None
    ) -> Scene:
        return drawing.scene(before, after, viewer)

    def label(self, view: View, move: Move) -> str:
        return f"Take a button from seat {move.number}" if move.action == "remove" else move.title()

    def narrate(self, before: GrabbyState, step: Step, viewer: int | None) -> tuple[int, str]:
        return step.seat, drawing.narrate(before, step, viewer)

    def figures(self, history: History) -> Iterable[tuple[int, str, bool]]:
        return drawing.figures(history)

    def judge(self, players: int, rules: Rules) -> "Judge":
        from arena.games.grabby.judge import GrabbyJudge  # loads NumPy

        return GrabbyJudge(players, rules)

    def encoding(self, players: int, rules: Rules) -> Encoding:
        return encoding.encode(players, rules)

    def full_encoding(self, players: int, rules: Rules) -> Encoding:
        return encoding.encode(players, rules, full=True)

    def arrays(self, count: int, players: int, rules: Rules) -> "GameArrays":
        from arena.games.grabby.arrays import GrabbyArrays  # loads NumPy

        return GrabbyArrays(count, players, rules)

    def players_in(self, view: View) -> int:
        return len(view.buttons)

    def _fewest_moves_at_cap(self, rules: Rules) -> int:
        return 4 * rules.max_rounds  # two dials and two bets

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

    # Last, so that the annotations above still mean the types.
    Rules = Rules
    View = View
