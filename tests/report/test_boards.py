"""These tests put the plain board and the manual's example on a page, and play on them."""

import importlib
import json
import random
import re
from itertools import pairwise

import pytest

import arena.testing
from arena.games import CHANCE, Board, BoardStep, Step, replay
from arena.games.grabby.game import Grabby
from arena.games.heckmeck.game import Heckmeck
from arena.report import assets
from arena.report.boards import board_of
from tests.kit import ROOT
from tests.looks import check_looks

MAIN = """
import { openBoard } from "%s";
window.start = (game, names, rules) => {
  const play = (move) => played.push(move);
  window.played = [];
  window.board = openBoard(game, { element: box, names, rules, you: 0, play });
};
"""


class PlainHeckmeck(Heckmeck):
    def board(self):
        return None


class PlainGrabby(Grabby):
    def board(self):
        return None


@pytest.fixture
def pig(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/pig")
    return importlib.import_module("arena_pig").Pig


@pytest.fixture
def show(page, tmp_path):
    def show(game, rules=None):
        (main := tmp_path / "main.js").write_text(MAIN % (assets.FILES / "boards.js").as_posix())
        page.set_content(
            f"<!doctype html><html lang=en><title>A board</title><style>"
            f"{assets.style((assets.FILES,), (game,))}</style><main style='padding: 0'><h1>A board"
            f"</h1><div id=box style='width: 344px; height: 430px'></div></main>"
            f"<script>{assets.script(main, (game,))}</script>"
        )
        page.evaluate("args => start(...args)", [game.name, ["You", "<b>heron"], rules])

    return show


def play_blindly(page, game, rules, steps):
    """Play seat 0 by clicking, and return what the board said about each step."""
    board, state, rng, said = board_of(game), game.start(2, rules), random.Random(1), []
    luck = replay.deal_luck(bytes(16))
    page.evaluate("frame => board.show(frame)", as_json(board.position(state, 0)))
    for _ in range(steps):
        before = state.copy()
        if state.seat == CHANCE:
            step = Step(CHANCE, None, state.chance(luck))
        else:
            step = Step(state.seat, rng.choice(state.moves))
            if state.seat == 0:
                offer = [list(map(str, state.moves)), board.offer(state.view())]
                page.evaluate("offer => board.offer(...offer)", offer)
                page.dblclick(f'[data-move="{step.move}"]')
                assert page.evaluate("played.splice(0)") == [str(step.move)]
            state.apply(step.move)
        frame = as_json(board.step(before, step, state, 0).frame)
        said.append(page.evaluate("async f => (await board.advance(f), board.describe(f))", frame))
    return " ".join(said)


def as_json(value):
    return json.loads(json.dumps(value))


@pytest.mark.long
@pytest.mark.parametrize("game", [PlainHeckmeck(), PlainGrabby()], ids=["tiles", "dials"])
def test_a_game_without_a_board_is_played_on_the_plain_one(page, show, game):
    show(game)
    said = play_blindly(page, game, game.Rules(), 14)
    assert "<b>heron " in said and "You" in said
    assert not re.search(r"[Ss]eat \d|You [a-z]+s\b", said)
    assert page.evaluate("box.scrollWidth <= 344 && box.scrollHeight <= 430")
    boxes = [part.bounding_box() for part in page.locator(".rows > *").all()]
    assert all(a["y"] + a["height"] <= b["y"] for a, b in pairwise(boxes))
    check_looks(page, every_way=False)


@pytest.mark.long
def test_the_plain_board_takes_keys_points_at_a_move_and_speaks_to_you(page, show):
    show(PlainGrabby())
    page.evaluate("board.offer(['low', 'high'], ['Bid low', 'Take from seat 1'])")
    page.evaluate("board.point('high')")
    assert page.inner_text(".pointed").endswith("Take from <b>heron")
    for key in ("Control+2", "7", "2", "1"):
        page.keyboard.press(key)
    assert (page.evaluate("played"), page.locator("[data-move]").count()) == (["high"], 0)
    page.evaluate("board.point('low')")
    assert page.inner_text(".pointed") == "Better: low"
    sentences = {
        (0, "passes"): "You pass.",
        (0, "tries seat 1's luck"): "You try <b>heron's luck.",
        (0, "has no move"): "You have no move.",
        (0, "keeps two and rolls on"): "Your side keeps two and rolls on.",
        (1, "takes a card from seat 0"): "<b>heron takes a card from you.",
        (None, "Seat 0 is out"): "Your side is out.",
    }
    for step, sentence in sentences.items():
        assert page.evaluate("step => board.describe(step)", list(step)) == sentence


@pytest.mark.long
def test_the_manuals_board_is_played(page, show, pig):
    show(pig(), {"goal": 30})
    said = play_blindly(page, pig(), pig.Rules(goal=30), 14)
    assert "You roll a " in said and "<b>heron rolls a " in said
    check_looks(page, every_way=False)


def test_the_manual_quotes_the_example():
    manual = (ROOT / "docs/boards.md").read_text()
    source = "".join(
        file.read_text() for file in (ROOT / "examples/pig/arena_pig/board").glob("*.*")
    )
    quoted = re.findall(r"```\w+\n(.*?)```", manual, re.S)
    assert quoted and [code for code in quoted if code not in source] == []


@pytest.mark.parametrize(
    ("frame", "error"),
    [
        (lambda state: set(state.banked), TypeError),
        (lambda state: float("nan"), ValueError),
        (lambda state: state.banked, AssertionError),
    ],
)
def test_a_frame_that_is_not_lasting_json_breaks_the_law(pig, frame, error):
    class Careless(Board):
        folder = pig().board().folder

        def position(self, state, viewer):
            return None

        def step(self, before, step, after, viewer):
            return BoardStep(None, False, frame(after))

    game = type("CarelessPig", (pig,), {"board": lambda self: Careless()})()
    played = arena.testing.PlayedGame(game, 2, pig.Rules(), bytes(16), [1] * 8, [], [])
    with pytest.raises(error):
        arena.testing.the_board_gives_json_at_every_step(played)
