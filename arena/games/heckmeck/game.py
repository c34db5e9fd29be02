"""Heckmeck and its optional parts, as Arena sees them."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import msgspec

from arena.games.heckmeck import drawing, encoding
from arena.games.heckmeck.moves import OFFERS, Move
from arena.games.heckmeck.rules import HeckmeckState, Rules, Tiles, View
from arena.games.interface import Encoding, Game, History, Row, Scene, Step

if TYPE_CHECKING:
    from arena.games.arrays import GameArrays
    from arena.games.judge import Judge

_PACKED = msgspec.msgpack.Decoder(
    list[tuple[int, int, Tiles, tuple[Tiles, ...], Tiles, Tiles, int, int]]
)


class Heckmeck(Game):
    """Roll eight dice for worms on a grill. Face 6, drawn with ~, is the worm and counts 5."""

    name = "heckmeck"
    aliases = ("pickomino",)
    players = range(2, 8)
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

    def draw(self, state: HeckmeckState, viewer: int | None) -> list[Row]:
        return drawing.draw(state)

    def scene(
        self, before: HeckmeckState, step: Step, after: HeckmeckState, viewer: int | None
    ) -> Scene:
        return drawing.scene(before, step, after)

    def label(self, view: View, move: Move) -> str:
        return drawing.label(view, move)

    def narrate(self, before: HeckmeckState, step: Step, viewer: int | None) -> tuple[int, str]:
        return before.player, drawing.narrate(before, step)

    def figures(self, history: History) -> Iterable[tuple[int, str, bool]]:
        return drawing.figures(history)

    def luck(self, history: History, players: int) -> Sequence[float]:
        from arena.games.heckmeck.luck import luck  # loads NumPy

        return luck(history, players)

    def judge(self, players: int, rules: Rules) -> "Judge":
        from arena.games.heckmeck.judge import HeckmeckJudge  # loads NumPy

        return HeckmeckJudge(players)

    def encoding(self, players: int, rules: Rules) -> Encoding:
        return encoding.encode(players, rules)

    def arrays(self, count: int, players: int, rules: Rules) -> "GameArrays":
        from arena.games.heckmeck.arrays import HeckmeckArrays  # loads NumPy

        return HeckmeckArrays(count, players, rules)

    def players_in(self, view: View) -> int:
        return len(view.stacks)

    def _fewest_moves_at_cap(self, rules: Rules) -> int:
        return rules.max_turns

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

    # Last, so that the annotations above still mean the types.
    Rules = Rules
    View = View
