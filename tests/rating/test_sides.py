"""The fit for sides finds the maximum of its likelihood, and its intervals hold the truth."""

import numpy as np
import pytest
from scipy.optimize import minimize

from arena.rating.deals import Deals
from arena.rating.elo import Fit
from arena.rating.model import ELO, PRIOR_PRECISION
from arena.rating.sides import SideFit, SidePairs


def played(rng, strength, sizes, number):
    games = []
    for _ in range(number):
        sides = np.split(rng.permutation(len(strength)), np.cumsum(sizes))[:-1]
        games.append([(s.tolist(), -strength[s].mean() - rng.gumbel()) for s in sides])
    return games


def test_the_strengths_are_the_most_likely():
    rng = np.random.default_rng(1)
    games = played(rng, rng.normal(size=6), (2, 3), 40)

    def misfit(x):
        leads = [(x[a].mean() - x[b].mean()) * np.sign(s - r) for (a, r), (b, s) in games]
        return np.logaddexp(0, -np.array(leads)).sum() + PRIOR_PRECISION * x @ x / 2

    best = minimize(misfit, np.zeros(6)).x
    assert SideFit(SidePairs(games), 6, {}).strength == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize("anchors", [{}, {0: 1500, 3: 1700}])
def test_sides_of_one_are_rated_as_single_players(anchors):
    rng = np.random.default_rng(2)
    games = played(rng, rng.normal(size=5), (1, 1), 30)
    bots = np.array([[side[0] for side, _ in game] for game in games])
    ranks = np.array([[[rank for _, rank in game]] for game in games])
    single, sided = (
        np.array([*fit.leads_in_groups([range(5)], [[0]]).values()])
        for fit in (
            Fit([Deals.from_ranks(bots, ranks)], 5, anchors),
            SideFit(SidePairs(games), 5, anchors),
        )
    )
    assert sided == pytest.approx(single, abs=0.01)


@pytest.mark.long
@pytest.mark.parametrize(
    ("sizes", "number"), [((2, 2), 15), ((2, 2), 100), ((2, 1), 60), ((2, 2, 2), 40)]
)
def test_the_intervals_hold_the_true_rating(sizes, number):
    rng, held, everybody = np.random.default_rng(3), [], list(range(8))
    for _ in range(80):
        strength = rng.normal(0, 200 / ELO, 8)
        fit = SideFit(SidePairs(played(rng, strength, sizes, number)), 8, {})
        truth = ELO * (strength - strength.mean())
        leads = fit.leads_in_groups([everybody], [everybody])
        held += [lead.low <= truth[player] <= lead.high for player, lead in leads.items()]
    assert 0.93 <= np.mean(held) <= 0.985
