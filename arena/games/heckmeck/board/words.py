"""This module puts Heckmeck's moves, steps and tie-breaks into words."""

from arena.games.heckmeck.board.outcomes import Outcome, holder, outcome_of
from arena.games.heckmeck.board.prospects import hand_after, tile_for
from arena.games.heckmeck.dice import WORM, points
from arena.games.heckmeck.moves import Move
from arena.games.heckmeck.rules import HeckmeckState, View
from arena.games.state import CHANCE, Step
from arena.games.wording import listed

_COUNTS = ("no", "a", "two", "three", "four", "five", "six", "seven", "eight")


def _dice(face: int, count: int) -> str:
    return f"{_COUNTS[count]} {'worm' if face == WORM else face}{'s' * (count > 1)}"


def label(view: View, move: Move) -> str:
    kept = hand_after(view, move.face)
    if move.action == "roll":
        then = "roll on"
    elif move.action == "steal":
        then = f"steal tile {kept.total} from seat {holder(view.stacks, kept.total)}"
    else:
        then = f"take tile {tile}" if (tile := tile_for(view, kept)) else "stop with a bust"
    return f"Keep {_dice(move.face, view.roll.count(move.face))} and {then}"


def narrate(before: HeckmeckState, step: Step, viewer: int | None) -> tuple[int, str]:
    outcome = outcome_of(before, step)
    if step.seat == CHANCE:
        rolls = f"rolls {' '.join(map(str, step.chance))}"
        return before.player, f"{rolls} and {_ending(outcome)}" if outcome else rolls
    face, count = step.move.face, before.roll.counts[step.move.face]
    total = before.hand.total + points([face] * count)
    keeps = f"plays {step.move}: keeps {_dice(face, count)} (total {total})"
    return before.player, f"{keeps} and {_ending(outcome) if outcome else 'rolls on'}"


def _ending(outcome: Outcome) -> str:
    kind, tile, turned, victim = outcome
    if kind == "take":
        return f"takes tile {tile}"
    if kind == "steal":
        return f"steals tile {tile} from seat {victim}"
    sentences = [f"busts with {kind}."]
    if tile and tile != turned:
        sentences.append(f"Tile {tile} goes back to the grill.")
    if turned:
        sentences.append(f"Tile {turned} {'goes back and ' * (tile == turned)}is turned over.")
    return " ".join(sentences)


def tie_break(state: HeckmeckState) -> str:
    scores, sentences = state.scores(), []
    for score in sorted({score for score in scores if score and scores.count(score) > 1})[::-1]:
        tied = [
            (max(held), seat) for seat, held in enumerate(state.stacks) if scores[seat] == score
        ]
        tiles = [f"seat {seat} has tile {tile}" for tile, seat in sorted(tied, reverse=True)]
        sentences.append(
            f"With {score} worm{'s' * (score > 1)} each, the highest tile decides: {listed(tiles)}."
        )
    return " ".join(sentences)
