"""This module draws Heckmeck's table, puts its steps into words, and counts busts and steals."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from arena.games.heckmeck.dice import TILES, WORM, points
from arena.games.heckmeck.moves import Move
from arena.games.heckmeck.rules import HeckmeckState, Tiles, View, worms
from arena.games.interface import History, Piece, Row, Scene
from arena.games.state import CHANCE, Step


def _tile(tile: int, faint: bool) -> Piece:
    return Piece("tile", str(tile), "~" * worms(tile), faint=faint)


def _die(face: int, faint: bool = False) -> Piece:
    return Piece("die", str(face), "~" * (face == WORM), faint=faint)


@lru_cache(maxsize=256)
def _grill(grill: Tiles, turned: int = 0) -> Row:
    gone = Piece("tile", "", faint=True)
    tiles = {tile: _tile(tile, False) for tile in grill}
    tiles[turned] = Piece("tile", str(turned), "\N{MULTIPLICATION SIGN}", faint=True)
    return Row("Grill", tuple(tiles.get(tile, gone) for tile in TILES))


@lru_cache(maxsize=256)
def _stack(stack: Tiles, seat: int) -> Row:
    label = f"{worms(*stack)} worm{'' if worms(*stack) == 1 else 's'}"
    return Row(label, tuple(_tile(tile, tile != stack[-1]) for tile in reversed(stack)), seat)


@lru_cache(maxsize=4096)
def _dice(kept: Tiles, roll: Tiles) -> tuple[Row, Row]:
    thrown = tuple(_die(face, face in kept) for face in roll)
    return Row(f"Kept: {points(kept)}", tuple(map(_die, kept))), Row("Roll", thrown)


def _stacks(state: HeckmeckState) -> list[Row]:
    return [_stack(stack, seat) for seat, stack in enumerate(state.stacks)]


def draw(state: HeckmeckState, viewer: int | None) -> list[Row]:
    roll = state.roll.faces if state.seat >= 0 else ()
    return [_grill(state.grill), *_stacks(state), *_dice(state.hand.faces, roll)]


class _StepResult(NamedTuple):
    """A _StepResult says whether a step ends the turn, and how."""

    kind: Literal["more", "bust", "take", "steal"]
    tile: int = 0
    """This is the tile that is gained or, in a bust, given back."""
    turned: int = 0


def _result_of(before: HeckmeckState, step: Step) -> _StepResult:
    is_roll = step.seat == CHANCE
    if not set(step.chance) <= set(before.hand.faces) if is_roll else step.move.action == "roll":
        return _StepResult("more")
    state, held = before.copy(), before.stacks[before.player]
    if is_roll:
        state.bust()
    else:
        state.apply(step.move)
    if len(stack := state.stacks[before.player]) > len(held):
        return _StepResult("steal" if step.move.action == "steal" else "take", stack[-1])
    turned = {*before.grill, *held[-1:]} - set(state.grill)
    return _StepResult("bust", held[-1] if held else 0, max(turned, default=0))


def scene(before: HeckmeckState, step: Step, after: HeckmeckState, viewer: int | None) -> Scene:
    if after.turn == before.turn:
        return Scene(draw(after, viewer))
    kind, tile, turned = _result_of(before, step)
    kept = before.hand
    if step.seat != CHANCE:
        kept = kept.after[step.move.face][before.roll.counts[step.move.face]]
    rows = [_grill(after.grill, turned), *_stacks(after), *_dice(kept.faces, tuple(step.chance))]
    marked = [(1 + before.player, 0)]
    if kind == "bust":
        marked = [(0, TILES.index(number)) for number in (tile, turned) if number]
    return Scene(rows, True, "" if kind == "take" else kind.title(), marked)


def _in_words(faces: Tiles) -> str:
    return " ".join(map(str, faces))


def narrate(before: HeckmeckState, step: Step, viewer: int | None) -> tuple[int, str]:
    return before.player, _what_happened(before, step)


def _what_happened(before: HeckmeckState, step: Step) -> str:
    kind, tile, turned = _result_of(before, step)
    losses = [f"Tile {tile} goes back to the grill."] * (tile not in (0, turned))
    losses += [f"Tile {turned} {'goes back and ' * (tile == turned)}is turned over."] * (turned > 0)
    if step.seat == CHANCE:
        rolls = f"rolls {_in_words(tuple(step.chance))}"
        return rolls if kind == "more" else " ".join([f"{rolls}: no new face, bust.", *losses])
    dice = tuple(face for face in before.roll.faces if face == step.move.face)
    keeps = f"plays {step.move}: keeps {_in_words(dice)} and"
    if kind == "bust":
        lack = "too low a total" if WORM in (*before.hand.faces, *dice) else "no worm"
        return " ".join([f"{keeps} busts with {lack}.", *losses])
    if kind == "steal":
        victim = next(seat for seat, stack in enumerate(before.stacks) if tile in stack)
        return f"{keeps} steals tile {tile} from seat {victim}"
    return f"{keeps} rolls on" if kind == "more" else f"{keeps} takes tile {tile}"


def label(view: View, move: Move) -> str:
    dice = (move.face,) * view.roll.count(move.face)
    total, reached = view.total + points(dice), WORM in (*view.kept, move.face)
    tile = max((number for number in view.grill if number <= total and reached), default=0)
    then = {"roll": f"roll on at {total}", "steal": f"steal {total}"}
    then["stop"] = f"take {tile}" if tile else "bust"
    faces = f"{len(dice)} worm{'s' * (len(dice) > 1)}" if move.face == WORM else _in_words(dice)
    return f"Keep {faces}, {then[move.action]}"


def figures(history: History) -> Iterator[tuple[int, str, bool]]:
    for state, step in history:
        kind = _result_of(state, step).kind
        if kind != "more":
            yield state.player, "Turns that bust", kind == "bust"
            yield state.player, "Turns that steal", kind == "steal"
