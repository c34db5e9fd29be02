"""Growing rounds, until the ratings are as precise as a tournament asks.

Each round's size follows from the games of those before it. So a seed stops at the same point,
with any workers and whatever else is stored.
"""

from math import ceil

import numpy as np

from arena.rating.deals import Deals
from arena.rating.elo import Fit
from arena.rating.scale import Scale
from arena.store.records import Tournament
from arena.store.tournaments import StoredTournament

FIRST_DEALS = 32
"""For each bot."""
LEAST_GROWTH, MOST_GROWTH = 1.05, 4


def first_round(tournament: Tournament) -> int:
    """Games for each table."""
    if not (tournament.precision and tournament.tables):
        return tournament.games
    bots = sum(1 for entry in tournament.entries if entry.kind)
    deals = ceil(FIRST_DEALS * bots / tournament.players / tournament.tables)
    return min(tournament.games, deals * tournament.players)


def _widest_reach(stored: StoredTournament) -> float:
    own, deals = stored.tournament, []
    games = np.zeros(len(own.entries))
    for results in stored.results():
        deals.append(Deals.from_ranks(results.bots, results.ranks_by_member))
        games += own.players * np.bincount(results.bots.ravel(), minlength=len(games))
    if not games.any():
        return 0
    scale = Scale(Fit(deals, len(games), own.anchored_entries), games)
    return float("inf") if scale.provisional.any() else scale.widest_reach()


def next_round(stored: StoredTournament, most_games: int) -> int | None:
    """Its games for each table, which may be as many as now. None if they are precise enough."""
    own = stored.tournament
    shortfall = _widest_reach(stored) / (own.precision or 1)
    if shortfall <= 1:
        return None
    growth = min(MOST_GROWTH, max(LEAST_GROWTH, shortfall * shortfall))
    return min(most_games, ceil(own.games * growth / own.players) * own.players)
