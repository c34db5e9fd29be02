"""These tests check Grabby's board: its frames, its words, its rules page and its controls."""

import re
from itertools import product

import pytest
from hypothesis import given, settings

from arena.games import OVER, Step
from arena.games.grabby import Move, Rules
from arena.games.grabby.game import Grabby
from arena.testing import played_games
from tests.games import grabby_boards as kit
from tests.games.grabby_boards import BOARD, GAME, LAPTOP, PHONE, offer, open_board, steps_of
from tests.looks import check_looks

HIT = ["dial 1", "dial 2", "dial 0", "bet 3", "bet 5", "bet 9", "bet 0", "pass", "pass"]
MISS = ["dial 1", "dial 2", "dial 1", "bet 3", "bet 6", "bet 9"]


def last_of(players, moves, viewer=0, **options):
    return list(steps_of(players, viewer, moves, **options))[-1]


@settings(max_examples=15)
@given(played_games(Grabby))
def test_a_hidden_dial_changes_nothing_that_another_player_is_sent(played):
    def sent(before, step, after):
        viewers = [seat for seat in range(played.players) if seat != dialler]
        offered = BOARD.offer(after.view()) if after.seat != dialler else None
        steps = [BOARD.step(before, step, after, viewer) for viewer in viewers]
        return steps, [BOARD.position(after, viewer) for viewer in viewers], offered

    for at, dial in enumerate(played.steps[:40]):
        if dial.move.action != "dial":
            continue
        dialler, other = dial.seat, played.states[at].copy()
        steps = [Step(dialler, Move(f"dial {(dial.move.number + 1) % 4}")), *played.steps[at + 1 :]]
        for now, step in enumerate(steps, at):
            before, after = played.states[now : now + 2]
            if after.last is not before.last:
                break
            earlier = other.copy()
            other.apply(step.move)
            assert sent(earlier, step, other) == sent(before, played.steps[now], after)
            assert BOARD.position(other, dialler) != BOARD.position(after, dialler)


def test_the_offer_gives_the_sums_that_the_own_dial_allows():
    state, _ = last_of(3, ["dial 2", "dial 0", "dial 0"])
    assert BOARD.offer(state.view()) == (2, 8)


def test_labels_are_words():
    states = [state for state, _ in steps_of(3, 0, HIT)]
    labels = [[GAME.label(s.view(), move) for move in s.moves[-2:]] for s in states[::3]]
    assert labels == [
        ["Turn the dial to 2", "Turn the dial to 3"],
        ["Bet on 8", "Bet on 9"],
        ["Place a second bet on 8", "Place no second bet"],
        ["Take a button from seat 2", "Spare everyone"],
    ]


def test_the_terminal_tells_a_round_in_words_and_keeps_the_notation():
    def told(moves, **options):
        before, _ = last_of(3, moves[:-1], **options)
        return GAME.narrate(before, Step(before.seat, Move(moves[-1])), 0)[1]

    assert told(HIT[:1]) == "turns the dial to 1 (dial 1)"
    assert told(HIT[:2]) == "dials in secret"
    assert told(HIT) == (
        "places no second bet (pass). The dials show 1 + 2 + 0 = 3. "
        "Seat 0 hits the sum and gets the token"
    )
    assert told([*HIT, "remove 2"]) == "takes a button from seat 2 (remove 2)"
    assert told(MISS, buttons=1) == (
        "puts a button into hole 9 (bet 9). The dials show 1 + 2 + 1 = 4, a miss. "
        "Seat 0 is nearest and gets the token. Seat 2 is too far and loses a button. Seat 2 is out"
    )


@pytest.mark.parametrize(
    ("moves", "options", "sentence"),
    [
        (MISS, {"miss": "nearest"}, "Seat 1 and seat 2 went out in the same round."),
        (MISS, {"max_rounds": 1}, "Round 1 was the last, so the buttons that are left decide."),
        (
            [*MISS, "dial 0", "dial 0", "bet 0", "bet 1", "remove 1"],
            {},
            "Whoever went out later ranks higher: seat 1 in round 2 and seat 2 in round 1.",
        ),
    ],
)
def test_the_tie_break_explains_what_the_scores_do_not(moves, options, sentence):
    state, _ = last_of(3, moves, buttons=1, **options)
    assert (state.seat, BOARD.tie_break(state)) == (OVER, sentence)


