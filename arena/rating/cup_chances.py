"""This module says how likely a bot is to win a knockout, given everybody's strength."""

from collections.abc import Sequence

import numpy as np

from arena.rating.deals import Array

_MOST_GAMES = 2000
"""A longer match is treated as one of this length between bots that are further apart."""
_GRID = np.linspace(0.0005, 0.9995, 1999)


def match_chances(ahead: Array, games: int) -> Array:
    """Return the better seed's chance to go through, given its chance to win each game.

    The games count as independent. A level match goes on in deals, for at most as many again.
    """
    ahead = 0.5 + (ahead - 0.5) * np.sqrt(max(1, games / _MOST_GAMES))
    games = min(games, _MOST_GAMES)
    wins, win, loss = np.arange(games + 1), _GRID[:, None], 1 - _GRID[:, None]
    ways = np.append(0, np.log((games - wins[:-1]) / wins[1:]).cumsum())
    chances = np.exp(ways + wins * np.log(win) + (games - wins) * np.log(loss))
    split = 2 * _GRID * (1 - _GRID)
    stays_level = split ** (games // 2)
    once_level = stays_level + (1 - stays_level) * _GRID**2 / (1 - split)
    through = chances[:, games // 2 + 1 :].sum(axis=1) + chances[:, games // 2] * once_level
    return np.asarray(np.interp(ahead, _GRID, through))


def chances_to_win(ahead: Array, slots: Sequence[int], games: int) -> Array:
    """Return each seed's chance to win the knockout.

    `ahead` has each seed's chance to win a game against each other. `slots` has the seeds down the
    first round, and higher numbers for the empty places.
    """
    as_better_seed = match_chances(ahead, games)
    beats = np.triu(as_better_seed, 1) + np.tril(1 - as_better_seed.T, -1)
    alive, groups = np.ones(len(ahead)), [[seed] if seed < len(ahead) else [] for seed in slots]
    while len(groups) > 1:
        before = alive.copy()
        for one, other in zip(groups[::2], groups[1::2]):
            for side, rivals in ((one, other), (other, one)) if one and other else ():
                alive[side] *= beats[np.ix_(side, rivals)] @ before[rivals]
        groups = [one + other for one, other in zip(groups[::2], groups[1::2])]
    return alive
