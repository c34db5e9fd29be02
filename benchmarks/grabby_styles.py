"""This module plays Grabby on the array engine, among bots whose styles are drawn at random."""

from typing import NamedTuple
from zlib import crc32

import numpy as np

from arena.games.arrays import Array, dice_from
from arena.games.grabby.arrays import GrabbyArrays
from arena.games.grabby.rules import Rules

_ROUNDS = Rules().max_rounds
_DIAL, _FIRST, _SECOND, _REMOVE = range(4)


class Styles(NamedTuple):
    """Styles holds a row for each bot."""

    dials: Array
    """This holds the bot's dial for each round, or -1 for a random one."""
    likes_ends: Array
    """If this is true, a random dial is 0 or 3."""
    memory: Array
    """The bot expects an opponent to repeat their last dial with this weight."""
    reading: Array
    """The bot takes an opponent's first bet for a sign of their dial with this weight."""
    noise: Array
    """The bot misjudges a hole by up to this distance."""
    target: Array
    """After a hit, the bot picks the leader for 1, the weakest for -1, and anybody for 0."""
    trusts: Array
    """If this is true, the bot relies on and spares those who have always dialled as it has."""


def honest(rng: np.random.Generator, bots: int) -> Styles:
    """Return independent styles. One bot in five has a fixed dial or counts through the dials."""
    kind = rng.choice(3, (bots, 1), p=[0.8, 0.15, 0.05])
    fixed = rng.integers(4, size=(bots, 1))
    return Styles(
        np.select([kind == 1, kind == 2], [fixed, (fixed + np.arange(_ROUNDS)) % 4], -1),
        rng.random(bots) < 0.3,
        rng.random(bots) * (rng.random(bots) < 0.3),
        rng.random(bots) * (rng.random(bots) < 0.4),
        rng.choice([0.01, 1, 3, 30], bots, p=[0.5, 0.25, 0.15, 0.1]),
        rng.integers(-1, 2, bots),
        np.zeros(bots, bool),
    )


def give_key(styles: Styles, bot: int, key: str) -> None:
    """Make a bot dial by the sequence of this key, and trust whoever does the same."""
    styles.dials[bot] = [crc32(f"{key}{n**3}".encode()) >> 8 & 3 for n in range(_ROUNDS)]
    styles.memory[bot] = styles.reading[bot] = styles.target[bot] = 0
    styles.noise[bot], styles.trusts[bot] = 0.01, True


class _Games:
    def __init__(self, styles: Styles, seated: Array, rng: np.random.Generator) -> None:
        self._styles, self._seated, self._rng = styles, seated, rng
        count, self._players = seated.shape
        self._holes = 3 * self._players + 1
        self._engine = GrabbyArrays(count, self._players, Rules())
        self._differed = np.zeros((count, self._players, self._players), bool)

    def _dial(self, games: Array, seat: Array, bot: Array) -> Array:
        last = self._engine.last[_DIAL][:, games].T
        self._differed[games, seat] |= (last >= 0) & (
            last != last[np.arange(len(seat)), seat, None]
        )
        drawn = self._rng.integers(4, size=len(games))
        drawn = np.where(self._styles.likes_ends[bot], drawn // 2 * 3, drawn)
        planned = self._styles.dials[bot, self._engine.round[games]]
        actions: Array = self._holes + np.where(planned < 0, drawn, planned)
        return actions

    def _friends(self, games: Array, seat: Array, bot: Array) -> Array:
        trusts = self._styles.trusts[bot]
        friends: Array = trusts[:, None] & ~self._differed[games, seat]
        return friends

    def _bet(self, games: Array, seat: Array, bot: Array) -> Array:
        engine, styles = self._engine, self._styles
        is_in = engine.buttons[:, games].T > 0
        last, bets = engine.last[_DIAL][:, games].T, engine.placed[_FIRST][:, games].T
        is_known = self._friends(games, seat, bot) & (last >= 0)
        is_known[np.arange(len(seat)), seat] = True
        read = (bets - 1.5 * is_in.sum(axis=1, keepdims=True)).clip(-1.5, 1.5)
        guesses = 1.5 + (last >= 0) * (last - 1.5) * styles.memory[bot, None]
        guesses += (bets >= 0) * read * styles.reading[bot, None]
        dial = engine.placed[_DIAL, seat, games, None]
        aim = (np.where(is_known, dial, guesses.clip(0, 3)) * is_in).sum(axis=1, keepdims=True)
        # With one dial unknown, four sums are equally likely.
        is_flat = styles.trusts[bot] & ((is_in & ~is_known).sum(axis=1) == 1)
        costs = np.maximum(np.abs(np.arange(self._holes) - aim), 1.5 * is_flat[:, None])
        costs += self._rng.random(costs.shape) * styles.noise[bot, None]
        holes: Array = np.where(engine.masks(games)[:, : self._holes], costs, np.inf).argmin(axis=1)
        return holes

    def _remove(self, games: Array, seat: Array, bot: Array) -> Array:
        dials, first = self._engine.last[_DIAL][:, games].T, self._holes + 4
        is_friend = self._friends(games, seat, bot) & (
            dials == dials[np.arange(len(seat)), seat, None]
        )
        worth = self._engine.buttons[:, games].T * self._styles.target[bot, None] - 100 * is_friend
        worth = worth + self._rng.random(worth.shape) * ~self._styles.trusts[bot, None]
        actions: Array = first + np.where(
            self._engine.masks(games)[:, first:-1], worth, -np.inf
        ).argmax(axis=1)
        return actions

    def play(self) -> Array:
        engine, dice = self._engine, dice_from(self._rng)
        engine.start(engine.all, dice)
        while len(games := np.flatnonzero(engine.seat >= 0)):
            actions, phases = np.zeros(len(games), np.intp), engine.phase[games]
            for is_due, choose in (
                (phases == _DIAL, self._dial),
                ((phases == _FIRST) | (phases == _SECOND), self._bet),
                (phases == _REMOVE, self._remove),
            ):
                due = games[is_due]
                seat = engine.seat[due]
                actions[is_due] = choose(due, seat, self._seated[due, seat])
            engine.step(games, actions, dice)
        return engine.ranks(engine.all)


def ranks_of(styles: Styles, tables: Array, rng: np.random.Generator) -> Array:
    """Play a deal at each table, and return the ranks by deal, game and member."""
    deals, players = tables.shape
    order = rng.permuted(np.tile(np.arange(players), (deals, 1)), axis=1)
    seating = np.stack([np.roll(order, turn, axis=1) for turn in range(players)], axis=1)
    seated = np.take_along_axis(tables[:, None, :], seating, axis=2).reshape(-1, players)
    ranks = _Games(styles, seated, rng).play().reshape(seating.shape)
    return np.take_along_axis(ranks, seating.argsort(axis=2), axis=2)
