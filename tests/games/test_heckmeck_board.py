"""These tests check Heckmeck's board: its frames and words, and its controls in a browser."""

import random
from itertools import product

import jinja2
import pytest

from arena.games.heckmeck import Rules
from arena.games.heckmeck.rules import HeckmeckState
from arena.games.replay import deal_luck
from arena.games.state import CHANCE, OVER, Step
from tests.games.heckmeck_table import BOARD, GAME, LAPTOP, PHONE, offer, position, sit, write_page
from tests.looks import _axe

OPENING = {"roll": [1, 2, 3, 3, 5, 5, 6, 6]}
TAKE_OR_STEAL = {"kept": [5, 5, 5, 6], "roll": [1, 4, 4, 5], "stacks": [[22], [24, 28], [26], []]}
LAST_DIE = {"kept": [3, 3, 4, 4, 5], "roll": [2, 2, 5], "stacks": [[31], [], [21]]}
DOOMED = {"kept": [1, 1, 2, 2, 3, 3], "roll": [4, 6], "grill": [35]}
EVERY_FACE = {"kept": [1, 2, 3, 4, 6], "roll": [1, 2, 5], "players": 5}
CROWDED = {
    "kept": [4, 4, 4, 6, 6],
    "roll": [5, 5, 5],
    "stacks": [[], [21], [], [22, 23, 24, 25, 26, 27, 28, 29], [30], [], [36]],
}
STEAL_ONLY = {"kept": [4, 4, 6, 6], "roll": [1, 2, 3, 3], "stacks": [[], [24]], "grill": [36]}
POSITIONS = OPENING, TAKE_OR_STEAL, LAST_DIE, DOOMED, EVERY_FACE, CROWDED, STEAL_ONLY


def made(state, text):
    """Return the step of a move, and the state after it."""
    after = state.copy()
    after.apply(text)
    return Step(state.seat, state.moves[state.moves.index(text)]), after


def frame_after(fields, text):
    state = position(**fields)
    return BOARD.step(state, *made(state, text), None).frame


def played(seed, players, rules):
    """Yield (before, step, after) for a game that is played mostly by sound moves."""
    state, luck, rng = GAME.start(players, rules), deal_luck(bytes([seed])), random.Random(seed)
    while state.seat != OVER:
        before = state.copy()
        if state.seat == CHANCE:
            step = Step(CHANCE, None, state.chance(luck))
        else:
            details = BOARD.offer(state.view())
            gains = [move for move in state.moves if "tile" in details[move]]
            rolls = [move for move in state.moves if move.action == "roll"]
            step = Step(state.seat, rng.choice(gains[-1:] or rolls[-2:] or state.moves))
            state.apply(step.move)
        yield before, step, state.copy()


def test_an_offer_and_a_label_name_the_tile_that_the_rules_give():
    for before, step, _ in played(1, 3, Rules()):
        for move in before.moves if step.seat != CHANCE else ():
            view, after = before.view(), made(before, move)[1]
            stack, prospect = after.stacks[view.seat], BOARD.offer(view)[move]
            tile = stack[-1] if len(stack) > len(view.stacks[view.seat]) else None
            assert prospect.get("tile") == tile
            assert (f"tile {tile}" in GAME.label(view, move)) == bool(tile)
            assert move.action == "roll" or ("bust" in prospect) == (tile is None)


def can_gain_a_tile(state, move):
    after = made(state, move)[1]
    if move.action != "roll":
        return len(after.stacks[0]) > len(state.stacks[0])
    return chance_of_no_way_on(after) < 1


def chance_of_no_way_on(state):
    lost = 0
    for roll in state.hand.rolls:
        rolled = state.copy()
        rolled.show(state.hand, roll.faces)
        lost += roll.ways * (not any(can_gain_a_tile(rolled, move) for move in rolled.moves))
    return lost / 6**state.hand.left


@pytest.mark.parametrize("fields", [TAKE_OR_STEAL, LAST_DIE, DOOMED, EVERY_FACE, STEAL_ONLY])
def test_the_risk_is_the_chance_of_a_roll_after_which_the_rules_give_no_tile(fields):
    state = position(**fields)
    for move, prospect in BOARD.offer(state.view()).items():
        if move.endswith("roll"):
            risk = chance_of_no_way_on(made(state, move)[1])
            assert prospect["risk"] == pytest.approx(risk)
            assert ("bust" in prospect) == (risk == 1)


@pytest.mark.parametrize(
    ("fields", "move", "label", "narration"),
    [
        (OPENING, "6 roll", "two worms and roll on", "two worms (total 10) and rolls on"),
        (TAKE_OR_STEAL, "1 stop", "a 1 and take tile 21", "a 1 (total 21) and takes tile 21"),
        (
            TAKE_OR_STEAL,
            "4 steal",
            "two 4s and steal tile 28 from seat 1",
            "two 4s (total 28) and steals tile 28 from seat 1",
        ),
        (
            LAST_DIE,
            "2 stop",
            "two 2s and stop with a bust",
            "two 2s (total 23) and busts with no worm. "
            "Tile 31 goes back to the grill. Tile 36 is turned over.",
        ),
    ],
)
def test_a_move_is_put_into_words(fields, move, label, narration):
    state = position(**fields)
    step, _ = made(state, move)
    assert GAME.label(state.view(), step.move) == f"Keep {label}"
    assert GAME.narrate(state, step, None) == (0, f"plays {move}: keeps {narration}")


