"""Bots that fault in most of their games leave the others' ratings alone."""

from itertools import combinations

import numpy as np
import pytest

from arena.rating.deals import Deals
from arena.rating.elo import Fit
from tests.rating.test_elo import scale_of, simulate

DEALS = 100


def lost_by_faults(bot, at_fault):
    """Return a table at which `at_fault` faults in every game, before `bot` can."""
    ranks, faults = np.tile([1, 2], (DEALS, 2, 1)), np.tile([0, 2], (DEALS, 1))
    return Deals.from_ranks(np.tile([bot, at_fault], (DEALS, 1)), ranks, faults=faults)


def first_to_move_faults(one, other):
    ranks, faults = np.tile([[1, 2], [2, 1]], (DEALS, 1, 1)), np.ones((DEALS, 2))
    return Deals.from_ranks(np.tile([one, other], (DEALS, 1)), ranks, faults=faults)


def with_three_faulty_bots(deals, bots):
    added = range(bots, bots + 3)
    more = [lost_by_faults(bot, faulty) for bot in range(bots) for faulty in added]
    more += [first_to_move_faults(*pair) for pair in combinations(added, 2)]
    return scale_of(Fit([*deals, *more], bots + 3))


def figures(scale, bots):
    ratings = scale.ratings()
    return np.array([ratings[bot] for bot in range(bots)])


@pytest.mark.parametrize("elo", [[-50, 50], [-200, 0, 50, 150]])
def test_three_faulty_bots_move_no_rating_and_no_interval(elo):
    deals, bots = [simulate(np.random.default_rng(1), np.array(elo), 2, 400)], len(elo)
    before, after = scale_of(Fit(deals, bots)), with_three_faulty_bots(deals, bots)
    assert after.faulty.tolist() == [False] * bots + [True] * 3
    assert figures(after, bots) == pytest.approx(figures(before, bots), abs=1)


def test_wins_against_faulty_bots_do_not_bring_a_hopeless_bot_into_the_mean():
    deals = [simulate(np.random.default_rng(1), np.array([-100, 0, 100, -9000]), 2, 400)]
    before, after = scale_of(Fit(deals, 4)), with_three_faulty_bots(deals, 4)
    assert figures(after, 3) == pytest.approx(figures(before, 3), abs=1)


def test_a_bot_that_faults_late_is_found_beside_those_that_fault_sooner():
    sound = simulate(np.random.default_rng(1), np.zeros(2), 2, DEALS)
    scale = with_three_faulty_bots([sound, lost_by_faults(0, 2), lost_by_faults(1, 2)], 3)
    assert scale.counted(range(6)) == [0, 1]


@pytest.mark.parametrize(("faulty_deals", "counted"), [(50, [0, 1]), (51, [0])])
def test_most_games_means_more_than_half(faulty_deals, counted):
    deals = simulate(np.random.default_rng(1), np.zeros(2), 2, 100)
    faults = np.outer(np.arange(100) < faulty_deals, [0, 2])
    assert list(scale_of(Fit([deals._replace(faults=faults)], 2)).counted([0, 1])) == counted


def test_where_all_fault_all_count():
    deals = simulate(np.random.default_rng(1), np.zeros(3), 3, 20)
    scale = scale_of(Fit([deals._replace(faults=np.full((20, 3), 2))], 3))
    assert figures(scale, 3)[:, 0].mean() == pytest.approx(1500)
