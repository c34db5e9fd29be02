"""These tests open both report.html and the served pages in Chromium."""

import json
import re

import pytest

from tests.kit import Desk
from tests.looks import check_looks

NASTY = "</script><img src=x onerror=alert(1)>"
LONG, LEFTWARD = "Maximiliane Featherstonehaugh the Worm Collector", "בוט חכם"
SEED = 918273645546372819
BRITTLE = f"""
    assert view.turn < 20 or len(view.grill) % 2, {NASTY!r}
    return view.moves[-1] if view.turn < 20 else None
"""


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("report"))
    desk.bot("nasty.py", "return view.moves[-2 + (len(view.moves) < 2)]", name=NASTY)
    desk.bot("brittle.py", BRITTLE.replace("20", "9"))
    desk.bot("wobbly.py", "assert view.round < 2\nreturn view.moves[0]", game="grabby")
    named = [{"name": LONG, "bot": "greedy"}, {"name": LEFTWARD, "bot": "threshold"}]
    tournaments = [
        {"game": "heckmeck", "games": 8, "bots": [*named, {"from": "subs"}]},
        {
            "game": "grabby",
            "games": 3,
            "players": 3,
            "rules": {"max_rounds": 8},
            "bots": ["odds", "reader", "random", "wobbly"],
        },
    ]
    config = {"seed": SEED, "plugins": [str(desk.folder / "subs")], "tournaments": tournaments}
    desk.write("cup.yaml", json.dumps(config))
    desk.run(report=True)
    desk.url = desk.serve("run")[1]
    lines = desk.arena("export", "run", "--all").stdout.splitlines()
    desk.by_id = {game["permanent_id"]: game for game in map(json.loads, lines)}
    yield desk
    desk.stop()


@pytest.fixture(params=["file", "served"])
def home(request, contest, page):
    page.goto(
        contest.url if request.param == "served" else (contest.folder / "run/report.html").as_uri()
    )
    return page


def follow(page, text, within="main"):
    page.locator(f"{within} a:visible", has_text=text).first.click()


def watched(page, contest):
    page.locator("#steps [aria-current]").wait_for()
    return contest.by_id[re.search(r"p[a-z2-7]{12}-\d+-\d+", page.url)[0]]


def step(page):
    shown = int(page.inner_text("#link").split()[1])
    assert page.url.endswith(f"step={shown}")
    return shown


@pytest.mark.parametrize(
    "home", ["file", pytest.param("served", marks=pytest.mark.long)], indirect=True
)
def test_every_page_is_fit_to_be_seen(home, contest):
    check_looks(home)
    follow(home, "For a projector")
    home.locator(".projector:visible").wait_for()
    check_looks(home, every_way=False)
    home.go_back()
    follow(home, "brittle")
    home.locator(".cause:visible").first.wait_for()
    check_looks(home)
    follow(home, LONG, ".bars")
    home.locator(".games a:visible").first.wait_for()
    check_looks(home, every_way=False)
    home.locator(".games a:visible").first.click()
    watched(home, contest)
    home.keyboard.press("m")
    check_looks(home)
    assert home.locator("img").count() == 0


def test_two_clicks_lead_to_a_loss_against_the_winner_and_back_again(home, contest):
    home.fill("#search", "חכם")
    assert home.locator(".standings tbody tr:visible").count() == 1
    follow(home, LEFTWARD)
    follow(home, "A loss against the winner")
    game = watched(home, contest)
    assert (game["players"][game["ranks"].index(1)], game["faults"]) == (LONG, [])
    assert LEFTWARD in game["players"]
    home.click("#turn")
    home.click("h1:visible")
    home.keyboard.press("ArrowRight")
    at, board = step(home), home.inner_html("#board")
    home.go_back()
    home.locator("h1:visible", has_text=LEFTWARD).wait_for()
    home.go_forward()
    watched(home, contest)
    assert (step(home), home.inner_html("#board")) == (at, board)


def test_the_viewer_tells_each_step_and_jumps(home, contest):
    follow(home, LONG)
    follow(home, "Best win")
    game = watched(home, contest)
    lines = home.locator("#steps > div").all_text_contents()
    for played, line in zip(game["steps"], lines[1:], strict=True):
        assert (played.get("move") or " ".join(map(str, played["chance"]))) in line
    home.keyboard.press("m")
    assert "Better was" in home.inner_text("#verdict")
    assert game["steps"][step(home) - 1]["move"] in home.inner_text("#caption")
    home.locator("#steps > div", has_text="is turned over").first.click()
    assert (home.text_content(".event"), home.locator(".tile.marked").count() > 0) == ("Bust", True)
    box = home.locator("#graph").bounding_box()
    home.click("#graph", position={"x": box["width"] / 2, "y": 20})
    assert step(home) == pytest.approx(len(lines) / 2, abs=2)
    home.select_option("#speed", label="Rush")
    home.locator("#slider").fill(str(len(lines) - 4))
    home.click("#play")
    home.locator("#verdict", has_text=f"The winner: {LONG}").wait_for()
    assert step(home) == len(game["steps"])


