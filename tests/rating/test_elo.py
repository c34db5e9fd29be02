import choix
import numpy as np
import pytest

from arena.rating.change import changes
from arena.rating.deals import Deals
from arena.rating.elo import ELO, Fit


def simulate(rng, elo, players, deals, shared=0.0, ties=0.0, keys=None):
    """Rankings whose pairs follow Bradley-Terry exactly, from Gumbel noise.

    With the chance `shared`, a deal's rotations meet the same luck in each seat.
    """
    bots = np.sort(rng.random((deals, len(elo))).argsort(axis=1)[:, :players], axis=1)
    luck = rng.gumbel(size=(deals, players, players))
    by_seat = np.stack([np.roll(luck[:, 0], turn, axis=1) for turn in range(players)], axis=1)
    luck = np.where(rng.random((deals, 1, 1)) < shared, by_seat, luck)
    ranks = (-(elo[bots][:, None, :] / ELO + luck)).argsort(axis=2).argsort(axis=2) + 1
    ranks[rng.random((deals, players)) < ties] = 1
    return Deals.from_ranks(bots, ranks, keys)


def duels(*results, bots=2):
    """Each result is a bot, its opponent, and their ranks in one game."""
    rows = np.array(results)
    return Fit([Deals.from_ranks(rows[:, :2], rows[:, None, 2:])], bots)


def test_the_fit_agrees_with_choix():
    deals = simulate(np.random.default_rng(1), np.linspace(-300, 300, 8), 2, 4000)
    wins = [
        pair
        for (a, b), (halves,) in zip(deals.bots.tolist(), deals.halves.tolist())
        for pair in [(a, b)] * (halves // 2) + [(b, a)] * (2 - halves // 2)
    ]
    theirs = 1500 + ELO * choix.ilsr_pairwise(8, wins)
    assert np.abs(Fit([deals], 8).elo - theirs).max() < 0.2


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize(("shared", "ties"), [(0, 0), (0.7, 0), (0.5, 0.2)])
def test_intervals_cover_the_truth_95_times_in_100(players, shared, ties):
    rng, elo = np.random.default_rng(2), np.linspace(-150, 150, 6)
    # Ties pull every pair toward one half, so the truth is the fit to those exact chances.
    truth = 1500 + elo
    if ties:
        chances = ties / 2 + (1 - ties) / (1 + 10 ** ((elo[None] - elo[:, None]) / 400))
        np.fill_diagonal(chances, 0)
        truth = 1500 + ELO * choix.ilsr_pairwise_dense(chances)
    covered = []
    for _ in range(500):
        fit = Fit([simulate(rng, elo, players, 600 // players, shared, ties)], 6)
        covered += [fit.rating(bot).low <= truth[bot] <= fit.rating(bot).high for bot in range(6)]
    assert 0.93 <= np.mean(covered) <= 0.97


@pytest.mark.parametrize(
    ("results", "least_width"),
    [
        ([(0, 1, 1, 2)], 800),
        ([(0, 1, 1, 1)], 500),
        ([(0, 1, 1, 2)] * 200, 400),
        ([(0, 1, 1, 1)] * 100, 5),
    ],
)
def test_extreme_results_get_finite_ratings_and_honest_intervals(results, least_width):
    rating = duels(*results).rating(0)
    assert np.isfinite(rating).all()
    assert rating.high - rating.low > least_width


def test_400_points_are_odds_of_ten_to_one_around_1500():
    fit = duels(*[(0, 1, 1, 2)] * 10_000, *[(0, 1, 2, 1)] * 1000)
    assert fit.elo == pytest.approx([1700, 1300], abs=0.1)
    assert fit.chance_stronger(0, 1) == pytest.approx(1)


def test_order_and_numbering_change_nothing():
    rng = np.random.default_rng(3)
    deals = simulate(rng, np.linspace(-100, 100, 5), 4, 200, ties=0.1)
    order, number = rng.permutation(200), rng.permutation(5)
    other = Deals(number[deals.bots[order]], deals.halves[order], 4)
    first, second = Fit([deals], 5), Fit([other], 5)
    for bot in range(5):
        assert second.rating(number[bot]) == pytest.approx(first.rating(bot))


def test_groups_that_never_met_are_rated_apart():
    fit = duels((0, 1, 1, 2), (2, 3, 1, 2), (2, 3, 1, 1), bots=5)
    assert fit.group.tolist() == [0, 0, 2, 2, 4]
    assert fit.elo[:2].mean() == fit.elo[2:4].mean() == pytest.approx(1500)


def test_rock_paper_scissors_is_pointed_out_and_a_ladder_is_not():
    cycle = [(a, (a + 1) % 3, *ranks) for a in range(3) for ranks in [(1, 2)] * 140 + [(2, 1)] * 60]
    assert {upset[:2] for upset in duels(*cycle, bots=3).upsets()} == {(0, 1), (1, 2), (2, 0)}
    rng, elo = np.random.default_rng(4), np.linspace(-200, 200, 6)
    assert sum(bool(Fit([simulate(rng, elo, 2, 1500)], 6).upsets()) for _ in range(200)) <= 3


def test_the_interval_of_a_change_allows_for_shared_games():
    rng, elo, same = (
        np.random.default_rng(5),
        np.array([0.0, 50, -50, 20]),
        {n: n for n in range(4)},
    )
    covered, widths = [], []
    for _ in range(400):
        old = simulate(rng, elo, 2, 900, keys=np.arange(900))
        new = simulate(rng, elo + np.array([0, 0, 0, 40]), 2, 900, keys=np.arange(900) + 1000)
        kept, fresh = (old.bots != 3).all(axis=1), (new.bots == 3).any(axis=1)
        parts = [
            Deals(d.bots[m], d.halves[m], 2, d.keys[m]) for d, m in ((old, kept), (new, fresh))
        ]
        gains = changes(Fit(parts, 4), Fit([old], 4), same, unchanged=[0, 1, 2])
        covered.append([gains[b].low <= 40 * (b == 3) <= gains[b].high for b in (0, 3)])
        widths.append([gains[b].high - gains[b].low for b in (0, 3)])
    assert all(0.92 <= share <= 0.98 for share in np.mean(covered, axis=0))
    assert np.mean(widths, axis=0)[0] < 0.5 * np.mean(widths, axis=0)[1]
