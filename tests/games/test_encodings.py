"""Trained models rely on where each part of an observation lies."""

import re

import pytest

from arena.games import Encoding, grabby, heckmeck
from tests.kit import ROOT


def by_part(encoding, view):
    numbers = encoding.observe(view)
    return [(name, numbers[part]) for name, part in encoding.parts.items()]


def marks(width, values):
    return [values.get(at, 0) for at in range(width)]


def test_heckmecks_parts_hold_what_they_are_named_for():
    view = heckmeck.make_view(kept=[6, 6], roll=[1, 1, 1, 1, 2, 5], stacks=[[36], [21, 25]], seat=1)
    assert by_part(heckmeck.encode(2, heckmeck.Rules()), view) == [
        ("kept", marks(6, {5: 2 / 8})),
        ("roll", marks(6, {0: 4 / 8, 1: 1 / 8, 4: 1 / 8})),
        ("total", [10 / 40]),
        ("grill", [tile not in (21, 25, 36) for tile in range(21, 37)]),
        ("stack_0", marks(16, {0: 1 / 2, 4: 1})),
        ("worms_0", [3 / 40]),
        ("stack_1", marks(16, {15: 1})),
        ("worms_1", [4 / 40]),
    ]


def test_grabbys_parts_hold_what_they_are_named_for():
    last = grabby.Round(dials=(3, 1), bets=((6, 0), (2,)))
    view = grabby.make_view(dial=2, bets=[[5], []], buttons=[4, 3], last=last)
    assert by_part(grabby.encode(2, grabby.Rules(), full=True), view) == [
        ("phase", [0, 1, 0, 0]),
        ("dial", [0, 0, 1, 0]),
        *(("is_me_0", [0]), ("token_0", [1]), ("buttons_0", [1])),
        *(("last_dial_0", [0, 0, 0, 1]), ("bets_0", marks(7, {5: 1}))),
        *(("is_me_1", [1]), ("token_1", [0]), ("buttons_1", [3 / 4])),
        *(("last_dial_1", [0, 1, 0, 0]), ("bets_1", marks(7, {}))),
        ("last_bets_0", marks(7, {6: 1, 0: 1 / 2})),
        ("last_bets_1", marks(7, {2: 1})),
    ]


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize(("game", "dice"), [(heckmeck, {"roll": [1] * 8}), (grabby, {})])
def test_the_parts_cover_the_observation_and_the_manual_lists_them(game, dice, full):
    manual = (ROOT / "docs/python.md").read_text()
    for players in range(2, 7):
        encoding = game.encode(players, game.Rules(), full=full)
        places = list(range(len(encoding.observe(game.make_view(players=players, **dice)))))
        assert [at for part in encoding.parts.values() for at in places[part]] == places
        assert encoding.size == len(places)
        for name in encoding.parts:
            assert f"| `{re.sub('[0-9]', 'N', name)}` |" in manual


def test_an_encoding_need_not_name_its_parts():
    assert Encoding(["pass"], 1, lambda view: [0]).parts == {}
