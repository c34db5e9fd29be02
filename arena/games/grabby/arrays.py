"""This module plays Grabby on arrays. What belongs to a seat is indexed by seat, then by game."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, get_args

import numpy as np

from arena.games.arrays import Array, Dice, GameArrays, ranks_by
from arena.games.grabby.encoding import encode
from arena.games.grabby.moves import MEANING, OFFERS
from arena.games.grabby.rules import Bets, GrabbyState, Phase, Round, Rules, View
from arena.games.grabby.views import state_at
from arena.games.state import OVER

_PHASES = get_args(Phase)
_DIAL, _FIRST, _SECOND, _REMOVE = range(4)
_NOWHERE = -64
"""This number stands for no bet or no dial. It is further from every sum than any hole."""
_NOBODY = -1
_DIALS = np.array([0, 1, 2, 3, None])


@cache
def _next_in_order(players: int) -> Array:
    """Return a table that gives, by token and set of seats, the first of them in round order."""
    table = np.full((players, 1 << players), _NOBODY)
    for token in range(players):
        for seat in reversed([*range(token, players), *range(token)]):
            table[token, np.arange(1 << players) >> seat & 1 == 1] = seat
    return table


@cache
def _bets_by_holes(holes: int) -> Array:
    """Return a table of a seat's bets, by its first and second hole. The index -1 is no bet."""
    table = np.empty((holes + 1, holes + 1), object)
    for first, second in np.ndindex(table.shape):
        table[first, second] = tuple(hole for hole in (first, second) if hole < holes)
    return table


def _by_game(by_seat: Array) -> Iterator[tuple[Any, ...]]:
    return zip(*by_seat.tolist())


