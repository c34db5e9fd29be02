import choix
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.rating import elo as fitting
from arena.rating.change import changes
from arena.rating.deals import Deals
from arena.rating.elo import Fit
from arena.rating.model import ELO
from arena.rating.scale import Scale
from arena.rating.shares import FirstPlaces


def simulate(rng, elo, players, deals, shared=0.0, ties=0.0, keys=None, games=None):
    """Return rankings whose pairs follow Bradley-Terry exactly, from Gumbel noise.

    With the chance `shared`, a deal's rotations meet the same luck in each seat.
    """
    bots = np.sort(rng.random((deals, len(elo))).argsort(axis=1)[:, :players], axis=1)
    luck = rng.gumbel(size=(deals, players, players))
    by_seat = np.stack([np.roll(luck[:, 0], turn, axis=1) for turn in range(players)], axis=1)
    luck = np.where(rng.random((deals, 1, 1)) < shared, by_seat, luck)
    ranks = (-(elo[bots][:, None, :] / ELO + luck)).argsort(axis=2).argsort(axis=2) + 1
    ranks[rng.random((deals, players)) < ties] = 1
    return Deals.from_ranks(bots, ranks[:, :games], keys)


def scale_of(fit):
    games = sum(c.games * np.bincount(c.bots.ravel(), minlength=len(fit.met)) for c in fit.deals)
    return Scale(fit, games)


def ratings(fit):
    return scale_of(fit).ratings()


def elos(fit):
    return np.array([rating.value for _, rating in sorted(ratings(fit).items())])


def coverage(fit, elo):
    """Return for each bot whether its interval holds its true distance from its reference."""
    scale, covered = scale_of(fit), []
    rated = scale.ratings()
    for group in scale.by_group(rated):
        truth = 1500 + elo - elo[scale.reference(group).bots].mean()
        covered += [rated[bot].low <= truth[bot] <= rated[bot].high for bot in group]
    return covered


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
    assert np.abs(elos(Fit([deals], 8)) - theirs).max() < 0.2


@pytest.mark.long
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
        covered += coverage(fit, truth)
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
    rating = ratings(duels(*results))[0]
    assert np.isfinite(rating).all()
    assert rating.high - rating.low > least_width


def test_400_points_are_odds_of_ten_to_one_around_1500():
    fit = duels(*[(0, 1, 1, 2)] * 10_000, *[(0, 1, 2, 1)] * 1000)
    assert elos(fit) == pytest.approx([1700, 1300], abs=0.1)
    assert fit.chances_stronger([(0, 1)]) == pytest.approx([1])


def test_order_and_numbering_change_nothing():
    rng = np.random.default_rng(3)
    deals = simulate(rng, np.linspace(-100, 100, 5), 4, 200, ties=0.1)
    order, number = rng.permutation(200), rng.permutation(5)
    other = Deals(number[deals.bots[order]], deals.halves[order], 4)
    first, second = ratings(Fit([deals], 5)), ratings(Fit([other], 5))
    for bot in range(5):
        assert second[number[bot]] == pytest.approx(first[bot])


def test_groups_that_never_met_are_rated_apart():
    fit = duels((0, 1, 1, 2), (2, 3, 1, 2), (2, 3, 1, 1), bots=5)
    assert fit.group.tolist() == [0, 0, 2, 2, 4]
    assert elos(fit)[:2].mean() == elos(fit)[2:4].mean() == pytest.approx(1500)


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
        gains = changes(scale_of(Fit(parts, 4)), scale_of(Fit([old], 4)), same, unchanged=[0, 1, 2])
        covered.append([gains[b].low <= 40 * (b == 3) <= gains[b].high for b in (0, 3)])
        widths.append([gains[b].high - gains[b].low for b in (0, 3)])
    assert all(0.92 <= share <= 0.98 for share in np.mean(covered, axis=0))
    assert np.mean(widths, axis=0)[0] < 0.5 * np.mean(widths, axis=0)[1]


