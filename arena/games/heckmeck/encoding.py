"""This module turns Heckmeck into numbers, for reinforcement learning."""

from msgspec.structs import replace

from arena.games.heckmeck.dice import DICE, FACES, TILES
from arena.games.heckmeck.moves import MOVES
from arena.games.heckmeck.rules import HeckmeckState, Rules, View, worms
from arena.games.interface import Encoding
from arena.games.parts import end_to_end
from arena.games.state import Luck
from arena.games.truncation import resumed


def _observe(view: View) -> list[float]:
    numbers = [dice.count(face) / DICE for dice in (view.kept, view.roll) for face in FACES]
    numbers.append(view.total / 40)
    numbers += [float(tile in view.grill) for tile in TILES]
    for stack in view.stacks[view.seat :] + view.stacks[: view.seat]:
        # The top tile is 1, the next 1/2, and so on.
        numbers += [1 / (len(stack) - stack.index(t)) if t in stack else 0.0 for t in TILES]
        numbers.append(worms(*stack) / 40)
    return numbers


@resumed.register
def _resumed(state: HeckmeckState, seat: int, luck: Luck) -> HeckmeckState:
    """Leave the tiles as they lie, and roll the first dice of the seat's next turn."""
    turn = state.turn + (seat - state.turn) % len(state.stacks)
    twin = HeckmeckState(replace(state.rules, max_turns=turn + 1), state.stacks, state.grill, turn)
    twin.chance(luck)
    return twin


def encode(players: int, rules: Rules, full: bool = False) -> Encoding:
    """Return Heckmeck's encoding. It leaves nothing out, so `full` makes no difference."""
    widths = {"kept": len(FACES), "roll": len(FACES), "total": 1, "grill": len(TILES)}
    for place in range(players):
        widths |= {f"stack_{place}": len(TILES), f"worms_{place}": 1}
    return Encoding(tuple(MOVES.values()), sum(widths.values()), _observe, end_to_end(widths))
