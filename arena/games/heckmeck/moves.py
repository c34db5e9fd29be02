"""This module defines the moves of Heckmeck, and the lists of legal ones."""

from typing import Final, Literal, Self

from arena.games.moves import FrozenText, Offers


class Move(FrozenText):
    """A Move keeps all dice that show `face`, and then does `action`.

    It is equal to its text, such as "6 roll".
    """

    __slots__ = ("action", "face")
    face: int
    action: Literal["roll", "stop", "steal"]

    def __new__(cls, text: str) -> Self:
        face, action = text.split()
        return super().__new__(cls, text)._with(face=int(face), action=ACTIONS[action])


ACTIONS: Final = {action: action for action in ("roll", "stop", "steal")}
MOVES: Final = {
    (face, action): Move(f"{face} {action}") for face in range(1, 7) for action in ACTIONS
}

# An offer is a list of legal moves as one number: bit `face` is set if that face may be kept,
# bit 0 if keeping it leaves no die, and bit `face + STEAL` if it also allows a steal.
LAST_DICE: Final = 1
STEAL: Final = 6


def _meaning(face: int, action: str) -> tuple[int, str, int, int]:
    needs = 1 << (face + STEAL if action == "steal" else face)
    return face, action, needs | (LAST_DICE if action == "roll" else 0), needs


MEANING: Final[dict[str, tuple[int, str, int, int]]] = {
    move: _meaning(*key) for key, move in MOVES.items()
}
"""Each move has a face, an action, a mask and a value. It is legal if `offer & mask == value`."""
NO_MOVE: Final = 0, "", 0, 1

OFFERS: Final = Offers({move: MEANING[move][2:] for move in MOVES.values()}, range(2 << STEAL))
