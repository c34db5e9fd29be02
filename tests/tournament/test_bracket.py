"""These are the laws of a bracket, whoever wins its matches."""

import random
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.rating.cup_chances import chances_to_win, match_chances
from arena.store.records import Match
from arena.tournament import bracket

SIZES = range(2, 65)


def play(size, third_place=False, winner=min):
    """Return the rounds, and the dice of each match. A bot's number is its seed, from 0."""
    dice = {}

    def decide(number, bots):
        dice[bots] = number
        return Match(bots, (0, 0), winner(bots))

    return bracket.rounds_of(range(size), third_place, decide), dice


def every_size(law):
    """Check a law for each size, with winners drawn at random."""

    @given(st.integers(), st.booleans())
    def test(seed, third_place):
        for size in SIZES:
            law(size, third_place, *play(size, third_place, random.Random(seed).choice))

    return test


@every_size
def test_everybody_enters_once_and_only_the_best_seeds_get_byes(size, _, rounds, dice):
    assert sorted(bot for match in rounds[0] for bot in match.bots) == list(range(size))
    byes = [match.through for matches in rounds for match in matches if len(match.bots) == 1]
    assert sorted(byes) == list(range(2 ** len(rounds) - size))
    assert 2 ** (len(rounds) - 1) < size <= 2 ** len(rounds)


@every_size
def test_each_round_is_played_by_those_who_went_through(size, third_place, rounds, dice):
    for earlier, later in pairwise(rounds):
        main = [bot for match in later if not match.is_for_third for bot in match.bots]
        assert main == [match.through for match in earlier]
    assert len(dice) == size - 1 + (third_place and size > 3)
    if third_place and size > 3:
        assert rounds[-1][1].bots == tuple(map(bracket.loser_of, rounds[-2]))


@every_size
def test_nobody_gets_the_same_dice_twice(size, _, rounds, dice):
    uses = Counter((bot, number) for bots, number in dice.items() for bot in bots)
    assert set(uses.values()) == {1}


@every_size
def test_a_place_is_one_more_than_the_number_of_bots_ahead(size, third_place, rounds, dice):
    places = bracket.places(range(size), rounds)
    assert sorted(places) == list(range(size))
    assert all(place == 1 + sum(p < place for p in places.values()) for place in places.values())
    for match in (match for matches in rounds for match in matches if len(match.bots) == 2):
        assert places[match.through] < places[bracket.loser_of(match)]
    assert (4 in places.values()) == (third_place and size > 3)


@pytest.mark.parametrize("size", SIZES)
def test_the_best_seeds_can_meet_only_in_the_last_rounds(size):
    slots, rounds = bracket.slots(size), bracket.count_rounds(size)
    for one, other in combinations(range(size), 2):
        meeting = (slots.index(one) ^ slots.index(other)).bit_length()
        assert meeting > rounds - other.bit_length()
    assert play(size)[0][-1][0].bots == (0, 1)


def test_the_bracket_waits_for_an_undecided_match():
    rounds, _ = play(8, winner=lambda bots: None if 3 in bots else min(bots))
    assert len(rounds) == 1
    assert bracket.places(range(8), rounds) == {5: 5, 6: 5, 7: 5}


@pytest.mark.parametrize(
    ("leads", "deals"),
    [([1], None), ([1, 0], 2), ([1, -1], None), ([1, -1, 0.5, -1], 3), ([0, 0, 0, 0, 1], 4)],
)
def test_a_level_match_goes_on_deal_by_deal_for_at_most_as_many_again(leads, deals):
    assert bracket.deals_that_decide(leads, 2) == deals


def test_the_chances_to_win_are_those_of_simulated_cups():
    rng, elo = np.random.default_rng(1), np.array([120, 100, 60, 50, 0, -40])
    ahead = 1 / (1 + 10 ** ((elo - elo[:, None]) / 400))

    def winner(bots):
        leads = rng.binomial(2, ahead[bots], 6) - 1
        lead = leads[: bracket.deals_that_decide(leads, 3)].sum()
        return bots[int(lead < 0)] if lead else min(bots)

    wins = np.bincount([play(6, winner=winner)[0][-1][0].through for _ in range(4000)])
    chances = chances_to_win(ahead, bracket.slots(6), 6)
    assert chances.sum() == pytest.approx(1)
    assert wins / 4000 == pytest.approx(chances, abs=0.02)
    assert match_chances(np.array([0.5]), 2)[0] == pytest.approx(0.625)
