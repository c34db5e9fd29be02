"""Moves, and the lists of legal ones, which are built once and shared."""

from typing import Final, Literal, Self

from arena.games.frozen import FrozenText


class Move(FrozenText):
    """Keep all dice showing `face`, then do `action`. Equal to its text, such as "6 roll"."""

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
MEANING: Final[dict[str, tuple[int, str]]] = {move: key for key, move in MOVES.items()}

# An offer is a list of legal moves as one number: bit `face` is set if that face may be kept,
# bit 0 if keeping it leaves no die, and bit `face + STEAL` if it also allows a steal.
LAST_DICE: Final = 1
STEAL: Final = 6


class _Offers(dict[int, tuple[Move, ...]]):
    def __missing__(self, offer: int) -> tuple[Move, ...]:
        self[offer] = tuple(
            move
            for (face, action), move in MOVES.items()
            if offer >> face & 1
            and not (action == "roll" and offer & LAST_DICE)
            and not (action == "steal" and not offer >> (face + STEAL) & 1)
        )
        return self[offer]


OFFERS: Final = _Offers()
