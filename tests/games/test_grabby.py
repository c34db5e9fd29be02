import random

import pytest
from hypothesis import given

from arena.games import OVER, grabby
from arena.games.grabby import Rules
from arena.games.grabby.game import Grabby
from arena.games.grabby.rules import GrabbyState
from arena.testing import played_games


def play_round(buttons, dials, first, second=None, token=0, **rules):
    """Play a round with moves given in round order. By default everyone passes the second bet."""
    state = GrabbyState(Rules(**rules), buttons, token)
    for move in [f"dial {n}" for n in dials] + [f"bet {n}" for n in first]:
        state.apply(move)
    second = list(second or [None] * 6)
    while state.phase == "second":
        hole = second.pop(0)
        state.apply("pass" if hole is None else f"bet {hole}")
    return state


def test_a_hit_gives_the_token_and_a_choice_of_victim():
    state = play_round((4, 4, 0, 4), dials=[1, 2, 3], first=[0, 6, 9])
    view = state.view()
    assert (view.seat, view.phase, view.token, view.round) == (1, "remove", 1, 0)
    assert view.moves == ("remove 0", "remove 3", "pass")
    assert view.last == grabby.Round((1, 2, None, 3), ((0,), (6,), (), (9,)))
    state.apply("remove 3")
    assert (state.buttons, state.seat, state.round) == ((4, 4, 0, 3), 1, 1)


@pytest.mark.parametrize(
    ("first", "rules", "buttons"),
    [
        ([9, 5, 6, 12], {}, (3, 4, 4, 3)),
        ([2, 5, 6, 12], {}, (4, 4, 4, 3)),
        ([9, 5, 6, 12], {"miss": "nearest"}, (3, 4, 3, 3)),
        ([9, 5, 3, 12], {"miss": "nearest"}, (3, 4, 4, 3)),
        ([9, 5, 6, 12], {"lone_button": "safe"}, (4, 4, 4, 4)),
    ],
)
def test_who_loses_by_a_miss(first, rules, buttons):
    state = play_round((4,) * 4, [1] * 4, first, **rules)
    assert (state.buttons, state.token) == (buttons, 1)


def test_the_nearer_button_counts_and_two_buttons_are_not_lone():
    state = play_round((4,) * 4, [1] * 4, [9, 6, 7, 12], [3, None, None, 11], lone_button="safe")
    assert (state.buttons, state.token) == ((4, 4, 4, 3), 0)


def test_of_several_nearest_the_first_in_round_order_takes_the_token():
    assert play_round((4,) * 3, [1] * 3, [2, 4, 9], token=2).token == 2


def test_a_last_button_cannot_be_bet_twice_and_going_out_later_ranks_higher():
    state = play_round((1, 1, 1, 1), [1] * 4, [5, 3, 9, 10])
    assert (state.buttons, state.round) == ((1, 1, 0, 0), 1)
    for move in ("dial 0", "dial 0"):
        state.apply(move)
    assert state.moves == tuple(f"bet {hole}" for hole in range(7))
    for move in ("bet 1", "bet 0", "remove 0"):
        state.apply(move)
    assert (state.seat, state.ranks()) == (OVER, [2, 1, 3, 3])


def test_the_game_ends_after_max_rounds():
    state = play_round((4, 4), [0, 0], [5, 6], max_rounds=1)
    assert (state.seat, state.ranks()) == (OVER, [1, 1])


def test_sum_odds_follow_ones_own_dial_and_beliefs():
    state = GrabbyState(Rules(), (4, 4, 4))
    for move in ("dial 3", "dial 0", "dial 0"):
        state.apply(move)
    assert grabby.sum_odds(state.view()) == [n / 16 for n in (0, 0, 0, 1, 2, 3, 4, 3, 2, 1)]
    assert grabby.sum_odds(state.view(), {1: [0, 0, 1, 0]}) == [0] * 5 + [0.25] * 4 + [0]


@given(played_games(Grabby))
def test_a_simulation_starts_at_its_view(played):
    for state in played.states[:-1]:
        assert grabby.simulate(state.view(), played.rules, random.Random(0)).view() == state.view()


def test_a_simulation_samples_the_hidden_dials():
    state = GrabbyState(Rules(), (1, 1))
    for move in ("dial 3", "dial 1", "bet 0"):
        state.apply(move)
    games = [grabby.simulate(state.view(), Rules(), random.Random(n)) for n in range(30)]
    assert {tuple(game._state.dials) for game in games} == {(n, 1) for n in range(4)}
    assert sorted(games[0].finish()) == [1, 2]
