"""This module works out what each move on offer would lead to."""

from functools import cache
from typing import Any

from arena.games.heckmeck.board.outcomes import holder
from arena.games.heckmeck.dice import Hand, hand
from arena.games.heckmeck.rules import View
from arena.games.heckmeck.toolbox import bust_chance


def hand_after(view: View, face: int) -> Hand:
    return hand(view.kept).after[face][view.roll.count(face)]


def tile_for(view: View, kept: Hand) -> int:
    """Return the tile that stopping with these dice takes from the grill, or 0 for a bust."""
    return max((tile for tile in view.grill if tile <= kept.total and kept.has_worm), default=0)


@cache
def _totals(kept: Hand) -> frozenset[int]:
    """Return every total with a worm at which a turn can stop, now or after more rolls."""
    later = (_totals(more) for row in kept.after for more in row[1:])
    return frozenset([kept.total] if kept.has_worm else []).union(*later)


def _risk(view: View, kept: Hand) -> float:
    """Return the chance that the next roll leaves no way to any tile."""
    tops = {stack[-1] for seat, stack in enumerate(view.stacks) if stack and seat != view.seat}
    hopeful = {
        (face, count)
        for face, row in enumerate(kept.after)
        for count, more in enumerate(row)
        if count and any(total >= view.grill[0] or total in tops for total in _totals(more))
    }
    lost = sum(roll.ways for roll in kept.rolls if hopeful.isdisjoint(roll.groups))
    return lost / int(6**kept.left)


def _prospect(view: View, kept: Hand, action: str) -> dict[str, Any]:
    if action == "steal":
        return {"tile": kept.total, "victim": holder(view.stacks, kept.total)}
    if action == "stop":
        if tile := tile_for(view, kept):
            return {"tile": tile}
        return {"bust": "total too low" if kept.has_worm else "no worm"}
    odds = {"risk": _risk(view, kept), "repeat": bust_chance(kept.faces)}
    if odds["risk"] < 1:
        return odds
    return odds | {"bust": "no face is left" if odds["repeat"] == 1 else "no tile in reach"}


def prospects(view: View) -> dict[str, dict[str, Any]]:
    """Return what each legal move leads to. `state.js` describes the fields, as `Prospect`."""
    return {
        str(move): _prospect(view, hand_after(view, move.face), move.action) for move in view.moves
    }
