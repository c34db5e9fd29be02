"""This module plays Heckmeck on arrays. Tiles are numbered from 0, which is tile 21."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from arena.games.arrays import Array, DealNumbers, Dice, GameArrays, bits_of, ranks_by
from arena.games.heckmeck.dice import DICE, FACES, TILES, hand, roll_of
from arena.games.heckmeck.dice_arrays import SIX_NUMBERS, dice_tables, outcome_of
from arena.games.heckmeck.moves import MOVES, STEAL, Move
from arena.games.heckmeck.rules import HeckmeckState, Rules, View, worms
from arena.games.state import OVER

_ROLL, _STOP, _STEAL = range(3)
_NONE = len(TILES)
"""This number stands for no tile. Its bit lies outside every set of tiles."""
_ALL_TILES = (1 << len(TILES)) - 1
_STEAL_BITS = 1 << STEAL + np.array(FACES, np.int32)[:, None]
_WORMS = np.array([*map(worms, TILES), 0])


@cache
def _tiles_in(bits: int) -> tuple[int, ...]:
    return tuple(tile for bit, tile in enumerate(TILES) if bits >> bit & 1)


@cache
def _moves_in(bits: int) -> tuple[Move, ...]:
    return tuple(move for bit, move in enumerate(MOVES.values()) if bits >> bit & 1)


class HeckmeckArrays(GameArrays):
    follows_deals = True

    def __init__(self, count: int, players: int, rules: Rules) -> None:
        super().__init__(count, players, tuple(MOVES.values()))
        self.rules = rules
        self.turn, self.hand, self.roll = np.zeros((3, count), np.intp)
        self.grill, self.tops, self.exposed = np.zeros((3, count), np.intp)
        """These have a bit for each tile on the grill, on any stack's top, and on an opponent's."""
        self.top = np.zeros(count * players, np.intp)
        """Each stack has its top tile here. A game's stacks lie together, in seat order."""
        self.owner, self.below, self.level = np.zeros((3, count, _NONE), np.int8)
        """Each tile in a stack has its seat, the tile under it, and how many lie under it."""
        self._observed_in = np.full(count, -1)
        """Each game's row of `_observed` shows the tiles as they lay in this turn."""

    def start(self, games: Array, dice: Dice) -> None:
        self.turn[games] = self.hand[games] = self.seat[games] = 0
        self.tops[games] = self.exposed[games] = 0
        self.grill[games] = _ALL_TILES
        self.top.reshape(-1, self.players)[games] = _NONE
        self.owner[games] = self._observed_in[games] = -1
        self._roll_on(games, dice)

    def step(self, games: Array, actions: Array, dice: Dice) -> None:
        tables, at, face = dice_tables(), self._at(games), actions // 3
        action = actions - 3 * face
        count = tables.counts.take(self.roll[at] * len(FACES) + face)
        kept = tables.after.take((self.hand[at] * len(FACES) + face) * (DICE + 1) + count)
        self.hand[at] = kept

        busted = self._roll_on(games.compress(action == _ROLL), dice)
        stopped = games.compress(action == _STOP)
        tile = tables.highest.take(self.grill[stopped] & tables.reaches.take(self.hand[stopped]))
        self._take(stopped.compress(tile != _NONE), tile.compress(tile != _NONE).astype(np.intp))
        if len(stealing := games.compress(action == _STEAL)):
            self._steal(stealing, tables.total.take(self.hand[stealing]) - TILES[0])
        self._bust(np.concatenate([busted, stopped.compress(tile == _NONE)]))
        self._end_turn(np.concatenate([busted, stopped, stealing]), dice)

    def deal_dice(self, deals: Sequence[bytes]) -> Dice:
        tables, luck = dice_tables(), DealNumbers(deals)
        numbers = np.zeros((len(deals), 8), np.uint64)

        def dice(games: Array) -> Array:
            kept = self.hand.take(games)
            if len(new := games.compress(kept == 0)):
                numbers[new] = luck.of_turn(new, self.seat.take(new), self.turn.take(new))
            number = numbers.take(games * 8 + tables.depth.take(kept))
            outcomes = tables.outcomes.take(kept)
            return (outcome_of(number, outcomes.astype(np.uint64)) + 0.5) / outcomes  # type: ignore[no-any-return]

        return dice

    def _roll_on(self, games: Array, dice: Dice) -> Array:
        """Roll the remaining dice. Return the games that bust because no new face shows."""
        tables, kept = dice_tables(), self.hand[games]
        outcome = (dice(games) * tables.outcomes.take(kept)).astype(np.intp)
        roll = tables.falls.take(tables.first_outcome.take(kept) + outcome).astype(np.intp)
        self.roll[games] = roll
        return games.compress(self._offer(games, kept, roll) == 0)

    def _offer(self, games: Array, kept: Array, roll: Array) -> Array:
        """Set and return the legal actions after a roll.

        Each new face may be kept, and may steal if it makes the total of an opponent's top tile.
        """
        tables, exposed = dice_tables(), self.exposed[games]
        offer = tables.offer.take(roll) & tables.open.take(kept)
        if len(near := np.flatnonzero(tables.in_reach.take(kept) & exposed != 0)):
            faces = kept[near] * len(FACES) + np.arange(len(FACES))[:, None]
            counts = tables.counts.take(roll[near], axis=0).T
            steals = tables.match_after.take(faces * (DICE + 1) + counts) & exposed[near] != 0
            offer[near] |= (steals * _STEAL_BITS).sum(axis=0, dtype=np.int32)
        legal: Array = tables.legal.take(offer)
        self.legal[games] = legal
        return legal

    def _mover_stack(self, games: Array) -> Array:
        stacks: Array = games * self.players + self.seat[games]
        return stacks

    def _put_on_mover_stack(self, games: Array, tile: Array) -> None:
        stack, cell = self._mover_stack(games), games * _NONE + tile
        under, self.top[stack] = self.top[stack], tile
        self.owner.ravel()[cell], self.below.ravel()[cell] = self.seat[games], under
        self.level.ravel()[cell] = (self.level.take(cell - tile + (under & _NONE - 1)) + 1) * (
            under != _NONE
        )
        self.tops[games] = self.tops[games] & ~(1 << under) | 1 << tile

    def _lift(self, games: Array, stack: Array) -> Array:
        """Remove and return the top tile of each of these stacks, none of which is empty."""
        tile: Array = self.top[stack]
        cell = games * _NONE + tile
        under = self.top[stack] = self.below.take(cell).astype(np.intp)
        self.owner.ravel()[cell] = -1
        self.tops[games] = (self.tops[games] ^ 1 << tile | 1 << under) & _ALL_TILES
        return tile

    def _take(self, games: Array, tile: Array) -> None:
        """Take the highest grill tile not above the total."""
        self.grill[games] ^= 1 << tile
        self._put_on_mover_stack(games, tile)

    def _steal(self, games: Array, tile: Array) -> None:
        """Take the tile from the top of another player's stack."""
        victim = games * self.players + self.owner[games, tile]
        self._put_on_mover_stack(games, self._lift(games, victim))

    def _bust(self, games: Array) -> None:
        """Give back the top tile, then turn over the highest on the grill."""
        stack = self._mover_stack(games)
        returned = self.top[stack]
        if (has_tile := returned != _NONE).any():
            self._lift(games.compress(has_tile), stack.compress(has_tile))
        grill = (self.grill[games] | 1 << returned) & _ALL_TILES
        highest = dice_tables().highest.take(grill).astype(np.intp)
        flips = (has_tile | self.rules.flip_if_empty_handed) & (
            (returned != highest) | self.rules.flip_returned_tile
        )
        self.grill[games] = grill ^ flips << highest

    def _end_turn(self, games: Array, dice: Dice) -> None:
        """Let the next player roll, unless the grill is empty or the cap is reached."""
        turn = self.turn[games] = self.turn[games] + 1
        goes_on = (self.grill[games] != 0) & (turn < self.rules.max_turns)
        over, games = games.compress(~goes_on), games.compress(goes_on)
        self.seat[over], self.legal[over] = OVER, 0
        turn = turn.compress(goes_on)
        self._begin_turn(games, turn - turn // self.players * self.players)
        self._roll_on(games, dice)

    def _begin_turn(self, games: Array, seat: Array | int) -> None:
        self.seat[games], self.hand[games] = seat, 0
        self.exposed[games] = self.tops[games] & ~(1 << self.top[games * self.players + seat])

    def _held(self, games: Array) -> Array:
        """Return, by game, seat and tile, whether the seat holds the tile."""
        held: Array = self.owner[games, None] == np.arange(self.players)[:, None]
        return held

    def scores(self, games: Array) -> Array:
        scores: Array = self._held(games) @ _WORMS[:_NONE]
        return scores

    def ranks(self, games: Array) -> Array:
        """Rank the seats by their worms. The highest tile breaks a tie."""
        held = self._held(games)
        return ranks_by(held @ (_WORMS[:_NONE] << _NONE) + (held * np.arange(1, _NONE + 1)).max(2))

    def stopped_at_cap(self, games: Array) -> Array:
        capped: Array = (self.seat[games] == OVER) & (self.grill[games] != 0)
        return capped

    @cached_property
    def _observed(self) -> Array:
        return np.zeros((len(self.all), 29 + 17 * self.players), np.float32)

    def observe(self, games: Array, full: bool = False) -> Array:
        """Return the games' rows. The tiles cost most, so they are worked out once in a turn."""
        tables, kept, turn = dice_tables(), self.hand.take(games), self.turn.take(games)
        if len(changed := games.compress(self._observed_in.take(games) != turn)):
            self._observed[changed] = self._observe_tiles(changed)
            self._observed_in[games] = turn
        numbers: Array = self._observed.take(games, axis=0)
        dice = numbers[:, :12].view(SIX_NUMBERS)
        dice[:, 0], dice[:, 1] = tables.kept.take(kept), tables.rolled.take(self.roll.take(games))
        numbers[:, 12] = tables.total.take(kept) / 40
        return numbers

    def _observe_tiles(self, games: Array) -> Array:
        players, size = self.players, self._observed.shape[1]
        numbers = np.zeros((len(games), size), np.float32)
        numbers[:, 13:29] = bits_of(self.grill.take(games), _NONE)
        held = np.flatnonzero(self.owner.take(games, axis=0) >= 0)
        row, tile = held >> 4, held & 15
        game = games.take(row)
        owner = self.owner.take(game * _NONE + tile)
        top = self.top.take(game * players + owner)
        depth = self.level.take(game * _NONE + top) - self.level.take(game * _NONE + tile)
        place = owner - self.seat.take(game)
        place += players * (place < 0)
        numbers.put(row * size + 29 + 17 * place + tile, 1 / (depth + 1.0))
        scores = np.bincount(row * players + place, _WORMS.take(tile), len(games) * players)
        numbers[:, 29 + _NONE :: 17] = scores.reshape(-1, players) / 40
        return numbers

    def load(self, games: Array, view: View, dice: Dice) -> None:
        tables = dice_tables()
        self.start(games, dice)
        for seat, stack in enumerate(view.stacks):
            self.seat[games] = seat
            for tile in stack:
                self._put_on_mover_stack(games, np.full(len(games), tile - TILES[0]))
        self.grill[games] = sum(1 << tile - TILES[0] for tile in view.grill)
        self.turn[games] = view.turn
        self._begin_turn(games, view.seat)
        self.hand[games] = tables.number_of[hand(view.kept)]
        self.roll[games] = tables.rolls.index(roll_of(view.roll))
        self._offer(games, self.hand[games], self.roll[games])

    def views(self, games: Array) -> list[View]:
        tables, owner, kept = dice_tables(), self.owner[games], self.hand[games]
        row, tile = np.nonzero(owner >= 0)
        piles = np.zeros((len(games), self.players, _NONE), np.uint8)
        piles[row, owner[row, tile], self.level[games[row], tile]] = tile + TILES[0]
        # Read as text, a pile loses the zeros above its top tile.
        stacks = (map(tuple, of_seat) for of_seat in piles.view(f"S{_NONE}")[..., 0].T.tolist())
        return list(
            map(
                View,
                self.seat[games].tolist(),
                self.turn[games].tolist(),
                map(_tiles_in, self.grill[games].tolist()),
                zip(*stacks),
                [tables.hands[number].faces for number in kept.tolist()],
                [tables.rolls[number].faces for number in self.roll[games].tolist()],
                tables.total[kept].tolist(),
                map(_moves_in, self.legal[games].tolist()),
            )
        )

    def state(self, game: int) -> HeckmeckState:
        tables, owner, level = dice_tables(), self.owner[game].tolist(), self.level[game].tolist()
        bottom_first = sorted(range(_NONE), key=level.__getitem__)
        stacks = (
            tuple(TILES[t] for t in bottom_first if owner[t] == s) for s in range(self.players)
        )
        grill = _tiles_in(int(self.grill[game]))
        state = HeckmeckState(self.rules, tuple(stacks), grill, int(self.turn[game]))
        if state.seat != OVER:
            state.show(tables.hands[self.hand[game]], tables.rolls[self.roll[game]].faces)
        return state
