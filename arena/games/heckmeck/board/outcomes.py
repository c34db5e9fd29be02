"""This module says how a step ends a turn, and counts busts and steals."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from arena.games.heckmeck.dice import WORM
from arena.games.heckmeck.rules import HeckmeckState
from arena.games.interface import History
from arena.games.state import CHANCE, Step


class Outcome(NamedTuple):
    """An Outcome is the end of a turn. Each kind but "take" and "steal" is a cause of a bust."""

    kind: Literal["take", "steal", "no new face", "no worm", "too low a total"]
    tile: int
    """This is the tile that is gained or, in a bust, given back. It is 0 if there is none."""
    turned: int = 0
    victim: int = 0

    @property
    def is_bust(self) -> bool:
        return self.kind not in ("take", "steal")


def outcome_of(before: HeckmeckState, step: Step) -> Outcome | None:
    """Return how a step ends the turn, or None if the turn goes on."""
    is_roll = step.seat == CHANCE
    if not set(step.chance) <= set(before.hand.faces) if is_roll else step.move.action == "roll":
        return None
    state, held = before.copy(), before.stacks[before.player]
    if is_roll:
        state.bust()
    else:
        state.apply(step.move)
    if len(stack := state.stacks[before.player]) > len(held):
        if step.move.action == "steal":
            return Outcome("steal", stack[-1], victim=holder(before.stacks, stack[-1]))
        return Outcome("take", stack[-1])
    returned = held[-1] if held else 0
    turned = max({*before.grill, returned} - set(state.grill), default=0)
    if is_roll:
        return Outcome("no new face", returned, turned)
    has_worm = before.hand.has_worm or step.move.face == WORM
    return Outcome("too low a total" if has_worm else "no worm", returned, turned)


def holder(stacks: tuple[tuple[int, ...], ...], tile: int) -> int:
    """Return the seat whose stack has this tile."""
    return next(seat for seat, stack in enumerate(stacks) if tile in stack)


def figures(history: History) -> Iterator[tuple[int, str, bool]]:
    for state, step in history:
        if outcome := outcome_of(state, step):
            yield state.player, "Turns that bust", outcome.is_bust
            yield state.player, "Turns that steal", outcome.kind == "steal"
