"""A tournament plays growing rounds, until its ratings are as precise as it asks.

Each round's size follows from the games of those before it. So a seed stops at the same point, with
any workers and whatever else is stored.
"""

from math import ceil

from arena.rating.deals import Array
from arena.rating.scale import Scale
from arena.store.evidence import Evidence
from arena.store.records import Tournament
from arena.store.repeats import FEWEST_DEALS
from arena.store.tournaments import StoredTournament
from arena.tournament.strengths import scale_of

FIRST_DEALS = 32
"""Each bot plays about this many deals in the first round."""
LEAST_GROWTH, MOST_GROWTH = 1.05, 4


def first_round(tournament: Tournament) -> int:
    """Return how many games each table plays in the first round."""
    if not (tournament.precision and tournament.tables):
        return tournament.games
    bots = sum(1 for entry in tournament.entries if entry.kind)
    deals = ceil(FIRST_DEALS * bots / tournament.players / tournament.tables)
    return min(tournament.games, deals * tournament.players)


def shortfall(scale: Scale, among: Array, precision: float) -> float:
    """Return how many times too wide the intervals of some bots are. At most 1 is enough."""
    if scale.provisional[among].any():
        return float("inf")
    return scale.widest_reach(among) / precision if among.any() else 0


def _may_rest_on_repeats(stored: StoredTournament, precision: float) -> bool:
    """Return whether the precision is owed to tables that have too few deals to call repeating."""
    evidence = Evidence(stored, fewest_deals=2)
    scale = scale_of(stored, evidence)
    return bool(evidence.repeats.any()) and shortfall(scale, scale.games > 0, precision) > 1


def next_round(stored: StoredTournament, most_games: int) -> int | None:
    """Return how many games each table should have after the next round, at most `most_games`.

    Return None if the ratings are precise enough, apart from those of bots that only repeat.
    """
    tournament, evidence = stored.tournament, Evidence(stored)
    players, precision = tournament.players, tournament.precision or 1
    scale = scale_of(stored, evidence)
    too_wide = shortfall(scale, evidence.can_grow(), precision)
    if too_wide > 1:
        growth = min(MOST_GROWTH, max(LEAST_GROWTH, too_wide * too_wide))
        return min(most_games, ceil(tournament.games * growth / players) * players)
    if tournament.games < FEWEST_DEALS * players and _may_rest_on_repeats(stored, precision):
        return min(most_games, FEWEST_DEALS * players)
    return None
