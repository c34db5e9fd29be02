"""Heckmeck for people: the table, and figures about a bot's style."""

from collections.abc import Iterator

from arena.games.heckmeck.dice import TILES, WORM
from arena.games.heckmeck.rules import HeckmeckState, worms
from arena.games.interface import CHANCE, History, Piece, Row, Step


def _tile(tile: int, faint: bool) -> Piece:
    return Piece("tile", str(tile), "~" * worms(tile), faint=faint)


def _die(face: int, faint: bool = False) -> Piece:
    return Piece("die", str(face), "~" * (face == WORM), faint=faint)


def draw(state: HeckmeckState) -> list[Row]:
    gone = Piece("tile", "", faint=True)
    kept = state.hand
    roll = state.roll.faces if state.seat >= 0 else ()
    return [
        Row("Grill", tuple(_tile(t, False) if t in state.grill else gone for t in TILES)),
        *(
            Row(
                f"{worms(*stack)} worm{'' if worms(*stack) == 1 else 's'}",
                tuple(_tile(tile, tile != stack[-1]) for tile in reversed(stack)),
                seat,
            )
            for seat, stack in enumerate(state.stacks)
        ),
        Row(f"Kept: {kept.total}", tuple(map(_die, kept.faces))),
        Row("Roll", tuple(_die(face, face in kept.faces) for face in roll)),
    ]


def _sequel(before: HeckmeckState, step: Step) -> tuple[str, int]:
    """Whether a step leads to "more", a "bust", a "take" or a "steal", and the tile gained."""
    state = before.copy()
    if step.seat == CHANCE:
        return "bust" if set(step.chance) <= set(state.hand.faces) else "more", 0
    if step.move.action == "roll":
        return "more", 0
    state.apply(step.move)
    stack = state.stacks[step.seat]
    if len(stack) <= len(before.stacks[step.seat]):
        return "bust", 0
    return "steal" if step.move.action == "steal" else "take", stack[-1]


def narrate(before: HeckmeckState, step: Step) -> str:
    sequel, tile = _sequel(before, step)
    if step.seat == CHANCE:
        return (
            f"rolls {' '.join(map(str, step.chance))}{': no new face, bust' * (sequel == 'bust')}"
        )
    then = {"more": "rolls on", "bust": "busts"}.get(sequel, f"{sequel}s tile {tile}")
    dice = " ".join(str(face) for face in before.roll.faces if face == step.move.face)
    return f"plays {step.move}: keeps {dice} and {then}"


def figures(history: History) -> Iterator[tuple[int, str, bool]]:
    for state, step in history:
        sequel, _ = _sequel(state, step)
        if sequel != "more":
            yield state.player, "Turns that bust", sequel == "bust"
            yield state.player, "Turns that steal", sequel == "steal"
