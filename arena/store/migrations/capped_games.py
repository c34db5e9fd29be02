"""Finding out whether a game of Heckmeck in format 1 was stopped at its cap.

Format 1 kept only the seed and the choices, so the game must be played through. These are the rules
as they were then, apart from the engine so that the engine is free to change.
"""

import struct
from bisect import bisect
from collections.abc import Container, Iterator, Sequence
from functools import cache
from hashlib import blake2b
from itertools import accumulate, combinations_with_replacement
from math import factorial, prod
from typing import Any

_DICE, _WORM, _FACES = 8, 6, range(1, 7)


@cache
def _rolls(dice: int) -> tuple[list[tuple[int, ...]], list[int]]:
    """Return the rolls of so many dice, and the numbers of luck that lie between them."""
    rolls = sorted(combinations_with_replacement(_FACES, dice), key=lambda roll: roll[::-1])
    ways = (factorial(dice) // prod(map(factorial, map(roll.count, _FACES))) for roll in rolls)
    return rolls, [(so_far << 64) // 6**dice for so_far in accumulate(ways)]


def _play_turn(
    luck: Sequence[int], choices: Iterator[int], tops: Container[int]
) -> tuple[str, int]:
    """Return the turn's last action and its total, which is 0 without a worm or after a bust."""
    kept: list[int] = []
    for number in luck:
        rolls, bounds = _rolls(_DICE - len(kept))
        roll, moves = rolls[bisect(bounds, number)], []
        for face in sorted(set(roll) - set(kept)):
            dice = kept + [face] * roll.count(face)
            total = sum(min(die, 5) for die in dice) if _WORM in dice else 0
            is_legal = {"roll": len(dice) < _DICE, "stop": True, "steal": total in tops}
            moves += [(dice, action, total) for action in is_legal if is_legal[action]]
        if not moves:
            break
        kept, action, total = moves[next(choices)]
        if action != "roll":
            return action, total
    return "stop", 0


def reaches_cap(seed: bytes, moves: bytes, players: int, rules: dict[str, Any]) -> bool:
    """Return whether tiles are left on the grill after the last turn that the rules allow."""
    grill, choices = list(range(21, 37)), iter(moves)
    stacks: list[list[int]] = [[] for _ in range(players)]
    for turn in range(rules["max_turns"]):
        stack = stacks[turn % players]
        tops = {other[-1]: other for other in stacks if other and other is not stack}
        luck = blake2b(seed + struct.pack("<HIH", turn % players, turn, 0)).digest()
        action, total = _play_turn(struct.unpack("<8Q", luck), choices, tops)
        if action == "steal":
            stack.append(tops[total].pop())
        elif total >= grill[0]:
            stack.append(grill.pop(bisect(grill, total) - 1))
        elif stack:
            returned = stack.pop()
            grill = sorted([*grill, returned])
            if rules["flip_returned_tile"] or returned != grill[-1]:
                grill.pop()
        elif rules["flip_if_empty_handed"]:
            grill.pop()
        if not grill:
            return False
    return True