def test_the_miss_in_the_rules_costs_what_it_costs_in_the_game():
    options = product((2, 3, 6), (1, 4, 1000), ("two_nearest", "nearest"), ("lost", "safe"))
    for players, buttons, miss, lone in options:
        rules = {"buttons": buttons, "miss": miss, "lone_button": lone}
        page, shown = kit.rules_page(players, Rules(**rules)), min(players, 3)
        picture = page.rpartition("<figure>")[2]
        dials = re.findall(r'gb-open seat seat\d">(\d)', picture)[:shown]
        bets = re.findall(r'seat(\d)"></span><span class="gb-label">(\d)', picture)
        holes = [[hole for owner, hole in bets if int(owner) == seat] for seat in range(shown)]
        moves = [f"dial {n}" for n in dials] + [f"bet {n}" for turn in zip(*holes) for n in turn]
        state, _ = last_of(shown, moves, **rules)
        verdicts = re.findall(r"\d away: ([a-z ]+)", picture)
        assert [left < buttons for left in state.buttons] == [v == "too far" for v in verdicts]
        assert (state.round, verdicts[state.token]) == (1, "nearest")
        assert f"from 0 to {3 * players}" in page and " id=" not in page
        assert ("second bet" in page) == (buttons > 1)


@pytest.fixture
def table(page):
    kit.load(page)
    return page


def varied_positions():
    """Yield a position of each phase: with the most holes, and with some closed."""
    for players, wanted in (6, all), (4, lambda buttons: 0 in buttons):
        games = (step for seed in range(20) for step in steps_of(players, None, seed=seed))
        found = {s.phase: (s, frame) for s, frame in games if s.seat >= 0 and wanted(s.buttons)}
        assert len(found) == 4
        yield from found.values()


def keys_for(move, players):
    if move == "pass":
        return ["p"]
    if move == "bet 1" and players > 3:
        return ["1", "Enter"]
    return list(str(move.number + (move.action == "remove")))


@pytest.mark.long
def test_every_legal_move_can_be_made_by_touch_and_by_keys(chromium):
    page = chromium.new_page(viewport={"width": 360, "height": 640}, has_touch=True)
    kit.load(page)
    for state, frame in varied_positions():
        open_board(page, state, state.seat)
        offer(page, state, frame)
        boxes = page.evaluate(
            """Object.fromEntries([...document.querySelectorAll("[data-move]")].map(
              (control) => [control.dataset.move, control.getBoundingClientRect().toJSON()]))"""
        )
        assert set(boxes) == set(state.moves)
        for move in state.moves:
            box = boxes[move]
            assert min(box["width"], box["height"]) >= (43 if len(state.buttons) <= 4 else 34)
            offer(page, state, frame)
            for _ in range(2 if move == state.moves[-1] else 1):
                page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            offer(page, state, frame)
            for key in keys_for(move, len(state.buttons)):
                page.keyboard.press(key)
        assert page.evaluate("played") == [move for move in state.moves for _ in range(2)]
    page.close()


@pytest.mark.long
def test_keys_make_no_move_that_was_not_meant(table):
    state, frame = last_of(4, ["dial 0"] * 4 + ["bet 11"], viewer=1)
    open_board(table, state, 1)
    offer(table, state, frame)
    for key in "1", "1", "1", "9", "1", "Escape", "Control+5", "p":
        table.keyboard.press(key)
    assert table.evaluate("played") == []
    said = set(table.evaluate("prompts"))
    assert {"Hole 11 is taken. Pick another.", "The holes go from 0 to 12. Pick one."} <= said
    table.keyboard.press("b")
    summary = table.evaluate("document.activeElement.textContent")
    assert "otter has 4 buttons, holds the token, has dialled in secret, bets on 11." in summary
    assert "You have 4 buttons, have dialled 0." in summary
    for key in "2", "Enter":
        table.evaluate("played.length = 0")
        for _ in range(3):
            offer(table, state, frame)
            table.keyboard.down(key)
        table.keyboard.up(key)
        assert len(table.evaluate("played")) == 1
    assert table.evaluate("document.activeElement.dataset.move") == "bet 4"


PLAY_THROUGH = """async (steps) => {
  const box = document.querySelector("[data-board]");
  const controls = [...box.querySelectorAll("button")];
  const edge = box.getBoundingClientRect(), layouts = new Set(), spilt = new Set();
  const sticksOut = (a, b) => a.left < b.left || a.right > b.right || a.bottom > b.bottom;
  for (const [frame, moves, sums] of steps) {
    await board.advance(frame);
    if (moves) {
      board.offer(moves, sums);
      board.point(moves.at(-1));
    }
    const places = controls.map((control) => control.getBoundingClientRect());
    layouts.add(JSON.stringify(places));
    if (places.some((at) => !at.width || sticksOut(at, edge))) spilt.add("a control");
    for (const part of box.querySelectorAll(".gb-card > :not(.gb-token)")) {
      const [inner, card] = [part, part.parentElement].map((node) => node.getBoundingClientRect());
      if (sticksOut(inner, card)) spilt.add(part.textContent);
    }
  }
  return [layouts.size, [...spilt]];
}"""