def test_a_tie_break_is_explained_only_where_it_decides():
    def words(*stacks):
        return BOARD.tie_break(HeckmeckState(Rules(), stacks, ()))

    assert words((21,), (25,), (), ()) == ""
    assert words((21, 22), (25,), (36,)) == (
        "With 2 worms each, the highest tile decides: seat 1 has tile 25 and seat 0 has tile 22."
    )


@pytest.mark.parametrize(("empty_handed", "returned"), list(product((True, False), repeat=2)))
def test_the_rules_page_follows_the_options(empty_handed, returned):
    pages = jinja2.Environment(autoescape=True, loader=jinja2.FileSystemLoader(BOARD.folder))
    text = pages.get_template("rules.html").render(rules=Rules(empty_handed, returned, 40))
    assert ("the highest tile is still turned over" in text) == empty_handed
    assert ("it stays face up" in text) != returned
    assert "after 40 turns" in text


@pytest.fixture
def table(chromium, tmp_path):
    page = chromium.new_page(viewport={"width": 820, "height": 640}, has_touch=True)
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.goto(write_page(tmp_path))
    yield page
    page.close()
    assert not trouble


BOXES = """(selector) => [...document.querySelectorAll(selector)].map((node) => {
  const { x, y, width, height } = node.getBoundingClientRect();
  return [x, y, width, height];
})"""
FIXED = ".hm-pick, .hm-place, .hm-foot"
OVERFLOWING = """() => [...box.querySelectorAll(".hm-table, .hm-tray, .hm-action, .hm-plate")]
  .filter((node) => !node.dataset.mark)
  .filter((node) => node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight)
  .map((node) => node.className + node.textContent)"""


def tap(page, selector, which=0):
    x, y, width, height = page.evaluate(BOXES, selector)[which]
    assert min(width, height) >= 38
    page.touchscreen.tap(x + width / 2, y + height / 2)


def moves_made(page):
    return page.evaluate("told.played.splice(0)")


@pytest.mark.long
@pytest.mark.parametrize(("size", "positions"), [(PHONE, POSITIONS), (LAPTOP, [TAKE_OR_STEAL])])
def test_every_legal_move_can_be_made_by_touch_and_no_control_moves(table, size, positions):
    for fields in positions:
        state = position(**fields)
        sit(table, len(state.stacks), size)
        offer(table, state)
        places = table.evaluate(BOXES, FIXED + ", .hm-action")
        for move, prospect in BOARD.offer(state.view()).items():
            for control in (".hm-action", ".hm-grab") if "tile" in prospect else (".hm-action",):
                offer(table, state)
                tap(table, "[data-choice]")
                if int(move[0]) != state.moves[0].face:
                    tap(table, f'[data-choice="{move[0]}"]', -1)
                assert table.evaluate(BOXES, FIXED + ", .hm-action") == places
                assert table.evaluate(OVERFLOWING) == []
                busts = table.evaluate(BOXES, f'[data-move="{move}"][data-bust]')
                assert bool(busts) == ("bust" in prospect)
                tap(table, f'{control}[data-move="{move}"]')
                assert moves_made(table) == [move]


@pytest.mark.long
def test_every_legal_move_can_be_made_by_keys_and_the_focus_stays_on_the_board(table):
    for fields in POSITIONS:
        state = position(**fields)
        sit(table, len(state.stacks))
        for move, prospect in BOARD.offer(state.view()).items():
            face, action = move.split()
            offer(table, state)
            table.keyboard.press(face)
            stop = "b" if "bust" in prospect else "t"
            table.keyboard.press({"roll": "r", "steal": "x", "stop": stop}[action])
            table.keyboard.press("Enter")
            assert moves_made(table) == [move]
            assert table.evaluate("box.contains(document.activeElement)")


@pytest.mark.long
def test_one_gesture_makes_at_most_one_move_and_a_choice_can_be_taken_back(table):
    state = position(**TAKE_OR_STEAL)
    sit(table, 4)
    offer(table, state)
    for _ in range(3):
        table.keyboard.down("Enter")
    table.keyboard.up("Enter")
    assert table.inner_text(".hm-sum b") == "28"
    for key in ("Control+x", "b", "Escape", "r", "5", "t"):
        table.keyboard.press(key)
    assert (table.inner_text(".hm-sum b"), moves_made(table)) == ("20", [])
    table.locator('[data-choice="4"]').first.dblclick()
    assert table.evaluate("told.prompts.at(-1)") == "Roll on, take tile 27 or steal tile 28."
    assert set(dict(table.evaluate("told.lessons"))) == {
        "goal",
        "once",
        "steal",
        "take",
        "lower",
        "risk",
    }
    table.dblclick('.hm-action[data-move="4 roll"]')
    assert moves_made(table) == ["4 roll"]


