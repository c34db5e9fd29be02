from itertools import product

import numpy as np
import pytest

from arena.rating.sequential import FIRST_LOOK, ShareSequence


def decide(shares, margin=10):
    sequence = ShareSequence()
    for share in shares.tolist():
        sequence.add(share)
        if sequence.deals >= FIRST_LOOK and sequence.verdict(margin) != "undecided":
            break
    return sequence


def paired(rng, chance, deals):
    return rng.binomial(2, chance, deals) / 2


def luck_adjusted(rng, chance, deals):
    """Draw skewed shares that can lie outside 0 to 1."""
    return chance + 0.15 * (rng.exponential(size=deals) - 1)


def mostly_twins(rng, chance, deals):
    gap = chance - 0.5
    return rng.choice([0, 0.5, 1], deals, p=[0.03 - gap, 0.94, 0.03 + gap])


def quiet(rng, chance, deals):
    return chance + 0.043 * rng.standard_normal(deals)


def rare_disasters(rng, chance, deals):
    """Draw shares that are three points ahead, but for a rare deal that is lost outright."""
    usual = chance + 0.03
    return np.where(rng.random(deals) < 0.03 / usual, 0, quiet(rng, usual, deals))


@pytest.mark.long
@pytest.mark.parametrize(
    ("draw", "elo"),
    [(paired, 0), *product([luck_adjusted, mostly_twins, quiet, rare_disasters], [0, -10.5])],
)
def test_a_verdict_is_false_at_most_5_times_in_100(draw, elo):
    rng, chance = np.random.default_rng(1), 1 / (1 + 10 ** (-elo / 400))
    true = {"better": elo > 0, "worse": elo < 0, "same": abs(elo) <= 10, "undecided": True}
    verdicts = [decide(draw(rng, chance, 1500)).verdict(10) for _ in range(200)]
    assert sum(not true[verdict] for verdict in verdicts) <= 0.05 * 200


def test_a_steady_lead_of_three_points_is_found_within_75_deals():
    rng = np.random.default_rng(1)
    decided = [decide(quiet(rng, 0.53, 1000)) for _ in range(100)]
    assert {sequence.verdict(10) for sequence in decided} == {"better"}
    assert all(sequence.interval()[1] > 0 for sequence in decided)
    assert np.mean([sequence.deals for sequence in decided]) < 75


@pytest.mark.parametrize("draw", [paired, rare_disasters])
def test_a_fixed_count_has_a_narrower_interval_that_still_covers(draw):
    rng, covered = np.random.default_rng(1), 0
    for _ in range(600):
        fixed, open_ended = ShareSequence(60), ShareSequence()
        for share in draw(rng, 0.5, 60).tolist():
            fixed.add(share)
            open_ended.add(share)
        covered += fixed.verdict(0) == "undecided"
    assert covered >= 0.94 * 600
    assert fixed.interval()[1] > open_ended.interval()[1]


def test_twins_are_the_same_but_not_at_once():
    sequence = decide(np.full(1000, 0.5))
    assert sequence.verdict(10) == "same"
    assert 100 < sequence.deals < 400


def test_same_is_tested_before_better():
    sequence = ShareSequence()
    for _ in range(5000):
        sequence.add(0.505)
    assert sequence.interval()[1] > 0
    assert (sequence.verdict(10), sequence.verdict(1)) == ("same", "better")


def test_a_perfect_score_is_finite():
    assert np.isfinite(decide(np.ones(100)).interval()).all()