@pytest.mark.long
@pytest.mark.parametrize("seats", [8, 20])
@pytest.mark.parametrize("games", [2, 3])
@pytest.mark.parametrize(("spread", "ties"), [(0, 0), (0, 0.2), (100, 0), (400, 0)])
def test_a_few_games_of_many_seats_are_covered(seats, games, spread, ties):
    rng, covered = np.random.default_rng(6), []
    for _ in range(1600 // seats):
        elo = spread * rng.normal(size=seats)
        covered += coverage(Fit([simulate(rng, elo, seats, games, ties=ties, games=1)], seats), elo)
    assert np.mean(covered) >= 0.93


def test_a_visitor_and_a_sweep_widen_no_other_interval_and_all_are_covered():
    rng, elo, covered = np.random.default_rng(7), np.array([-80.0, 0, 80, 0, -900]), []
    for _ in range(200):
        regulars = simulate(rng, elo[:3], 2, 60, games=1)
        visit = Deals.from_ranks(np.array([[0, 3]]), rng.permutation(2).reshape(1, 1, 2))
        weak = simulate(rng, elo[[1, 4]], 2, 30, games=1)
        weak = weak._replace(bots=np.array([1, 4])[weak.bots])
        fit = Fit([regulars, visit, weak], 5)
        covered.append(coverage(fit, elo))
        if fit.meetings.of_bot(4)[1][0] == 0:
            alone, together = ratings(Fit([regulars], 3)), ratings(fit)
            for bot in range(3):
                assert np.ptp(together[bot]) <= 1.1 * np.ptp(alone[bot])
    assert np.mean(covered) >= 0.93
    assert np.mean(covered, axis=0).min() >= 0.9


def test_a_sweep_is_the_strongest_evidence():
    fits = [duels(*[(0, 1, 1, 2)] * won, *[(0, 1, 2, 1)] * (60 - won)) for won in range(30, 61)]
    for figures in ([f.clarities([(0, 1)])[0] for f in fits], [ratings(f)[0].low for f in fits]):
        assert figures == sorted(figures)
    assert ratings(fits[-1])[0].low > ratings(fits[-1])[1].high + 400


def test_a_fall_from_winning_to_losing_every_game_is_clear():
    def sweep(*ranks, keys):
        deals = Deals.from_ranks(np.tile([0, 1], (30, 1)), np.tile(ranks, (30, 2, 1)), keys)
        return scale_of(Fit([deals], 2))

    for keys in (np.arange(30), np.arange(30) + 99):
        gains = changes(sweep(2, 1, keys=keys), sweep(1, 2, keys=np.arange(30)), {0: 0, 1: 1}, [1])
        assert gains[0].high < -800


@st.composite
def results_with_a_loss(draw):
    """Draw games of up to four, in the first of which bot 0 finishes just behind bot 1."""
    table = st.lists(st.integers(0, 4), min_size=2, max_size=4, unique=True)
    games = [[1, 0, *draw(st.lists(st.integers(2, 4), max_size=2, unique=True))]]
    ranks = [list(range(len(games[0])))]
    for bots in draw(st.lists(table, max_size=12)):
        drawn = draw(st.lists(st.integers(0, 3), min_size=len(bots), max_size=len(bots)))
        times = draw(st.sampled_from([1, 1, 2, 10]))
        games, ranks = games + [bots] * times, ranks + [drawn] * times
    return games, ranks


@settings(max_examples=150)
@given(results_with_a_loss())
def test_turning_a_loss_into_a_win_never_lowers_the_lead_or_the_chance(results):
    def judged(games, ranks):
        fit = Fit(
            [Deals.from_ranks(np.array([g]), np.array([[r]])) for g, r in zip(games, ranks)], 5
        )
        return fit.strength[0] - fit.strength[1], fit.chances_stronger([(0, 1)])[0]

    games, ranks = results
    (lead, chance), after = judged(games, ranks), judged(games, [[1, 0, *ranks[0][2:]], *ranks[1:]])
    assert after[0] > lead
    assert after[1] >= chance - 1e-9


def test_the_same_holds_for_paired_deals():
    rng = np.random.default_rng(8)
    for _ in range(150):
        deals = simulate(rng, 200 * rng.normal(size=3), 2, rng.integers(3, 40), shared=rng.random())
        for at in np.flatnonzero(deals.halves[:, 0] < 4)[:1]:
            better, pair = deals._replace(halves=deals.halves.copy()), [tuple(deals.bots[at])]
            better.halves[at] += 2
            before, after = (Fit([d], 3).chances_stronger(pair)[0] for d in (deals, better))
            assert after >= before - 1e-4


def test_anchors_hold_exactly_and_the_rest_is_fitted_between_them():
    even = [(bot, bot + 1, *ranks) for bot in (0, 1) for ranks in [(1, 2), (2, 1)] * 500]
    rows = np.array([*even, *[(3, 4, 1, 1)] * 100])
    fit = Fit([Deals.from_ranks(rows[:, :2], rows[:, None, 2:])], 5, {0: 1000, 2: 1100, 4: 2000})
    assert elos(fit) == pytest.approx([1000, 1050, 1100, 2000, 2000], abs=2)
    assert [ratings(fit)[bot] for bot in (0, 2)] == [pytest.approx((e, e, e)) for e in (1000, 1100)]
    assert elos(fit)[1] == pytest.approx(1050, abs=0.1)
    assert len(set(fit.group)) == 1


def test_the_ways_of_large_fields_agree_with_those_of_small_ones(monkeypatch):
    rng = np.random.default_rng(9)
    deals = simulate(rng, 150 * rng.normal(size=400), 2, 6000, shared=0.5)
    exact = np.array(list(ratings(Fit([deals], 400)).values()))
    monkeypatch.setattr(fitting, "_LARGE_FIELD", 100)
    monkeypatch.setattr("arena.rating.model._SOLVED_DIRECTLY", 1000)
    quick = np.array(list(ratings(Fit([deals], 400)).values()))
    assert quick[:, 0] == pytest.approx(exact[:, 0], abs=0.01)
    assert np.ptp(quick, axis=1) == pytest.approx(np.ptp(exact, axis=1), rel=0.06)
    few, pairs = (
        simulate(rng, 50 * rng.normal(size=8), 2, 600, shared=0.5),
        [(0, 1), (2, 3), (4, 5)],
    )
    chances = Fit([few], 8).chances_stronger(pairs)
    monkeypatch.setattr(fitting, "_FEW_BOTS", 0)
    assert Fit([few], 8).chances_stronger(pairs) == pytest.approx(chances, abs=0.01)


@pytest.mark.parametrize(("chance", "together"), [(0.25, 0), (0.25, 1), (0.03, 0)])
def test_a_share_of_first_places_is_covered(chance, together):
    rng, covered = np.random.default_rng(10), []
    for _ in range(600):
        wins = rng.random((60, 1 if together else 4)) < chance
        ranks = np.stack([np.broadcast_to(2 - 2 * wins, (60, 4)), np.ones((60, 4))], axis=2)
        firsts = FirstPlaces(2)
        firsts.add(np.tile([0, 1], (60, 1)), ranks)
        _, low, high = firsts.shares()[0]
        covered.append(low <= chance <= high)
    assert 0.93 <= np.mean(covered) <= 0.98
