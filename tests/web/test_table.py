"""These tests play against bots in Chromium. A person's luck has no seed, so any game may come."""

import re
import time
from itertools import pairwise

import pytest

from tests.looks import DESKTOP, FINDINGS, PHONE, check_looks
from tests.web.tables import CHOICES, MOVES, Seat, serve_short_games

pytestmark = pytest.mark.long

WATCH = """() => {
  const places = new Map(), caption = document.querySelector("#table-caption");
  Object.assign(window, {captions: [], shifted: []});
  const look = () => {
    for (const control of document.querySelectorAll("#table button, #table-board")) {
      if (!control.checkVisibility({visibilityProperty: true})) continue;
      const {x, y, width, height} = control.getBoundingClientRect();
      const place = [x, y, width, height].map(Math.round).join();
      if (place !== (places.get(control) ?? place)) shifted.push(control.outerHTML);
      places.set(control, place);
    }
    const {scrollWidth, scrollHeight} = document.documentElement;
    if (scrollWidth > innerWidth || scrollHeight > innerHeight) shifted.push("The page scrolls.");
  };
  const changes = {childList: true, subtree: true};
  new MutationObserver(look).observe(document.querySelector("#table"), changes);
  const note = () => captions.push([caption.textContent, performance.now()]);
  new MutationObserver(note).observe(caption, changes);
}"""
FOCUS_IS_ON_A_CONTROL = "document.activeElement.matches('[data-move], [data-choice]')"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    desk = serve_short_games(tmp_path_factory.mktemp("tables"))
    yield desk.url
    desk.stop()


@pytest.fixture
def seat(page):
    page.set_viewport_size(PHONE)
    return Seat(page)


def tap(devtools, control):
    box = control.bounding_box()
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    devtools.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize(("game", "players"), [("heckmeck", 2), ("grabby", 4)])
def test_a_game_is_played_by_touch_and_every_step_is_shown_in_place(seat, site, game, players):
    page, devtools = seat.page, seat.page.context.new_cdp_session(seat.page)
    devtools.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    seat.sit_down(site, game, players)
    assert seat.may_move(skip=False)
    board, before = page.locator("#table-board").bounding_box(), len(seat.log())
    assert (board["width"], board["height"]) == (344, 430)
    assert page.inner_text("#table-banner").startswith("Your turn. ")
    page.evaluate(WATCH)
    while seat.may_move(skip=False):
        tap(devtools, seat.control())
        page.wait_for_timeout(100)
    captions, times = zip(*page.evaluate("captions"))
    assert list(captions) == seat.log()[before:]
    assert min(later - earlier for earlier, later in pairwise(times)) > 100
    assert page.evaluate("shifted") == []
    assert not re.search(r"\d (roll|stop)\b|bet \d|remove \d|[Ss]eat", " ".join(captions))

    rows = [row.split("\t") for row in page.locator("#table-scores tr").all_inner_texts()]
    winners = [name for place, name, _ in rows if place == "1"]
    title = page.inner_text("#table-result-title")
    assert len(rows) == players
    assert {name for _, name, _ in rows if name in title} == set(winners)
    assert "limit on its length" in page.inner_text("#table-reasons")
    check_looks(page, every_way=False)


