import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.execution.match import Match
from arena.faults import Fault
from arena.games import CHANCE
from arena.plugins.installed import find_game
from arena.store.records import unpack_outcome

FAULT = Fault("exception", "oops")


def new_match(name, players=3, plays_on=False, **rules):
    game = find_game(name)
    state = game.start(players, game.Rules(**rules))
    return Match(state, b"a deal of luck..", range(players), plays_on=plays_on)


def play(match, faults_at=(), until=None):
    """Each move depends only on how far the game is. Returns the steps of the stand-in's."""
    stood_in = []
    match.advance()
    while not match.ending and len(match.choices) != until:
        if match.stand_in_is_due:
            stood_in.append((match.state.seat, match.steps))
            match.play(match.stand_in_choice())
        elif len(match.choices) in faults_at:
            match.fault(FAULT)
        else:
            match.play(random.Random(match.steps).randrange(len(match.state.moves)))
    return stood_in


@given(
    st.sampled_from(["heckmeck", "grabby"]),
    st.sets(st.integers(0, 30), max_size=3),
    st.integers(0, 40),
)
def test_a_resumed_match_ends_as_the_uninterrupted_one(game, faults_at, stop):
    whole, first, second = (new_match(game, 4) for _ in range(3))
    play(whole, faults_at)
    play(first, faults_at, until=stop)
    second.resume(first.choices, first.faults)
    play(second, faults_at)
    assert (second.record(), second.steps) == (whole.record(), whole.steps)


def test_single_steps_make_the_same_game_as_whole_moves():
    whole, stepped = new_match("heckmeck"), new_match("heckmeck")
    play(whole)
    choices = iter(whole.choices)
    while not stepped.ending:
        stepped.step(None if stepped.state.seat == CHANCE else next(choices))
    assert (stepped.record(), stepped.steps) == (whole.record(), whole.steps)


@pytest.mark.parametrize(
    ("game", "options", "faults_at", "ending"),
    [
        ("heckmeck", {}, (), "rules"),
        ("heckmeck", {"max_turns": 2}, (), "cap"),
        ("grabby", {}, (), "rules"),
        ("grabby", {"max_rounds": 1}, (), "cap"),
        ("grabby", {}, (0, 1), "faults"),
        ("grabby", {"plays_on": True}, (0, 1), "rules"),
    ],
)
def test_a_match_knows_how_it_ended(game, options, faults_at, ending):
    match = new_match(game, **options)
    play(match, faults_at)
    assert match.ending == ending


def test_a_match_knows_the_stand_ins_moves_and_ranks_its_seat_last():
    match = new_match("grabby")
    stood_in = play(match, faults_at=[4])
    assert stood_in[0] == (1, 4)
    assert all(match.by_stand_in(*move) for move in stood_in)
    assert not match.by_stand_in(1, 1) and not match.by_stand_in(2, 5)
    assert unpack_outcome(match.record().outcome).ranks[1] == 3
