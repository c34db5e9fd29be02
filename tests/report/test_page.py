"""These tests open both report.html and the served pages in Chromium."""

import json
import re

import pytest

from tests.kit import Desk
from tests.looks import PHONE, check_looks
from tests.reports import all_text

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
@pytest.mark.long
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
    follow(home, "Rules", "header")
    home.locator("[data-rules]:visible").wait_for()
    check_looks(home, every_way=False)
    if home.url.startswith("file:"):
        follow(home, "Replays", "header")
        home.locator("#find-games").wait_for()
        check_looks(home, every_way=False)


def test_two_clicks_lead_to_a_loss_against_the_winner_and_back_again(home, contest):
    home.fill("#search", "חכם")
    assert home.locator(".standings tbody tr:visible").count() == 1
    follow(home, LEFTWARD)
    follow(home, "A loss against the winner")
    game = watched(home, contest)
    assert (game["players"][game["ranks"].index(1)], game["faults"]) == (LONG, [])
    assert LEFTWARD in game["players"]
    home.click("#turn")
    home.keyboard.press("ArrowRight")
    at, board = step(home), home.inner_html("#board")
    home.go_back()
    home.locator("h1:visible", has_text=LEFTWARD).wait_for()
    home.go_forward()
    watched(home, contest)
    assert (step(home), home.inner_html("#board")) == (at, board)


@pytest.mark.parametrize(("table", "titles"), [(1, ("Wins", "Losses")), (2, ("Ahead", "Behind"))])
@pytest.mark.long
def test_a_pairing_has_true_counts_and_only_lists_with_a_game_are_links(
    home, contest, table, titles
):
    home.locator(f"#t{table} .heat a").first.click()
    home.locator(".score:visible").wait_for()
    one, other = home.locator("h1:visible bdi").all_inner_texts()
    ranks = {id: dict(zip(g["players"], g["ranks"])) for id, g in contest.by_id.items()}
    leads = {id: at[other] - at[one] for id, at in ranks.items() if {one, other} <= set(at)}
    assert f"Of their {len(leads)} games" in home.inner_text(".score")
    for show, title, sign in zip(("wins", "losses"), titles, (1, -1)):
        games = {id for id, lead in leads.items() if lead * sign > 0}
        chip = home.locator(f"[data-show={show}]")
        label = chip.inner_text().split()
        assert label[:2] == [title, str(len(games))]
        here = int(label[2].strip("(").replace("none", "0")) if label[2:] else len(games)
        assert bool(chip.get_attribute("href")) == bool(here)
        if here:
            chip.click()
            home.locator(f"[data-show={show}][aria-current]").wait_for()
            ids = home.locator(".games li:visible").evaluate_all(
                "all => all.map(r => r.dataset.id)"
            )
            assert len(ids) == here and set(ids) <= games
    follow(home, "Biggest swings")
    home.locator("[aria-current=page]", has_text="swings").wait_for()
    swings = home.locator("[data-swing]").evaluate_all("all => all.map(s => s.dataset.swing)")
    assert swings == sorted(swings, reverse=True)


@pytest.mark.long
def test_a_game_leads_to_its_bots_its_pairing_and_its_rules(home, contest):
    follow(home, "reader")
    follow(home, "Worst loss")
    game = watched(home, contest)
    for link, heading in (
        ("#game-title a >> nth=1", game["players"][1]),
        ("#to-pairing", "reader against"),
        ("#to-rules", "The rules of Grabby"),
    ):
        home.click(link)
        home.locator("h1:visible:not(#game-title)", has_text=heading).wait_for()
        if link != "#to-rules":
            home.go_back()
            watched(home, contest)
    assert home.inner_text("tr:visible:has-text('max_rounds')").split()[1] == "8"


@pytest.mark.long
def test_back_finds_the_list_of_replays_with_its_search_and_place(page, contest):
    page.set_viewport_size(PHONE)
    page.goto(f"{(contest.folder / 'run/report.html').as_uri()}#replays")
    page.fill("#find-games", "ODDS wob")
    rows = page.locator(".games a:visible")
    found = rows.all_inner_texts()
    assert found and all("odds" in row and "wobbly" in row for row in found)
    page.fill("#find-games", "e")
    rows.last.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    rows.last.click()
    watched(page, contest)
    page.go_back()
    rows.first.wait_for()
    assert (page.input_value("#find-games"), page.evaluate("scrollY")) == ("e", top) != ("e", 0)


def test_an_address_that_the_file_lacks_says_so(page, contest):
    for address in ("game=constructor", "pair=a-b"):
        page.goto(f"{(contest.folder / 'run/report.html').as_uri()}#{address}")
        page.locator(".note:visible", has_text=re.compile("This file (does not|has no)")).wait_for()


@pytest.mark.long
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
    assert "wobbly" in home.inner_text("#verdict")
    home.keyboard.press("ArrowRight")
    assert "stand-in" in home.inner_text("#caption")


def test_the_seed_is_shown_only_on_request_and_no_folder_ever(contest):
    report = contest.folder / "run/report.html"
    contest.arena("report", "run", "--with-seed")
    assert str(SEED) in report.read_text()
    contest.arena("report", "run")
    assert str(SEED) not in all_text(report)
    assert str(contest.folder) not in all_text(report)


def test_a_long_game_says_that_it_is_cut_and_the_server_has_the_rest(desk, page):
    rules = {"buttons": 400, "max_rounds": 260}
    desk.config(["odds", "random"], "grabby", 2, {"isolation": "none"}, rules=rules)
    desk.run(report=True)
    game = desk.games()[0]
    page.goto(f"{(desk.folder / 'run/report.html').as_uri()}#game={game['id']}")
    page.locator("#cut", has_text=f"steps 0 to 1499 of {len(game['steps'])}").wait_for()
    page.goto(f"{desk.serve('run')[1]}games/{game['id']}")
    page.click("#last")
    page.locator("#verdict", has_text="odds won").wait_for()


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
    assert told.format(*game["players"]) + " share first place" in page.text_content("#remark")
