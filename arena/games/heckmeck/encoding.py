"""Heckmeck as numbers, for reinforcement learning."""

from arena.games.heckmeck.dice import DICE, FACES, TILES
from arena.games.heckmeck.moves import MOVES
from arena.games.heckmeck.rules import Rules, View, worms
from arena.games.interface import Encoding


def _observe(view: View) -> list[float]:
    numbers = [dice.count(face) / DICE for dice in (view.kept, view.roll) for face in FACES]
    numbers.append(view.total / 40)
    numbers += [float(tile in view.grill) for tile in TILES]
    for stack in view.stacks[view.seat :] + view.stacks[: view.seat]:
        # The top tile is 1, the next 1/2, and so on.
        numbers += [1 / (len(stack) - stack.index(t)) if t in stack else 0.0 for t in TILES]
        numbers.append(worms(*stack) / 40)
    return numbers


def encode(players: int, rules: Rules) -> Encoding:
    return Encoding(tuple(MOVES.values()), 29 + 17 * players, _observe)