@pytest.mark.long
def test_a_move_is_pointed_out_with_or_without_an_offer(table):
    marked = "[...box.querySelectorAll('[data-mark=pointed] [data-tile]:last-child')]"
    for fields, is_offered in product((TAKE_OR_STEAL, LAST_DIE, CROWDED), (True, False)):
        state = position(**fields)
        sit(table, len(state.stacks))
        for move, prospect in BOARD.offer(state.view()).items():
            if is_offered:
                offer(table, state)
            else:
                table.evaluate("(frame) => board.show(frame)", BOARD.position(state, None))
            tiles, dice = table.evaluate(
                f"""(move) => (board.point(move), [{marked}.map((tile) => +tile.dataset.tile),
                  box.querySelectorAll(".hm-pick[data-mark]").length])""",
                move,
            )
            assert tiles == ([prospect["tile"]] if "tile" in prospect else [])
            assert dice == state.roll.counts[int(move[0])]


WATCH = f"""async (frames) => {{
  const seen = [], numbers = (nodes) => [...nodes].map((node) => +node.dataset.tile);
  for (const frame of frames) {{
    await board.advance(frame);
    seen.push({{
      grill: numbers(box.querySelectorAll(".hm-grill [data-tile]")),
      tops: numbers(box.querySelectorAll(".hm-player [data-tile]:last-child")),
      scores: [...box.querySelectorAll(".hm-score")].map((node) => +node.textContent),
      fixed: JSON.stringify(({BOXES})("{FIXED}")),
      overflowing: ({OVERFLOWING})(),
      words: board.describe(frame),
    }});
  }}
  return seen;
}}"""


@pytest.mark.long
@pytest.mark.parametrize(("players", "rules"), [(2, Rules()), (7, Rules(False, False, 30))])
def test_every_frame_of_a_game_shows_the_true_table_in_the_same_places(table, players, rules):
    steps = list(played(players, players, rules))
    sit(table, players)
    seen = table.evaluate(WATCH, [BOARD.step(*step, None).frame for step in steps])
    assert len({frame["fixed"] for frame in seen}) == 1
    for (before, _, after), frame in zip(steps, seen, strict=True):
        assert frame["grill"] == list(after.grill)
        assert frame["tops"] == [stack[-1] for stack in after.stacks if stack]
        assert (frame["scores"], frame["overflowing"]) == (after.scores(), [])
        assert frame["words"].startswith("You ") == (before.player == 0)
    assert "bust" in dict(table.evaluate("told.lessons"))


@pytest.mark.long
def test_steps_are_told_in_sentences_and_a_motion_can_be_cut_short(table):
    sit(table, 4, you=1, speed=1)
    frames = [frame_after(TAKE_OR_STEAL, move) for move in ("4 roll", "4 steal")]
    frames.append(frame_after(LAST_DIE | {"stacks": [[36], [], [], []]}, "2 stop"))
    assert table.evaluate("(frames) => frames.map(board.describe)", frames) == [
        "ada keeps two 4s and rolls on.",
        "ada keeps two 4s and steals tile 28 from you.",
        "ada keeps two 2s and stops. Bust: no worm. "
        "Tile 36 goes back to the grill and is turned over.",
    ]
    cut_short = """async ([start, frame]) => {
      board.show(start);
      const drawn = box.innerText, moving = board.advance(frame);
      const travels = document.getAnimations().some(({ effect }) => effect.target.dataset.tile);
      board.show(start);
      await moving;
      return [travels, document.getAnimations().length, box.innerText === drawn];
    }"""
    start = BOARD.position(position(**TAKE_OR_STEAL), None)
    for frame in frames[1:]:
        assert table.evaluate(cut_short, [start, frame]) == [True, 0, True]


@pytest.mark.long
@pytest.mark.parametrize(("scheme", "size"), [("light", PHONE), ("dark", LAPTOP)])
def test_a_screen_reader_learns_the_position_and_axe_finds_nothing(table, scheme, size):
    def findings():
        return table.evaluate(
            "axe.run(box).then((found) => found.violations.map((v) => v.id + v.nodes[0].html))"
        )

    table.evaluate(_axe())
    table.emulate_media(color_scheme=scheme)
    for fields, face in ((DOOMED, "6"), (CROWDED, "5"), (TAKE_OR_STEAL, "4")):
        state = position(**fields)
        sit(table, len(state.stacks), size)
        offer(table, state)
        table.keyboard.press(face)
        assert findings() == []
    spoken = table.locator("#box").aria_snapshot()
    assert "heron has 3 worms, with tile 28 on top, over 24." in spoken
    assert "Keep two 4s for a total of 28. Roll 2 dice 25% risk of a bust" in spoken
    sit(table, 3, size)
    table.evaluate("(frame) => board.show(frame)", frame_after(LAST_DIE, "2 stop"))
    assert findings() == []
