"""This module finds the games that were stopped at their cap, in a store that did not record it.

Only the seed and the choices of a game were kept, so a game of Heckmeck must be played through.
This module has a frozen copy of the rules, so that the engine is free to change.
"""

import json
import sqlite3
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


def _heckmeck_reaches_cap(seed: bytes, moves: bytes, players: int, rules: dict[str, Any]) -> bool:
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


def _is_capped(
    game: str, players: int, options: str, seed: bytes, choices: bytes, outcome: bytes
) -> bool:
    if game == "grabby":  # Its rules end it when only one player has buttons.
        buttons = struct.unpack_from(f"<{players}d", outcome, 2 * players)
        return sum(map(bool, buttons)) > 1
    rules = json.loads(options)
    may_be_capped = game == "heckmeck" and len(choices) >= rules["max_turns"]
    return may_be_capped and _heckmeck_reaches_cap(seed, choices, players, rules)


def mark(db: sqlite3.Connection) -> None:
    """Mark the games that were stopped at their cap. A game from a package could not say so.

    A game ended early, and so below its cap, when only one bot without a fault was left.
    """
    db.create_function("is_capped", 6, _is_capped)
    db.execute(
        "UPDATE games SET capped = 1 WHERE (SELECT is_capped(game, players, rules, games.seed, "
        "choices, outcome) FROM tables JOIN settings ON settings.id = setting "
        "WHERE tables.id = table_id AND players > 1 + (SELECT count(*) FROM faults "
        "WHERE (faults.table_id, faults.number) = (games.table_id, games.number)))"
    )
