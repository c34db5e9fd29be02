"""This module holds the rules of Heckmeck as a state machine."""

from bisect import bisect
from collections.abc import Sequence
from typing import Annotated, Final, Self

import msgspec

from arena.games.heckmeck.dice import DICE, TILE_BIT, TILES, Hand, Roll, hand, outcomes
from arena.games.heckmeck.moves import LAST_DICE, MEANING, NO_MOVE, OFFERS, Move
from arena.games.state import CHANCE, OVER, IllegalMoveError, Luck, State, rank

Tiles = tuple[int, ...]
_WORMS: Final = {0: 0} | {tile: (tile - 17) // 4 for tile in TILES}
"""Tile 0 stands for no tile, as when a player with an empty stack busts."""


def worms(*tiles: int) -> int:
    """Return the worms on some tiles: `worms(27)` is 2, and `worms(*stack)` is a score."""
    return sum(map(_WORMS.__getitem__, tiles))


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """These are the options of Heckmeck."""

    flip_if_empty_handed: bool = True
    """This says whether a tile leaves the game when a player without tiles busts."""
    flip_returned_tile: bool = True
    """This says whether a tile that is given back leaves the game if it is the grill's highest."""
    max_turns: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)] = 1000
    """After this many turns, the game is scored as it stands."""


class View(msgspec.Struct, frozen=True, gc=False):
    """A View is the table as the seat to move sees it. Nothing in Heckmeck is hidden."""

    seat: int
    """This is your seat, counted from 0."""
    turn: int
    """This is the number of the turn, counted from 0."""
    grill: tuple[int, ...]
    """These tiles are on the grill, lowest first."""
    stacks: tuple[tuple[int, ...], ...]
    """Each seat has these tiles, from the bottom to the top."""
    kept: tuple[int, ...]
    """You have kept dice with these faces in this turn, lowest first."""
    roll: tuple[int, ...]
    """You have just rolled these faces, lowest first. Face 6 is the worm, and counts 5."""
    total: int
    """This is the sum of the dice that you have kept."""
    moves: tuple[Move, ...]
    """These moves are legal. They are sorted by face, and then as roll, stop, steal."""


class HeckmeckState(State):
    """A HeckmeckState is a game in progress. Views share its tuples without a copy."""

    __slots__ = (
        "_exposed",
        "_numbers",
        "grill",
        "hand",
        "moves",
        "offer",
        "player",
        "roll",
        "rules",
        "seat",
        "stacks",
        "turn",
    )
    moves: tuple[Move, ...]
    roll: Roll
    hand: Hand
    offer: int
    _exposed: int
    """A bit is set for the top tile of each other player."""
    _numbers: Sequence[int]

    def __init__(
        self, rules: Rules, stacks: tuple[Tiles, ...], grill: Tiles = TILES, turn: int = 0
    ) -> None:
        self.rules = rules
        self.stacks = stacks
        self.grill = grill
        self.turn = turn
        self.roll = hand(()).rolls[0]
        self._begin_turn()

    def view(self) -> View:
        kept = self.hand
        return View(
            self.seat,
            self.turn,
            self.grill,
            self.stacks,
            kept.faces,
            self.roll.faces,
            kept.total,
            self.moves,
        )

    def chance(self, luck: Luck) -> tuple[int, ...]:
        """Roll the remaining dice. A roll with no new face is a bust."""
        numbers = self._numbers
        if not numbers:
            numbers = self._numbers = luck(self.player, self.turn)
        kept = self.hand
        roll = self.roll = kept.rolls[bisect(kept.bounds, numbers[kept.depth])]
        offer = roll.offer & kept.open
        if offer <= LAST_DICE:
            self.bust()
            return roll.faces
        if kept.in_reach & self._exposed:
            offer |= kept.steals(roll, self._exposed)
        self.offer = offer
        self.moves = OFFERS[offer]
        self.seat = self.player
        return roll.faces

    def chance_outcomes(self) -> Sequence[tuple[tuple[int, ...], float]]:
        return outcomes(self.hand.left)

    def apply_chance(self, outcome: Sequence[int]) -> None:
        self.show(self.hand, tuple(outcome))

    def show(self, kept: Hand, roll: tuple[int, ...]) -> None:
        """Go to the point of the turn where `kept` is kept and `roll` has just fallen."""
        self.hand, self._numbers = kept, [kept.number_for(roll)] * DICE
        self.chance(lambda *_: ())
        self._numbers = ()

    def apply(self, move: str) -> None:
        face, action, mask, value = MEANING.get(move, NO_MOVE)
        if self.offer & mask != value:
            raise IllegalMoveError(f"{move!r} is not a legal move")
        kept = self.hand.after[face][self.roll.counts[face]]
        if action == "roll":
            self.hand = kept
            self.seat = CHANCE
            self.offer = 0
            self.moves = ()
        elif action == "steal":
            self.steal(kept.total)
        elif kept.has_worm and kept.total >= self.grill[0]:
            self.take(kept.total)
        else:
            self.bust()

    def take(self, total: int) -> None:
        """Take the highest grill tile not above the total."""
        grill = self.grill
        above = bisect(grill, total)
        self.grill = grill[: above - 1] + grill[above:]
        stacks = list(self.stacks)
        stacks[self.player] += (grill[above - 1],)
        self._end_turn(stacks)

    def steal(self, tile: int) -> None:
        """Take the tile from the top of another player's stack."""
        stacks = [stack[:-1] if tile in stack else stack for stack in self.stacks]
        stacks[self.player] += (tile,)
        self._end_turn(stacks)

    def bust(self) -> None:
        """Give back the top tile, then turn over the highest on the grill."""
        stacks = list(self.stacks)
        if stack := stacks[self.player]:
            stacks[self.player] = stack[:-1]
            self.grill = tuple(sorted(self.grill + stack[-1:]))
            flips = self.rules.flip_returned_tile or stack[-1] != self.grill[-1]
        else:
            flips = self.rules.flip_if_empty_handed
        if flips:
            self.grill = self.grill[:-1]
        self._end_turn(stacks)

    def _end_turn(self, stacks: list[Tiles]) -> None:
        self.stacks = tuple(stacks)
        self.turn += 1
        self._begin_turn()

    def _begin_turn(self) -> None:
        stacks = self.stacks
        self.player = self.turn % len(stacks)
        self.hand = hand(())
        self.offer = 0
        self.moves = self._numbers = ()
        held, exposed = stacks[self.player], 0
        for stack in stacks:
            if stack and stack is not held:
                exposed |= TILE_BIT[stack[-1]]
        self._exposed = exposed
        self.seat = CHANCE if self.grill and self.turn < self.rules.max_turns else OVER

    def stopped_at_cap(self) -> bool:
        return bool(self.grill)

    def scores(self) -> list[int]:
        return [worms(*stack) for stack in self.stacks]

    def ranks(self) -> list[int]:
        return rank([(worms(*stack), max(stack, default=0)) for stack in self.stacks])

    def copy(self) -> Self:
        """Return a copy, which draws fresh luck for the rest of the turn."""
        twin = object.__new__(type(self))
        twin.rules, twin.stacks, twin.grill = self.rules, self.stacks, self.grill
        twin.turn, twin.player, twin._exposed = self.turn, self.player, self._exposed
        twin.hand, twin.roll, twin.offer = self.hand, self.roll, self.offer
        twin.seat, twin.moves, twin._numbers = self.seat, self.moves, ()
        return twin
