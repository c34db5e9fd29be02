"""These tests compare the array engine with the plain one, which defines the rules."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.games import CHANCE, OVER, IllegalMoveError, grabby, heckmeck
from arena.games.grabby.game import Grabby
from arena.games.heckmeck.game import Heckmeck
from arena.testing import played_games

GAMES = 6


class SameDice:
    """The plain engine is given the numbers that the arrays have drawn, in their order."""

    def __init__(self, rng):
        self._rng, self.drawn = rng, [[] for _ in range(GAMES)]

    def __call__(self, games):
        numbers = self._rng.random(len(games))
        for game, number in zip(games, numbers):
            self.drawn[game].append(int(number * 2**64))
        return numbers

    def roll_for(self, game, state):
        while state.seat == CHANCE:
            state._numbers = [self.drawn[game].pop(0)] * 8
            state.chance(None)
        assert not self.drawn[game]


def assert_equal(arrays, states, encodings):
    every = arrays.all
    assert arrays.seat.tolist() == [state.seat for state in states]
    assert arrays.scores(every).tolist() == [list(state.scores()) for state in states]
    assert arrays.ranks(every).tolist() == [state.ranks() for state in states]
    capped = [state.seat == OVER and state.stopped_at_cap() for state in states]
    assert arrays.stopped_at_cap(every).tolist() == capped
    for state, mask in zip(states, arrays.masks(every)):
        assert tuple(move for move, legal in zip(arrays.actions, mask) if legal) == state.moves
    running = every[arrays.seat != OVER]
    assert [arrays.state(game).view() for game in running] == [states[g].view() for g in running]
    assert arrays.views(running) == [states[g].view() for g in running]
    for full, encoding in enumerate(encodings):
        expected = np.array([encoding.observe(states[g].view()) for g in running], np.float32)
        assert np.array_equal(arrays.observe(running, full), expected.reshape(-1, encoding.size))


@pytest.mark.parametrize("kind", [Heckmeck, Grabby])
@settings(max_examples=25)
@given(data=st.data())
def test_the_same_dice_and_moves_give_the_same_games_at_every_step(kind, data):
    sample = data.draw(played_games(kind))
    game, setting = sample.game, (sample.players, sample.rules)
    rng = np.random.default_rng(list(sample.seed))
    arrays, dice = game.arrays(GAMES, *setting), SameDice(rng)
    encodings = game.encoding(*setting), game.full_encoding(*setting)
    states, restarts = [None] * GAMES, [2] * GAMES
    for _ in range(250):
        fresh = np.array([g for g in arrays.all if arrays.seat[g] == OVER and restarts[g]], int)
        arrays.start(fresh, dice)
        for at in fresh:
            states[at], restarts[at] = game.start(*setting), restarts[at] - 1
            dice.roll_for(at, states[at])
        if len(fresh):
            assert_equal(arrays, states, encodings)
        some = rng.permutation(arrays.all[arrays.seat != OVER])[
            : -1 if rng.random() < 0.2 else None
        ]
        some = arrays.all if len(some) == GAMES else some
        actions = arrays.random_actions(some, rng)
        if kind is Heckmeck:  # Random play would seldom get as far as tiles and steals.
            for n, at in enumerate(some):
                if rng.random() < 0.9:
                    view = states[at].view()
                    best = heckmeck.solve_turn(
                        view, lambda e: (e.kind != "bust") + (e.kind == "steal")
                    )
                    actions[n] = arrays.actions.index(best.best(view))
        arrays.step(some, actions, dice)
        for at, action in zip(some, actions):
            states[at].apply(arrays.actions[action])
            dice.roll_for(at, states[at])
        assert_equal(arrays, states, encodings)
        if (arrays.seat == OVER).all() and not any(restarts):
            break


@pytest.mark.parametrize("kind", [Heckmeck, Grabby])
@settings(max_examples=15)
@given(data=st.data())
def test_a_loaded_view_is_that_view(kind, data):
    played = data.draw(played_games(kind))
    arrays, rng = played.game.arrays(2, played.players, played.rules), np.random.default_rng(1)
    for view in [state.view() for state in played.states if state.seat >= 0][:150]:
        arrays.load(arrays.all, view, lambda games: rng.random(len(games)))
        assert arrays.state(1).view() == view


def test_random_actions_are_even():
    arrays, rng = Grabby().arrays(19_000, 6, grabby.Rules()), np.random.default_rng(1)
    arrays.start(arrays.all, None)
    for _ in range(6):
        arrays.step(arrays.all, arrays.random_actions(arrays.all, rng), None)
    counts = np.bincount(arrays.random_actions(arrays.all, rng))
    assert counts == pytest.approx([1000] * 19, abs=110)


@pytest.mark.parametrize(("kind", "toolbox"), [(Heckmeck, heckmeck), (Grabby, grabby)])
def test_playouts_agree_with_single_simulations_and_repeat(kind, toolbox):
    rng, rules = random.Random(3), kind.Rules(**({"buttons": 1} if kind is Grabby else {}))
    state = kind().start(3, rules)
    if kind is Heckmeck:
        view = heckmeck.View(
            0, 30, (22, 24), ((21,), (25,), ()), (5, 5, 6, 6), (1, 2, 4, 5), 20, ()
        )
        view = heckmeck.simulate(view, rules, rng).view()
    else:
        for move in ("dial 3", "dial 0", "dial 0"):
            state.apply(move)
        view = state.view()
    many = toolbox.playouts(view, rules, random.Random(1), 4000)
    assert list(many) == list(view.moves)
    for move in view.moves[::3]:
        ranks = []
        for _ in range(1000):
            game = toolbox.simulate(view, rules, rng)
            game.play(move)
            ranks.append(game.finish())
        assert many[move].mean(axis=0) == pytest.approx(np.mean(ranks, axis=0), abs=0.1)
    again = toolbox.playouts(view, rules, random.Random(1), 4000)
    assert all(np.array_equal(many[move], again[move]) for move in many)
    first = toolbox.playouts(view, rules, rng, 5, view.moves[:1], lambda _, masks: masks.argmax(1))
    assert first[view.moves[0]].shape == (5, 3)
    with pytest.raises(IllegalMoveError):
        toolbox.playouts(view, rules, rng, 5, policy=lambda _, masks: masks.argmin(1))