class GrabbyArrays(GameArrays):
    follows_deals = True

    def __init__(self, count: int, players: int, rules: Rules) -> None:
        super().__init__(count, players, encode(players, rules).actions)
        self.rules = rules
        self._holes = 3 * players + 1
        """The number of holes is also the action `dial 0`. Removals and `pass` follow the dials."""
        self._pass = len(self.actions) - 1
        holes, others = np.arange(self._holes), self.players + 1
        self._numbers = np.array([*holes, 0, 1, 2, 3, *[_NOWHERE] * others], np.int8)
        self._hole_bits = np.array([*1 << holes, *[0] * (4 + others)], np.int32)
        """Each action has the number that it dials or bets, and the bit of the hole it takes."""
        self.phase, self.token, self.round = np.zeros((3, count), np.intp)
        self.free = np.zeros(count, np.int32)
        self.waiting, self.alive, self.rich = np.zeros((3, count), np.intp)
        """`free` has a bit for each free hole. These three have a bit for each seat that has yet to
        move in this phase, that is still in, and that has two buttons or more.
        """
        self.buttons, self.out_in = np.zeros((2, players, count), np.int32)
        self.placed, self.last = np.zeros((2, 4, players, count), np.int8)
        """These hold the dials and bets by phase and seat, of this round and of the last shown."""

    def start(self, games: Array, dice: Dice) -> None:
        self.token[games] = self.round[games] = 0
        self.buttons[:, games], self.out_in[:, games] = self.rules.buttons, -1
        self.alive[games] = (1 << self.players) - 1
        self.rich[games] = self.alive[games] * (self.rules.buttons > 1)
        self.last[:, :, games] = _NOWHERE
        self._begin_round(games)

    def step(self, games: Array, actions: Array, dice: Dice) -> None:
        at = self._at(games)
        phase, seat = self.phase[at], self.seat[at]
        cells = (phase * self.players + seat) * len(self.all) + games
        self.placed.reshape(-1)[cells] = self._numbers.take(actions)
        taken = self._hole_bits.take(actions)
        self.free[at] ^= taken
        self.legal[at] ^= taken

        waiting = self.waiting[at] = self.waiting[at] ^ 1 << seat
        self.seat[at] = self._first_of(at, waiting)
        ended = np.flatnonzero(waiting == 0)
        games, phase, actions = games.take(ended), phase.take(ended), actions.take(ended)
        has_bets_left = (phase == _DIAL) | (phase == _FIRST) & (self.rich[games] != 0)
        self._open_bets(games.compress(has_bets_left), phase.compress(has_bets_left) + 1)
        has_hit = phase == _REMOVE
        missed = self._show_dials(games.compress(~has_bets_left & ~has_hit))
        removes = has_hit & (actions != self._pass)
        self._lose_button(games.compress(removes), actions.compress(removes) - self._holes - 4)
        self._end_round(np.concatenate([missed, games.compress(has_hit)]))

    def deal_dice(self, deals: Sequence[bytes]) -> Dice:
        """Return dice that are never rolled, since Grabby has no chance steps."""
        return np.zeros_like

    def _first_of(self, games: Array | slice, seats: Array) -> Array:
        first: Array = _next_in_order(self.players).take(self.token[games] << self.players | seats)
        return first

    def _open(self, games: Array, phase: Array | int, seats: Array, legal: Array | int) -> None:
        self.phase[games], self.waiting[games], self.legal[games] = phase, seats, legal
        self.seat[games] = self._first_of(games, seats)

    def _open_bets(self, games: Array, phase: Array) -> None:
        """Open a phase of bets. All place a first button, and those with more may add a second."""
        is_second = phase == _SECOND
        seats = np.where(is_second, self.rich[games], self.alive[games])
        self._open(games, phase, seats, self.free[games] | is_second << self._pass)

    def _show_dials(self, games: Array) -> Array:
        """Give the token to the nearest bet. Return the games in which nobody has hit."""
        dials, first, second, _ = self.last[:, :, games] = self.placed.take(games, axis=2)
        total = np.maximum(dials, 0).sum(axis=0, dtype=np.int8)
        distances = np.minimum(np.abs(first - total), np.abs(second - total))
        nearest = distances.min(axis=0)
        as_near = ((distances == nearest) << np.arange(self.players)[:, None]).sum(axis=0)
        self.token[games] = self._first_of(games, as_near)
        is_hit = nearest == 0
        self._hit(games.compress(is_hit), as_near.compress(is_hit))
        if self.players > 2 or self.rules.miss == "nearest":
            self._miss(games, distances, ~is_hit & (dials >= 0), second >= 0)
        return games.compress(~is_hit)

    def _hit(self, games: Array, hitter: Array) -> None:
        """Let the player who hit the sum remove one opponent's button."""
        opponents = self.alive[games] ^ hitter
        self._open(games, _REMOVE, hitter, opponents << self._holes + 4 | 1 << self._pass)

    def _miss(self, games: Array, distances: Array, at_risk: Array, placed_two: Array) -> None:
        """Take a button from each player whose bets were too far from the sum."""
        nearest, second = distances[0], np.full_like(distances[0], 127)
        for distance in distances[1:]:
            nearest, second = np.minimum(nearest, distance), np.clip(distance, nearest, second)
        safe = second if self.rules.miss == "two_nearest" else nearest
        loses = at_risk & (distances > safe) & (placed_two | (self.rules.lone_button == "lost"))
        for seat, is_loser in enumerate(loses):
            self._lose_button(games.compress(is_loser), seat)

    def _lose_button(self, games: Array, seat: Array | int) -> None:
        cells = seat * len(self.all) + games
        left = self.buttons.ravel()[cells] = self.buttons.take(cells) - 1
        self.out_in.ravel()[cells] = (self.round[games] + 1) * (left == 0) - 1
        self.alive[games] ^= (left == 0).astype(np.intp) << seat
        self.rich[games] ^= (left == 1).astype(np.intp) << seat

    def _end_round(self, games: Array) -> None:
        self.round[games] += 1
        self._begin_round(games)

    def _begin_round(self, games: Array) -> None:
        alive = self.alive[games]
        still_in = np.bitwise_count(alive).astype(np.intp)
        self.placed[:, :, games] = _NOWHERE
        self.free[games] = (2 << 3 * still_in) - 1
        self._open(games, _DIAL, alive, 0b1111 << self._holes)
        over = games[(still_in == 1) | (self.round[games] >= self.rules.max_rounds)]
        self.seat[over], self.legal[over] = OVER, 0

    def scores(self, games: Array) -> Array:
        scores: Array = self.buttons.take(games, axis=1).T
        return scores

    def ranks(self, games: Array) -> Array:
        """Rank the seats by their buttons. Of those who are out, whoever lasted longer is ahead."""
        return ranks_by((self.scores(games).astype(np.intp) << 32) + self.out_in[:, games].T)

    def stopped_at_cap(self, games: Array) -> Array:
        capped: Array = (self.seat[games] == OVER) & (np.bitwise_count(self.alive[games]) > 1)
        return capped

    def observe(self, games: Array, full: bool = False) -> Array:
        players, holes, seat = self.players, self._holes, self.seat[games]
        width, size = 7 + holes, 8 + players * (7 + holes)
        size_in_all = size + full * players * holes
        # The spare last cell takes the marks for dials and bets that were not made.
        cells = np.zeros(len(games) * size_in_all + 1, np.float32)
        numbers = cells[:-1].reshape(len(games), size_in_all)
        rows = np.arange(len(games)) * size_in_all

        def mark(start: Array | int, places: Array, value: float = 1) -> None:
            cells[np.where(places >= 0, rows + start + places, -1)] = value

        placed, last = self.placed[:_REMOVE], self.last[: _REMOVE if full else _FIRST]
        placed, last = placed.take(games, axis=2), last.take(games, axis=2)
        blocks = 8 + width * np.arange(players)[:, None]
        cells[rows + self.phase.take(games)] = 1
        mark(4, self.placed.take(seat * len(self.all) + games))  # The dials come first.
        cells[rows + 8 + seat * width] = cells[rows + 9 + self.token.take(games) * width] = 1
        numbers[:, 10:size:width] = self.scores(games) / self.rules.buttons
        mark(blocks + 3, last[_DIAL])
        for phase in (_FIRST, _SECOND):
            mark(blocks + 7, placed[phase], 1 / phase)
            if full:
                mark(size + holes * np.arange(players)[:, None], last[phase], 1 / phase)
        return numbers

    def load(self, games: Array, view: View, dice: Dice) -> None:
        state = state_at(view, self.rules, random.Random(0))

        def as_set(seats: list[int]) -> int:
            return sum(1 << seat for seat in seats)

        def as_placed(dials: Sequence[int | None], bets: Bets) -> Array:
            rows = [
                (_NOWHERE if dial is None else dial, *holes, *[_NOWHERE] * 3)[:4]
                for dial, holes in zip(dials, bets)
            ]
            return np.array(rows).T[:, :, None]

        self.token[games], self.round[games] = state.token, state.round
        self.free[games] = state.free
        self.buttons[:, games], self.out_in[:, games] = np.array(state.buttons)[:, None], -1
        self.alive[games] = as_set(state.order)
        self.rich[games] = as_set([seat for seat in state.order if state.buttons[seat] > 1])
        self.placed[:, :, games] = as_placed(state.dials, state.bets)
        self.last[:, :, games] = (
            as_placed(view.last.dials, view.last.bets) if view.last else _NOWHERE
        )
        legal = as_set([self.actions.index(move) for move in view.moves])
        seats = np.full(len(games), as_set([view.seat, *state.waiting]))
        self._open(games, _PHASES.index(view.phase), seats, legal)
        for seat, dial in enumerate(state.dials):
            if dial is not None and seat != view.seat and view.phase != "remove":
                self.placed[_DIAL, seat, games] = 4 * dice(games)

    def views(self, games: Array) -> list[View]:
        bets, seat = _bets_by_holes(self._holes), self.seat[games]
        placed, last = (np.maximum(of.take(games, axis=2), -1) for of in (self.placed, self.last))
        dials, last_bets = _DIALS[last[_DIAL]], bets[last[_FIRST], last[_SECOND]]
        rounds = map(Round, _by_game(dials), _by_game(last_bets))
        are_shown = (last[_DIAL].max(axis=0) >= 0).tolist()
        offers = self.masks(games) @ np.array([MEANING[move][1] for move in self.actions])
        return list(
            map(
                View,
                seat.tolist(),
                self.round[games].tolist(),
                map(_PHASES.__getitem__, self.phase[games].tolist()),
                _by_game(self.buttons[:, games]),
                self.token[games].tolist(),
                _DIALS[placed[_DIAL, seat, np.arange(len(games))]].tolist(),
                _by_game(bets[placed[_FIRST], placed[_SECOND]]),
                [shown if is_shown else None for shown, is_shown in zip(rounds, are_shown)],
                map(OFFERS.__getitem__, offers.tolist()),
            )
        )

    def state(self, game: int) -> GrabbyState:
        def as_round(placed: Array) -> Round:
            dials, first, second, _ = placed[:, :, game].tolist()
            bets = (tuple(hole for hole in holes if hole >= 0) for holes in zip(first, second))
            return Round(tuple(dial if dial >= 0 else None for dial in dials), tuple(bets))

        buttons = tuple(self.buttons[:, game].tolist())
        state = GrabbyState(self.rules, buttons, int(self.token[game]), int(self.round[game]))
        state.out_in, state.last = self.out_in[:, game].tolist(), None
        if self.last[_DIAL, :, game].max() >= 0:
            state.last = as_round(self.last)
        if state.seat != OVER:
            state.go_to(int(self.seat[game]), _PHASES[self.phase[game]], as_round(self.placed))
        return state
