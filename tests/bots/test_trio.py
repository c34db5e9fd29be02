"""These tests cover Grabby among three: the solver, its tables, and the exact best reply."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.games.grabby import Move, Rules, equilibrium, make_view
from arena.games.grabby.engine import crowd, trio
from arena.games.grabby.engine.crowd_policy import CrowdPolicy
from arena.games.grabby.rules import GrabbyState
from training import exact
from training.matches import champion_policies
from training.outcomes import Outcomes, values_of
from training.regrets import Solver
from training.trio import solve_all


@pytest.fixture(scope="module")
def values():
    return values_of({3: crowd.networks(3).values})[3]


@pytest.mark.long
def test_the_exact_reply_gains_little_against_the_tables(values):
    assert 0.5 <= exact.best_share(champion_policies()[3], values, 2) < 0.507


def test_the_exact_reply_gains_much_against_random_play(values):
    layers = [np.zeros_like(layer) for layer in champion_policies()[3].layers]
    assert exact.best_share(CrowdPolicy(layers, uses_tables=False), values, 1) > 0.65


def test_the_solver_leaves_little_to_gain(values):
    solver = Solver((2, 1, 1))
    solver.price(Outcomes(3, {3: values}))
    assert solver.gain(solver.average()) > 0.1
    solver.learn(200)
    assert 0 <= solver.gain(solver.average()) < 0.003
    assert solver.values(solver.average()).sum() == pytest.approx(3, abs=1e-4)


def test_training_rebuilds_the_tables_for_one_button(tmp_path):
    with ThreadPoolExecutor(1) as pool:
        made = solve_all(pool, tmp_path, 1, print, most=1)
    shipped, count = trio.tables(), len(made["gaps"])
    assert made["values"][0, 0, 0] == pytest.approx(shipped.values[0, 0, 0], abs=0.01)
    assert made["gaps"].cumsum()[:4].tolist() == shipped.keys[:4].tolist()
    assert made["weights"].shape == (count, trio.NO_BET + 1)


@given(st.tuples(*[st.integers(1, 4)] * 3), st.randoms(use_true_random=False))
def test_a_mirrored_round_is_played_in_mirror(buttons, rng):
    def mirrored(move):
        top = {"dial": 3, "bet": 9}.get(move.action)
        return Move(f"{move.action} {top - move.number}") if top else move

    one, other = (GrabbyState(Rules(), buttons) for _ in range(2))
    while not one.round and one.phase != "remove":
        often, turned = (equilibrium(state.view(), Rules()) for state in (one, other))
        assert sum(often.values()) == pytest.approx(1)
        assert {mirrored(move): chance for move, chance in often.items()} == pytest.approx(
            turned, abs=0.005
        )
        one.apply(move := max(often, key=lambda move: often[move] * rng.uniform(0.5, 1)))
        other.apply(mirrored(move))


def test_the_tables_are_for_the_default_rules_and_four_buttons():
    def is_solved(buttons, **rules):
        often = equilibrium(make_view(buttons=buttons), Rules(buttons=max(buttons), **rules))
        solved = trio.by_position(trio.tables().dials, np.array([buttons]))[0, 0]
        return list(often.values()) == pytest.approx(solved, abs=1e-5)

    assert is_solved([4, 3, 4])
    assert not is_solved([5, 3, 4])
    assert not is_solved([4, 3, 4], miss=crowd.VARIANTS[1].miss)
