"""This module draws Heckmeck's table for the terminal."""

from arena.games.heckmeck.dice import TILES, WORM
from arena.games.heckmeck.rules import HeckmeckState, Tiles, worms
from arena.games.interface import Piece, Row


def _tile(tile: int, faint: bool = False) -> Piece:
    return Piece("tile", str(tile), "~" * worms(tile), faint=faint)


def _die(face: int, faint: bool = False) -> Piece:
    return Piece("die", str(face), "~" * (face == WORM), faint=faint)


def _stack(stack: Tiles, seat: int) -> Row:
    label = f"{worms(*stack)} worm{'' if worms(*stack) == 1 else 's'}"
    return Row(label, tuple(_tile(tile, tile != stack[-1]) for tile in reversed(stack)), seat)


def draw(state: HeckmeckState, viewer: int | None) -> list[Row]:
    gone, kept = Piece("tile", "", faint=True), state.hand.faces
    roll = state.roll.faces if state.seat >= 0 else ()
    return [
        Row("Grill", tuple(_tile(tile) if tile in state.grill else gone for tile in TILES)),
        *(_stack(stack, seat) for seat, stack in enumerate(state.stacks)),
        Row(f"Kept: {state.hand.total}", tuple(map(_die, kept))),
        Row("Roll", tuple(_die(face, face in kept) for face in roll)),
    ]
