"""This module defines the moves of Grabby, and the lists of legal ones."""

from typing import Final, Literal, Self

from arena.games.moves import FrozenText, Offers


class Move(FrozenText):
    """A Move is an `action` with a `number`, which is a dial, a hole, a seat, or -1 for a pass.

    It is equal to its text, such as "bet 4".
    """

    __slots__ = ("action", "number")
    action: Literal["dial", "bet", "remove", "pass"]
    number: int

    def __new__(cls, text: str) -> Self:
        action, _, number = text.partition(" ")
        return super().__new__(cls, text)._with(action=action, number=int(number or -1))


# An offer is a list of legal moves as one number, with a bit for each of MOVES.
MOVES: Final = (
    *(Move(f"bet {hole}") for hole in range(19)),
    *(Move(f"dial {number}") for number in range(4)),
    *(Move(f"remove {seat}") for seat in range(6)),
    Move("pass"),
)
DIALS: Final = 0b1111 << 19
REMOVE: Final = 1 << 23
PASS: Final = 1 << 29
MEANING: Final[dict[str, tuple[int, int]]] = {m: (m.number, 1 << n) for n, m in enumerate(MOVES)}
"""Each move has its number, and its bit in an offer."""
_DUEL_BETS: Final = [holes | passes for holes in range(1 << 7) for passes in (0, PASS)]
OFFERS: Final = Offers({move: (1 << n, 1 << n) for n, move in enumerate(MOVES)}, _DUEL_BETS)
