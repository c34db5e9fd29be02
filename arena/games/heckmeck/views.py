"""This module builds a view from keywords, for a bot's unit tests, and a state from a view."""

from collections.abc import Iterable
from itertools import chain

from arena.games.heckmeck.dice import DICE, FACES, TILES, hand
from arena.games.heckmeck.rules import HeckmeckState, Rules, View


def state_at(view: View, rules: Rules) -> HeckmeckState:
    """Return the state that shows this view."""
    state = HeckmeckState(rules, view.stacks, view.grill, view.turn)
    state.show(hand(view.kept), view.roll)
    return state


def make_view(
    *,
    roll: Iterable[int],
    kept: Iterable[int] = (),
    stacks: Iterable[Iterable[int]] | None = None,
    grill: Iterable[int] | None = None,
    players: int | None = None,
    seat: int | None = None,
    turn: int | None = None,
) -> View:
    """Return the view with these dice. Raise ValueError if no game can have it.

    By default two players have no tiles, seat 0 moves, and the grill has every tile that is not
    in a stack.
    """
    thrown, held = (tuple(sorted(map(int, dice))) for dice in (roll, kept))
    piles = tuple(tuple(map(int, stack)) for stack in stacks or [()] * (players or 2))
    owned = list(chain(*piles))
    left = tuple(sorted(set(TILES) - set(owned) if grill is None else map(int, grill)))
    turn = (seat or 0) if turn is None else turn
    tiles = [*owned, *left]
    dice = len(held) + len(thrown)
    for is_right, rule in (
        (len(piles) in range(2, 8), f"there are 2 to 7 players, not {len(piles)}"),
        (players in (None, len(piles)), f"each of the {players} players needs one stack"),
        (set(thrown + held) <= set(FACES), "dice show 1 to 6, where 6 is the worm"),
        (dice == DICE, f"kept and roll must be {DICE} dice together, not {dice}"),
        (set(thrown) - set(held), "a roll with no new face is a bust, and offers no move"),
        (set(tiles) <= set(TILES), "the tiles are 21 to 36"),
        (len(set(tiles)) == len(tiles), "a tile can be in only one place"),
        (left, "with an empty grill the game is over"),
        (seat is None or seat in range(len(piles)), f"the seats are 0 to {len(piles) - 1}"),
        (turn >= 0 and seat in (None, turn % len(piles)), f"turn {turn} is not that seat's"),
    ):
        if not is_right:
            raise ValueError(f"No game of Heckmeck has this view: {rule}.")
    state = HeckmeckState(Rules(max_turns=turn + 1), piles, left, turn)
    state.show(hand(held), thrown)
    return state.view()
