"""These tests watch and review served games in Chromium."""

import json
import re

import pytest

from tests.kit import Desk
from tests.looks import check_looks

pytestmark = pytest.mark.long

PHONE = {"width": 360, "height": 640}
CONTROLS = """() => [...document.querySelectorAll("#viewer :is(button, select, input)")]
  .filter((one) => !one.closest("#board, #two-moves"))
  .map((one) => one.getBoundingClientRect()).map((box) => [box.x, box.y + scrollY, box.width])"""
IN_VIEW = """(id) => {
  const box = document.getElementById(id).getBoundingClientRect();
  return box.top >= -1 && box.bottom <= innerHeight + 1;
}"""


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("viewer"))
    desk.bot("brittle.py", "assert view.turn < 4, '<b>oops'\nreturn view.moves[-1]")
    desk.bot("wobbly.py", "assert view.round < 2\nreturn view.moves[0]", game="grabby")
    crowd = ["odds", "reader", "random"]
    tournaments = {
        "duel": {"game": "heckmeck", "bots": ["greedy", "random"]},
        "forfeit": {"game": "heckmeck", "bots": ["greedy", "brittle"]},
        "crowd": {"game": "grabby", "players": 3, "bots": crowd, "rules": {"max_rounds": 6}},
        "stand-in": {"game": "grabby", "players": 3, "bots": ["odds", "reader", "wobbly"]},
        "long": {
            "game": "grabby",
            "bots": ["odds", "random"],
            "rules": {"buttons": 400, "max_rounds": 260},
        },
    }
    listed = [{"name": n, "games": t.get("players", 2), **t} for n, t in tournaments.items()]
    config = {"seed": 3, "isolation": "none", "plugins": ["subs"], "tournaments": listed}
    desk.write("cup.yaml", json.dumps(config))
    desk.run()
    desk.url = desk.serve("run")[1]
    lines = desk.arena("export", "run", "--all").stdout.splitlines()
    desk.game = {game["tournament"]: game for game in map(json.loads, lines)}
    yield desk
    desk.stop()


@pytest.fixture
def watch(contest, page):
    def watch(tournament, fragment=""):
        game = contest.game[tournament]
        page.goto(f"{contest.url}games/{game['permanent_id']}#{fragment}")
        page.locator("#steps [aria-current]").wait_for()
        return game

    return watch


def step(page):
    return int(page.inner_text("#link").split()[1])


def numbers(text):
    return [int(number) for number in re.findall(r"(\d+)(?:%| point)", text)]


def test_a_readers_link_opens_on_their_costliest_move_in_view_on_a_phone(contest, page, watch):
    page.set_viewport_size(PHONE)
    seat = contest.game["duel"]["players"].index("random")
    game = watch("duel", f"seat={seat}")
    at, marked = step(page), page.inner_html("#board")
    costs = numbers(page.inner_text("#moments"))
    cost, played, better = numbers(page.inner_text("#verdict"))
    assert (len(costs), costs, cost) == (3, sorted(costs, reverse=True), costs[0])
    assert better - played == cost
    assert re.search("random.s next move .* its chance to win", page.inner_text("#verdict"))
    assert game["steps"][at]["seat"] == seat
    terminal = contest.arena("replay", "run", game["id"], "--step", at).stdout
    assert float(re.search(r"cost of ([\d.]+)", terminal)[1]) == pytest.approx(cost, abs=0.55)
    page.wait_for_function("() => scrollY > 0")
    assert page.evaluate(IN_VIEW, "verdict")
    assert page.evaluate(IN_VIEW, "board")
    assert sum(numbers(page.inner_text("#players"))) == 100

    page.click("#played-move")
    assert step(page) == at + 1
    assert game["steps"][at]["move"] not in page.inner_text("#viewer")
    page.check("#notation")
    assert page.inner_text("#caption code") == game["steps"][at]["move"]
    page.click("#better-move")
    assert step(page) == at
    page.select_option("#reader", label="greedy")
    assert f"seat={1 - seat}" in page.url
    assert page.inner_html("#board") != marked
    page.select_option("#reader", label="random")
    page.locator("#moments button").last.dblclick()
    assert numbers(page.inner_text("#verdict"))[0] == costs[2]
    assert page.evaluate(IN_VIEW, "verdict")
    check_looks(page)


@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 800}])
def test_thirty_clicks_give_step_thirty_and_no_control_moves(page, watch, size):
    page.set_viewport_size(size)
    page.emulate_media(reduced_motion="no-preference")
    watch("crowd")
    page.locator("#next").scroll_into_view_if_needed()
    box, controls = page.locator("#next").bounding_box(), page.evaluate(CONTROLS)
    for _ in range(30):
        page.mouse.click(box["x"] + 9, box["y"] + 9)
        assert page.evaluate(CONTROLS) == controls
    assert step(page) == 30
    page.keyboard.press("End")
    assert page.evaluate(CONTROLS) == controls
    assert "limit on length" in page.inner_text("#verdict")
    assert "need not add up" in page.inner_text("#aim")


