import numpy as np
import pytest

from arena.rating.deals import Deals
from arena.rating.pacts import find_pacts
from benchmarks.classes import all_tables, modelled, pact_of, sampled_tables


def results(tables, deals, gifts=None, seed=1, **model):
    return modelled(np.random.default_rng(seed), tables, deals, gifts, **model)


def noted(deals, **options):
    return sorted(pact.bots for pact in find_pacts([deals], **options))


def test_fewer_than_one_honest_class_of_40_in_40_gets_a_note():
    rng = np.random.default_rng(1)
    classes = (modelled(rng, sampled_tables(rng, 40, 3, 1500), 3, styles=40) for _ in range(41))
    assert sum(bool(noted(deals)) for deals in classes) <= 1


@pytest.mark.parametrize(("bots", "players", "deals"), [(5, 3, 34), (14, 3, 10), (10, 4, 10)])
def test_a_pact_is_noted_and_the_pairs_that_it_distorts_are_not(bots, players, deals):
    for seed in range(3):
        played = results(all_tables(bots, players), deals, pact_of(450, 1, 3), seed, spread=50)
        assert noted(played) == [(1, 3)]


def test_the_figures_are_those_of_the_games():
    played = results(all_tables(5), 300, pact_of(400, 0, 1), spread=0, styles=0)
    (pact,) = find_pacts([played])
    assert (pact.games, pact.games_apart) == (2700, (2700, 2700))
    assert pact.shares == pytest.approx((10 / 11, 10 / 11), abs=0.02)
    assert pact.shares_apart == pytest.approx((0.5, 0.5), abs=0.03)


@pytest.mark.parametrize(
    ("gifts", "pairs"),
    [
        (pact_of(400, 0, 1) | pact_of(400, 4, 7), [(0, 1), (4, 7)]),
        (pact_of(400, 2, 3, 5), [(2, 3), (2, 5), (3, 5)]),
        ({(6, 2): 500, (2, 6): -500}, [(2, 6)]),
    ],
)
def test_two_pacts_a_pact_of_three_and_a_sacrifice_are_noted(gifts, pairs):
    assert noted(results(all_tables(14), 20, gifts, spread=50)) == pairs


def test_strength_and_small_gains_give_no_note_in_any_number_of_games():
    strengths = {(0, 0): 600, (1, 1): 600, (2, 2): -600, (3, 3): -600}
    assert not noted(results(all_tables(10), 300, strengths | pact_of(60, 4, 5)))


def test_a_gauntlet_that_two_bots_are_good_against_gives_no_note():
    tables = all_tables(20)
    played = results(tables[tables[:, 0] < 2], 30)
    beats_the_gauntlet = np.isin(played.pairs()[1], [5, 6]) & (played.pairs()[0] < 2)
    assert not noted(played._replace(halves=np.where(beats_the_gauntlet, 0, played.halves)))


def test_exempt_bots_and_deals_with_faults_give_no_note():
    played = results(all_tables(5) * 2, 34, pact_of(500, 2, 4), spread=0)
    assert noted(played, exempt=[0]) == [(2, 4)]
    assert not noted(played, exempt=[4])
    has_both = np.isin(played.bots, [2, 4]).sum(axis=1, keepdims=True) == 2
    assert not noted(played._replace(faults=has_both & ~np.isin(played.bots, [2, 4])))
    assert not noted(played._replace(faults=np.ones_like(played.bots)))


def test_the_order_of_a_tables_members_does_not_matter():
    played = results(all_tables(10), 20, {(6, 2): 500, (2, 6): -500}, spread=0)
    mirrored = Deals(played.bots[:, ::-1], 6 - played.halves[:, ::-1], 3)
    (pact,), (same,) = find_pacts([played]), find_pacts([mirrored])
    assert (same.bots, same.shares) == (pact.bots, pytest.approx(pact.shares))


@pytest.mark.parametrize(("bots", "players", "deals"), [(3, 3, 99), (5, 2, 99), (5, 3, 2)])
def test_there_is_no_note_without_enough_games_together_and_apart(bots, players, deals):
    assert not noted(results(all_tables(bots, players), deals, pact_of(900, 0, 1)))
    assert not find_pacts([])