@pytest.mark.parametrize("game", ["heckmeck", "grabby"])
def test_a_game_is_played_by_keys_and_its_review_criticises_no_hint(seat, site, game):
    page = seat.page
    page.set_viewport_size(DESKTOP)
    seat.sit_down(site, game)
    hints = []
    while seat.may_move():
        assert page.evaluate(FOCUS_IS_ON_A_CONTROL)
        page.keyboard.press("h")
        assert re.fullmatch(r"Hint: [A-Z].*\.", page.inner_text("#table-hint").strip())
        hints.append(page.text_content("#table-hint code"))
        if len(hints) == 1 and game == "heckmeck":
            check_looks(page, every_way=False)
        page.wait_for_timeout(250)
        page.keyboard.press("Enter")
    assert seat.sent == hints
    page.wait_for_selector("#table-result:not(.settling)")
    page.wait_for_timeout(250)
    while not page.evaluate("document.activeElement.id === 'table-open-review'"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_selector("#table-review-title:focus")
    assert page.input_value("#reader") == "0"
    assert page.locator("#moments li").count() == 0
    check_looks(page, every_way=False)


@pytest.mark.parametrize("game", ["heckmeck", "grabby"])
def test_a_double_click_on_the_pieces_makes_at_most_one_move(seat, site, game):
    page = seat.page
    seat.sit_down(site, game)
    assert seat.may_move()
    for choice in page.locator(CHOICES).element_handles():
        choice.dblclick(force=True)
    assert seat.sent == []
    while seat.may_move(skip=False):
        page.dblclick("#table-ask")
        before = len(seat.sent)
        control = seat.control()
        is_move = control.get_attribute("data-move") is not None
        control.dblclick()
        page.dblclick("#table-skip:visible, #table-result-title:visible", force=True)
        assert len(seat.sent) - before <= is_move
    page.wait_for_selector("#table-result:not(.settling)")
    page.wait_for_timeout(500)
    begun = []
    page.on("request", lambda request: request.url.endswith("/play") and begun.append(request))
    with page.expect_navigation():
        page.dblclick("#table-result .primary")
    assert len(begun) == 1


def double_click_the_pages_controls(seat):
    page = seat.page
    page.dblclick("#table-note-button")
    for sheet in ("rules", "history", "menu"):
        page.dblclick(f"#table [data-open={sheet}]")
        assert page.locator("dialog[open]").get_attribute("id") == f"table-{sheet}"
        page.keyboard.press("1")
        assert page.evaluate(FINDINGS) == []
        page.locator("dialog[open] [aria-label=Close]").dblclick()
    assert seat.sent == []


def test_a_gesture_from_before_an_offer_makes_no_move_in_it(seat, site):
    page, devtools = seat.page, seat.page.context.new_cdp_session(seat.page)
    seat.sit_down(site, "long")
    assert seat.may_move()
    page.keyboard.down("Enter")
    assert seat.may_move()
    for _ in range(3):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    assert len(seat.sent) == 1

    # The answer is slow, and a click begins before it and is delivered after it.
    held = []
    page.route("**/move", lambda route: held.append(route), times=1)
    seat.move()
    for control in page.locator("#table-board button:visible").element_handles()[:8]:
        control.click(force=True)
    page.wait_for_selector("#table-banner:has-text('on its way')")
    early = time.time()
    held[0].continue_()
    assert seat.may_move()
    box = page.locator(MOVES).first.bounding_box()
    click = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    click |= {"button": "left", "clickCount": 1}
    for pressed, moves in ((early, 2), (time.time() + 0.5, 3)):
        for kind in ("mousePressed", "mouseReleased"):
            devtools.send("Input.dispatchMouseEvent", click | {"type": kind, "timestamp": pressed})
        page.wait_for_timeout(200)
        assert len(seat.sent) == moves


def test_trouble_is_explained_and_has_a_way_on(seat, site, chromium):
    page = seat.page
    seat.sit_down(site, "long")
    assert seat.may_move()
    page.context.set_offline(True)
    page.click("#table-ask")
    assert page.inner_text("#table-hint").startswith("Hint: Turn")
    seat.move()
    page.wait_for_selector("#table-note:has-text('Your move is kept')")
    page.context.set_offline(False)
    assert seat.may_move()
    assert (len(set(seat.sent)), page.inner_text("#table-note")) == (1, "")
    assert sum(line.startswith("You dial") for line in seat.log()) == 1

    other = Seat(chromium.new_page(reduced_motion="reduce"))
    other.page.goto(page.url)
    assert other.may_move()
    other.page.locator(MOVES).last.click()
    assert other.may_move()
    seat.move()
    page.wait_for_selector("#table-note:has-text('another tab')")
    assert seat.may_move()
    assert seat.log() == other.log()

    other.page.click("[data-open=menu]")
    other.page.click("#table-leave")
    other.page.get_by_text("Keep playing").click()
    assert other.page.request.get(page.url).ok
    other.page.click("[data-open=menu]")
    other.page.click("#table-leave")
    other.page.get_by_role("button", name="Leave", exact=True).click()
    other.page.wait_for_selector("#lobby")
    other.page.close()
    seat.move()
    page.wait_for_selector("#table-closed[open]:not(.settling)")
    check_looks(page, every_way=False)
    with page.expect_navigation():
        page.click("#table-closed .primary")
    assert seat.may_move()
    assert all("Failed to load resource" in line for line in page.trouble)
    page.trouble.clear()


def test_the_lobby_tips_and_a_fault_tell_a_newcomer_what_is_going_on(seat, site):
    page = seat.page
    page.goto(f"{site}play")
    assert page.locator("#lobby button").first.inner_text() == "Play against threshold"
    rows = [" ".join(row.split()) for row in page.locator(".opponents label").all_inner_texts()]
    assert rows[1] == "threshold bundled Start here Easy"
    assert re.fullmatch(r"greedy bundled Medium · \d+ Elo", rows[2])
    seat.sit_down(site, "grabby", tips=True, opponent="wobbly")
    assert seat.may_move(skip=False)
    tip = page.inner_text("#table-note-text")
    assert tip.startswith("Tip: ")
    check_looks(page, every_way=False)
    page.set_viewport_size(PHONE)
    double_click_the_pages_controls(seat)
    page.goto(f"{site}play")
    check_looks(page, every_way=False)
    page.get_by_text("Go on with your game of Grabby").click()
    assert seat.may_move(skip=False)
    assert page.inner_text("#table-note-text") != tip

    while not page.locator("[data-kind=fault]").count():
        seat.move()
        assert seat.may_move()
    page.click("#table-ask")
    assert "forfeits the game, and a stand-in" in page.inner_text("#table-note-text")
    while seat.may_move():
        seat.move()
    assert page.inner_text("#table-result-title") == "You win by forfeit"
    assert "wobbly (fault)" in page.inner_text("#table-scores")
    assert any(line.startswith("A stand-in for wobbly") for line in seat.log())