def test_marks_differ_by_cost_and_player_and_lead_to_their_moves(page, watch):
    game = watch("duel")
    marks = page.locator("#graph .dot").evaluate_all(
        """all => all.map((dot) => [parseInt(dot.title.split(": ")[1]), dot.offsetWidth,
             dot.dataset.seat, getComputedStyle(dot, "::before").backgroundColor])"""
    )
    widths = [width for _, width, _, _ in sorted(marks)]
    assert widths == sorted(widths)
    assert widths[0] < widths[-1]
    assert len({(seat, colour) for *_, seat, colour in marks}) == len({m[3] for m in marks}) == 2
    page.click("#graph [data-order='1']")
    assert numbers(page.inner_text("#verdict"))[0] == numbers(page.inner_text("#moments"))[0]
    page.keyboard.press("m")
    loser = game["ranks"].index(2)
    assert game["steps"][step(page)]["seat"] == loser


def test_a_move_that_followed_a_hint_is_not_criticised(page, watch):
    watch("duel")
    steps = "all => all.map((button) => Number(button.dataset.step))"
    worst, *others = page.locator("#moments button").evaluate_all(steps)

    def with_hint(route):
        text = route.fetch().text().replace('"frames":', f'"hinted":[{worst}],"frames":')
        route.fulfill(body=text, content_type="text/html")

    page.route("**/games/*", with_hint)
    page.reload()
    assert page.locator("#moments button").evaluate_all(steps)[:2] == others
    assert page.locator(f"#graph [data-step='{worst}'], #step-{worst + 1} .cost").count() == 0


def test_playing_shows_every_step_and_ends_with_the_result(contest, page, watch):
    last = len(contest.game["duel"]["steps"])
    game = watch("duel", f"step={last - 8}")
    page.evaluate("""() => {
      window.seen = [];
      const link = document.getElementById("link");
      new MutationObserver(() => seen.push(link.textContent)).observe(link, {childList: true});
    }""")
    page.select_option("#speed", label="Rush")
    page.click("#play")
    winner = game["ranks"].index(1)
    page.locator("#verdict", has_text=f"{game['players'][winner]} won").wait_for()
    assert page.evaluate("seen") == [f"Step {at} of {last}" for at in range(last - 7, last + 1)]
    assert f"({game['scores'][winner]:g})" in page.inner_text("#verdict")
    assert page.inner_text("#play") == "Play"


def test_a_fault_is_explained_and_ends_the_figures(page, watch):
    watch("forfeit")
    assert "greedy won by forfeit" in page.inner_text("#verdict")
    assert "<b>oops" in page.inner_text("#verdict")
    assert not numbers(page.inner_text("#players"))
    game = watch("stand-in")
    assert step(page) == game["faults"][0]["step"]
    assert "a stand-in plays on at random" in page.inner_text("#verdict")
    check_looks(page, every_way=False)
    page.keyboard.press("ArrowRight")
    assert "A stand-in for wobbly" in page.inner_text("#caption")
    assert not numbers(page.inner_text("#players") + page.inner_text("#verdict"))


def test_a_hidden_result_is_given_away_by_nothing_and_stays_hidden(page, watch):
    game = watch("stand-in", "seat=0&hide=1")
    for key in ("End", "m", "ArrowRight"):
        page.keyboard.press(key)
    assert (page.inner_text("#link"), page.locator("#steps > div").count()) == ("Step 1", 2)
    assert page.url.endswith("#hide=1&step=1")
    spoilers = rf"(?i)fault|forfeit|%|cost \d|\b{len(game['steps'])}\b"
    assert not re.search(spoilers, page.inner_text("#viewer"))
    assert page.locator("#graph, #slider, #moments").filter(visible=True).count() == 0
    check_looks(page, every_way=False)
    watch("forfeit")
    assert page.inner_text("#link") == "Step 0"
    while page.get_attribute("#turn", "aria-disabled") != "true":
        assert "Fault" not in page.inner_text("#viewer")
        page.keyboard.press("t")
    assert "greedy won" in page.inner_text("#verdict")
    page.uncheck("#hide-result")
    watch("duel")
    assert page.is_visible("#graph")


@pytest.mark.parametrize("has_clipboard", [True, False])
def test_a_link_to_a_step_is_copied(page, watch, has_clipboard):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    watch("duel", "step=7")
    page.evaluate(
        "() => { window.pasted = navigator.clipboard.readText.bind(navigator.clipboard) }"
    )
    page.evaluate("navigator.clipboard.writeText('')")
    if not has_clipboard:
        page.evaluate("delete Navigator.prototype.clipboard")
    page.click("#copy-link")
    page.locator("#copy-link", has_text="Link copied").wait_for()
    assert page.evaluate("pasted()") == page.url
    assert page.url.endswith("step=7")


def test_a_long_game_goes_on_past_its_cut_with_the_same_reader(contest, page, watch):
    seat = contest.game["long"]["ranks"].index(1)
    game = watch("long", f"seat={seat}&step=1499")
    assert f"steps 0 to 1499 of {len(game['steps'])}" in page.inner_text("#cut")
    page.click("#next")
    page.locator("#link", has_text="Step 1500").wait_for()
    assert page.input_value("#reader") == str(seat)