def whole_game(players, you, **options):
    steps = list(steps_of(players, you, **options))
    offers = [(s.moves, BOARD.offer(s.view())) if s.seat == you else () for s, _ in steps]
    return steps[0][0], kit.sent([[frame, *more] for (_, frame), more in zip(steps, offers)])


@pytest.mark.long
def test_no_control_moves_and_nothing_spills_in_a_whole_game(table):
    for players, size in product(range(2, 7), (PHONE, LAPTOP)):
        options = {"buttons": 2} if size == LAPTOP else {"buttons": 1000, "max_rounds": 2}
        start, steps = whole_game(players, 1, **options)
        open_board(table, start, 1, size)
        assert table.evaluate(PLAY_THROUGH, steps) == [1, []], (players, size)
        tips = dict(table.evaluate("tips"))
        assert list(tips)[:3] == ["dial", "bet", "second"]
        assert all(text.count(".") <= 2 for text in tips.values())


@pytest.mark.long
def test_captions_are_sentences_about_the_players(table):
    def captions(moves, you, **options):
        steps = list(steps_of(3, you, moves, **options))
        open_board(table, steps[0][0], you, names=["otter", "heron", "lynx"])
        return table.evaluate("(frames) => frames.map(board.describe)", [f for _, f in steps])

    assert captions([*HIT, "remove 1"], 1) == [
        "otter has the token and goes first.",
        *("otter dials in secret.", "You dial 2 in secret.", "lynx dials in secret."),
        *("otter bets on 3.", "You bet on 5.", "lynx bets on 9."),
        *("otter also bets on 0.", "You place no second bet."),
        "lynx places no second bet. The sum is 3. otter hits it and gets the token.",
        "otter takes a button from you.",
    ]
    assert captions([*HIT, "remove 1"], None)[-1] == "otter takes a button from heron."
    assert captions(MISS, 2, buttons=1, miss="nearest")[-1] == (
        "You bet on 9. The sum is 4, a miss. You and heron are too far and lose a button each. "
        "You and heron are out. otter is the last one in."
    )


@pytest.mark.long
def test_motion_adds_the_dials_one_by_one_and_ends_where_a_still_frame_does(table):
    (state, before), (_, frame) = list(steps_of(3, 0, MISS, buttons=1))[-2:]
    open_board(table, state, 0, pace=0.02)
    totals, pictures = table.evaluate(
        """async ([before, frame]) => {
          const box = document.querySelector("[data-board]"), totals = [], pictures = [];
          const total = () => totals.push(box.querySelector(".gb-total").textContent);
          const seen = () => pictures.push(box.innerText);
          board.show(frame); seen();
          board.show(before);
          const interrupted = board.advance(frame);
          board.show(frame);
          await interrupted; seen();
          board.show(before);
          new MutationObserver(total).observe(box.querySelector(".gb-sum"), {childList: true});
          await board.advance(frame); seen();
          return [totals, pictures];
        }""",
        [before, frame],
    )
    assert list(dict.fromkeys(totals)) == ["?", "1", "3", "4"]
    assert len(set(pictures)) == 1 and "5 away: too far" in pictures[0]


@pytest.mark.long
def test_the_last_round_stays_readable_while_the_next_dial_is_chosen(table):
    steps = list(steps_of(3, 1, [*HIT, "remove 1", "dial 3"]))
    open_board(table, steps[0][0], 1)
    table.evaluate("(frame) => board.show(frame)", steps[-2][1])
    offer(table, *steps[-1])
    assert table.inner_text(".gb-sum").split() == [*"1+2+0=3"]
    assert table.locator(".gb-hole .gb-button").count() == 4
    assert table.locator(".gb-status").all_inner_texts() == ["Hit the sum", "Button taken", ""]


@pytest.mark.long
def test_axe_finds_nothing_on_the_board_or_in_the_rules(table):
    states = list(steps_of(3, 0, [*HIT, "remove 1"]))
    for state, frame in states[6], states[9], states[10]:
        open_board(table, state, 0, alone=False)
        offer(table, state, frame)
        table.evaluate("(move) => board.point(move)", str(state.moves[0]))
    rules = f"<article data-rules=grabby>{kit.rules_page(4, Rules())}</article>"
    table.evaluate("(html) => document.querySelector('main').innerHTML += html", rules)
    check_looks(table, every_way=False)
