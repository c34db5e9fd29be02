import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.execution.game_in_progress import GameInProgress
from arena.faults import Fault
from arena.games import CHANCE
from arena.plugins.installed import find_game
from arena.store.records import unpack_outcome

FAULT = Fault("exception", "oops")


def new_game(name, players=3, plays_on=False, **rules):
    game = find_game(name)
    state = game.start(players, game.Rules(**rules))
    return GameInProgress(state, b"a deal of luck..", [0] * players, plays_on=plays_on)


def play(game, faults_at=(), until=None):
    """Each move depends only on how far the game is. Returns the steps of the stand-in's."""
    stood_in = []
    game.advance()
    while not game.ending and len(game.choices) != until:
        if game.stand_in_is_due:
            stood_in.append((game.state.seat, game.steps))
            game.play(game.stand_in_choice())
        elif len(game.choices) in faults_at:
            game.fault(FAULT)
        else:
            game.play(random.Random(game.steps).randrange(len(game.state.moves)))
    return stood_in


@given(
    st.sampled_from(["heckmeck", "grabby"]),
    st.sets(st.integers(0, 30), max_size=3),
    st.integers(0, 40),
)
def test_a_resumed_game_ends_as_the_uninterrupted_one(name, faults_at, stop):
    whole, first, second = (new_game(name, 4) for _ in range(3))
    play(whole, faults_at)
    play(first, faults_at, until=stop)
    second.resume(first.choices, first.faults)
    play(second, faults_at)
    assert (second.record(), second.steps) == (whole.record(), whole.steps)


def test_single_steps_make_the_same_game_as_whole_moves():
    whole, stepped = new_game("heckmeck"), new_game("heckmeck")
    play(whole)
    choices = iter(whole.choices)
    while not stepped.ending:
        stepped.step(None if stepped.state.seat == CHANCE else next(choices))
    assert (stepped.record(), stepped.steps) == (whole.record(), whole.steps)


@pytest.mark.parametrize(
    ("name", "options", "faults_at", "ending"),
    [
        ("heckmeck", {}, (), "rules"),
        ("heckmeck", {"max_turns": 2}, (), "cap"),
        ("grabby", {}, (), "rules"),
        ("grabby", {"max_rounds": 1}, (), "cap"),
        ("grabby", {}, (0, 1), "faults"),
        ("grabby", {"plays_on": True}, (0, 1), "rules"),
    ],
)
def test_a_game_knows_how_it_ended(name, options, faults_at, ending):
    game = new_game(name, **options)
    play(game, faults_at)
    assert game.ending == ending


def test_a_game_knows_the_stand_ins_moves_and_ranks_its_seat_last():
    game = new_game("grabby")
    stood_in = play(game, faults_at=[4])
    assert stood_in[0] == (1, 4)
    assert all(game.by_stand_in(*move) for move in stood_in)
    assert not game.by_stand_in(1, 1) and not game.by_stand_in(2, 5)
    assert unpack_outcome(game.record().outcome).ranks[1] == 3
