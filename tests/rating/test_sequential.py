import numpy as np
import pytest

from arena.rating.sequential import LOOK_EVERY, Sequence


def decide(shares, margin=10):
    sequence = Sequence()
    for share in shares.tolist():
        sequence.add(share)
        if sequence.deals % LOOK_EVERY == 0 and sequence.verdict(margin) != "undecided":
            break
    return sequence


def paired(rng, chance, deals):
    return rng.binomial(2, chance, deals) / 2


def luck_adjusted(rng, chance, deals):
    """Skewed, and not within 0 and 1."""
    return chance + 0.15 * (rng.exponential(size=deals) - 1)


def mostly_twins(rng, chance, deals):
    gap = chance - 0.5
    return rng.choice([0, 0.5, 1], deals, p=[0.03 - gap, 0.94, 0.03 + gap])


@pytest.mark.parametrize("draw", [paired, luck_adjusted, mostly_twins])
@pytest.mark.parametrize("elo", [0, 3, -10.5])
def test_a_verdict_is_false_at_most_5_times_in_100(draw, elo):
    rng, chance = np.random.default_rng(1), 1 / (1 + 10 ** (-elo / 400))
    true = {"better": elo > 0, "worse": elo < 0, "same": abs(elo) <= 10, "undecided": True}
    verdicts = [decide(draw(rng, chance, 8000)).verdict(10) for _ in range(300)]
    assert sum(not true[verdict] for verdict in verdicts) <= 0.05 * 300
    assert verdicts.count("undecided") < 200


def test_twins_are_the_same_but_not_at_once():
    sequence = decide(np.full(1000, 0.5))
    assert sequence.verdict(10) == "same"
    assert 100 < sequence.deals < 400


def test_same_is_tested_before_better():
    sequence = Sequence()
    for _ in range(5000):
        sequence.add(0.505)
    assert sequence.interval()[1] > 0
    assert (sequence.verdict(10), sequence.verdict(1)) == ("same", "better")


def test_a_perfect_score_is_finite():
    assert np.isfinite(decide(np.ones(100)).interval()).all()
