from itertools import combinations

import numpy as np
import pytest

from arena.rating.deals import Deals, chance_of
from arena.rating.elo import Fit
from arena.rating.model import ELO
from arena.rating.places import place_ranges
from arena.rating.scale import Scale


def ranges_of(elos, deals, random, pairs=None, anchors=None):
    """Play `deals` deals of two games at each table, between bots of these true ratings."""
    tables = np.array(list(pairs or combinations(range(len(elos)), 2))).repeat(deals, axis=0)
    strength = np.array(elos) / ELO
    wins = random.binomial(2, chance_of(strength[tables[:, 0]] - strength[tables[:, 1]]))
    fit = Fit([Deals(tables, 2 * wins[:, None], 2)], len(elos), anchors)
    return place_ranges(Scale(fit, 2 * np.bincount(tables.ravel(), minlength=len(elos))))


@pytest.mark.parametrize(("bots", "spread"), [(2, 5), (6, 1), (6, 300), (40, 1), (40, 100)])
def test_the_range_holds_the_true_place_about_19_times_in_20(bots, spread):
    random, hits = np.random.default_rng(1), []
    for _ in range(max(10, 300 // bots)):
        elos = np.sort(random.normal(0, spread, bots))[::-1]
        hits += [r.low <= bot + 1 <= r.high for bot, r in ranges_of(elos, 10, random).items()]
    assert np.mean(hits) > 0.935


def test_clear_results_leave_one_place_and_close_ones_leave_several():
    ranges = ranges_of([400, 400, 0, -3000], 200, np.random.default_rng(2))
    assert [found[:2] for found in ranges.values()] == [(1, 2), (1, 2), (3, 3), (4, 4)]
    assert ranges[0].best_chance + ranges[1].best_chance == pytest.approx(1)
    assert ranges == ranges_of([400, 400, 0, -3000], 200, np.random.default_rng(2))


def test_the_chance_of_being_best_comes_true_that_often():
    random, promised, kept = np.random.default_rng(3), [], []
    for _ in range(150):
        elos = random.normal(0, 150, 4)
        chances = [found.best_chance for found in ranges_of(elos, 10, random).values()]
        promised.append(max(chances))
        kept.append(np.argmax(chances) == np.argmax(elos))
    assert np.mean(kept) == pytest.approx(np.mean(promised), abs=0.07)


def test_groups_that_never_met_are_placed_apart_and_a_bot_without_games_is_not_placed():
    ranges = ranges_of([500, 0, 500, 0, 0], 50, np.random.default_rng(4), [(0, 1), (2, 3)])
    assert ranges == {0: (1, 1, 1), 1: (2, 2, 0), 2: (1, 1, 1), 3: (2, 2, 0)}


def test_level_anchors_share_their_places():
    ranges = ranges_of([0, 0, -600], 50, np.random.default_rng(5), anchors={0: 1500, 1: 1500})
    assert ranges == {0: (1, 2, 0.5), 1: (1, 2, 0.5), 2: (3, 3, 0)}