def test_a_pairing_is_filtered_from_its_cell(home, contest):
    home.locator("#t1 .heat a").first.click()
    one, other = (home.inner_text(f"[data-slot={name}]") for name in ("bot", "other"))
    for words, ranks in (("Wins", (1, 2)), ("Losses", (2, 1))):
        follow(home, words)
        home.locator("[aria-current=page]", has_text=words).wait_for()
        ids = home.locator(".games li").evaluate_all("all => all.map(row => row.dataset.id)")
        games = [dict(zip(g["players"], g["ranks"])) for g in map(contest.by_id.get, ids)]
        assert {(game[one], game[other]) for game in games} == {ranks}
    follow(home, "Biggest swings")
    home.locator("[aria-current=page]", has_text="swings").wait_for()
    swings = home.locator("[data-swing]").evaluate_all("all => all.map(s => s.dataset.swing)")
    assert swings == sorted(swings, reverse=True) != []


def test_each_cause_has_its_replay_and_the_blame_lies_with_its_bot(home, contest):
    follow(home, "brittle")
    home.locator(".cause:visible").first.wait_for()
    for number, words in enumerate(
        home.locator(".cause:visible > p:first-child").all_inner_texts()
    ):
        home.locator(".cause:visible a").nth(number).click()
        assert watched(home, contest)["faults"][0]["message"] in words
        assert "Fault of brittle" in home.inner_text("#verdict")
        home.go_back()
    assert number == 1
    follow(home, "Standings")
    follow(home, "wobbly")
    follow(home, "Watch it")
    watched(home, contest)
    assert home.locator("#players li", has_text="(fault)").inner_text().split()[1] == "wobbly"
    home.keyboard.press("ArrowRight")
    assert "A stand-in for wobbly" in home.inner_text("#caption")
    home.locator("#steps > div", has_text="loses a button").first.click()
    assert "loses a button" in home.inner_text("#board")
    assert "the sum is" in home.inner_text("#board")


@pytest.mark.parametrize(
    ("room", "opponent"), [pytest.param(0, LEFTWARD, marks=pytest.mark.long), (1, "wobbly")]
)
def test_a_whole_game_is_played_by_clicking(page, contest, room, opponent):
    page.goto(f"{contest.url}play")
    check_looks(page, every_way=False)
    form = page.locator("form").nth(room)
    form.locator("[name=opponent]").first.select_option(label=opponent)
    form.locator("button").click()
    page.click("#hint")
    page.locator(".hinted").wait_for()
    check_looks(page, every_way=False)
    page.keyboard.press("Enter")
    move, review = page.locator("#moves [data-move]"), page.locator("#review h2")
    while move.or_(review).first.wait_for() or not review.count():
        move.last.click()
    # A person's dice are secret and have no seed to give, so the game may end in any way.
    seats = page.locator("#players li").all()
    places = {seat.locator("bdi").inner_text(): int(seat.inner_text()[-1]) for seat in seats}
    first, verdict = [n for n in places if places[n] == 1], page.locator("#verdict > :last-child")
    is_shared = len(first) > 1
    title = "Level at the top" if is_shared else "The winner"
    ours = "You share first place" if is_shared else "You won"
    assert verdict.inner_text().partition(":")[0] == title
    assert verdict.locator("bdi").all_inner_texts() == first
    place = places["Your seat"]
    assert review.inner_text() == (ours if place == 1 else f"You finished in place {place}")
    assert "gave away" in page.inner_text("#review")
    check_looks(page, every_way=False)


def test_the_seed_is_shown_only_on_request_and_no_folder_ever(contest):
    report = contest.folder / "run/report.html"
    contest.arena("report", "run", "--with-seed")
    assert str(SEED) in report.read_text()
    contest.arena("report", "run")
    assert str(SEED) not in report.read_text()
    assert str(contest.folder) not in report.read_text()


def test_a_long_game_says_that_it_is_cut_and_the_server_has_the_rest(desk, page):
    rules = {"buttons": 400, "max_rounds": 260}
    desk.config(["odds", "random"], "grabby", 2, {"isolation": "none"}, rules=rules)
    desk.run(report=True)
    game = desk.games()[0]
    page.goto(f"{(desk.folder / 'run/report.html').as_uri()}#game={game['id']}")
    assert f"steps 0 to 1499 of {len(game['steps'])}" in page.inner_text("#cut")
    page.goto(f"{desk.serve('run')[1]}games/{game['id']}")
    page.click("#last")
    page.locator("#verdict", has_text="The winner: odds").wait_for()


@pytest.mark.parametrize("told", ["{} and {}", "{}, {} and {}"])
def test_those_level_at_the_top_are_told_apart(desk, page, told):
    names = ["Ann Lee", LEFTWARD, "Bo"][: told.count("{}")]
    desk.bot("meek.py", "return next(move for move in view.moves if move.action == 'stop')")
    bots = [{"name": name, "bot": "meek"} for name in names]
    settings = {"players": len(names), "rules": {"max_turns": len(names)}}
    desk.config(bots, games=len(names), top={"isolation": "none"}, **settings)
    desk.run(report=True)
    game = desk.games()[0]
    assert set(game["ranks"]) == {1}
    page.goto(f"{(desk.folder / 'run/report.html').as_uri()}#game={game['id']}")
    page.click("#last")
    verdict = page.inner_text("#verdict > :last-child")
    assert verdict == "Level at the top: " + told.format(*game["players"])
