"""These tests read the standings, a bot's page and the feedback in Chromium, as a student does."""

import json
import re

import pytest
from playwright.sync_api import expect

from arena.report.links import Links
from arena.report.pages import templates
from arena.report.summary import RunSummary
from arena.standings.tally import Tallies
from arena.store.reader import reading
from tests.kit import Desk
from tests.looks import PHONE, check_looks

pytestmark = pytest.mark.long
both_ways = pytest.mark.parametrize("home", ["file", "served"], indirect=True)
LONG = "Maximiliane Featherstonehaugh the Collector"


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("standings"))
    desk.bot("keyed.py", "return {}[view.total] if view.turn > 5 and view.kept else view.moves[0]")
    desk.bot("broken.py", top="import nothing_of_that_name")
    desk.bot("ada.py", "return self.rng.choice(view.moves)", game="grabby")
    two = ["greedy", {"name": LONG, "bot": "threshold"}, {"from": "subs"}]
    tournaments = [
        {"game": "heckmeck", "games": 12, "bots": two},
        {"game": "grabby", "games": 24, "players": 4, "bots": ["odds", "reader", "bluffer", "ada"]},
    ]
    config = {"seed": 3, "plugins": ["subs"], "isolation": "none", "tournaments": tournaments}
    desk.write("cup.yaml", json.dumps(config))
    desk.run(report=True)
    desk.url = desk.serve("run")[1]
    desk.tables = desk.json("standings", "run")["tournaments"]
    yield desk
    desk.stop()


@pytest.fixture
def home(request, contest, page):
    """This opens the report, or the served standings for a test that is marked `both_ways`."""
    page.set_viewport_size(PHONE)
    file = (contest.folder / "run/report.html").as_uri()
    page.goto(contest.url if getattr(request, "param", "") == "served" else file)
    return page


@pytest.fixture
def summary(contest):
    with reading(contest.folder / "run") as run:
        yield RunSummary(Tallies(run))


def open_bot(page, name):
    page.locator(".standings").get_by_role("link", name=name, exact=True).click()
    page.locator("h1:visible", has_text=name).wait_for()


def test_one_statement_at_the_top_agrees_with_each_table(home, contest):
    statements = home.locator(".statement:visible")
    assert statements.first.bounding_box()["y"] < 250
    for number, words in enumerate(statements.all_inner_texts(), 1):
        first = home.locator(f"#t{number} .standings tbody tr").first
        assert f"The bundled bot {first.locator('bdi').inner_text()} leads" in words
        assert first.locator(".next").text_content().replace(">", "over ") in words
        assert words in contest.tables[number - 1]["notes"]
        assert not re.search("leads|separate|games: ", home.inner_text(f"#t{number}"))
    assert number == 2
    marked = home.locator("#t2 .standings tbody th", has_text="bundled").locator("bdi")
    assert sorted(marked.all_inner_texts()) == ["bluffer", "odds", "reader"]
    assert "beats it in 64" in home.inner_text("#t1 .explain")
    assert "finishes ahead of it in 64" in home.inner_text("#t2 .explain")


def test_a_phone_reaches_every_column_and_explanation(home):
    assert home.locator(".top").bounding_box()["height"] <= 48
    assert home.locator(".top a", has_text="Rules").is_visible()
    assert home.locator("main [title]:visible").count() == 0
    games = home.locator("#t2 .played").first
    assert not games.is_visible()
    home.check("#all-columns")
    assert games.inner_text() == "24"
    home.click("#t2 .key summary")
    expect(home.get_by_text("At 50%, their order is a guess.").last).to_be_visible()
    check_looks(home, every_way=False)


def test_a_win_is_a_first_place_and_a_loss_is_behind_the_opponent(summary):
    section, titles = summary.sections[1], set()
    for bot in section.bots:
        for title, opponent, game, seat in section.highlights(bot):
            titles.add(title)
            assert game.players[seat] == bot.name
            if title == "Best win":
                assert (game.ranks[seat], list(game.ranks).count(1)) == (1, 1)
            else:
                assert game.ranks[seat] > game.ranks[game.players.index(opponent.name)]
    assert titles == {"A loss against the winner", "Best win", "Worst loss"}


def test_a_bot_that_always_faults_has_a_loss_against_the_winner(summary):
    section = summary.sections[0]
    keyed = section.named["keyed"]
    assert keyed.line.faults == keyed.line.games
    assert next(section.highlights(keyed)).title == "A loss against the winner"


@both_ways
def test_the_coach_speaks_in_words_and_links_to_the_bots_own_seat(home, contest):
    open_bot(home, "ada")
    moves = home.locator(".costly-moves:visible li")
    games = map(json.loads, contest.arena("export", "run", "--all").stdout.splitlines())
    players = {game["permanent_id"]: game["players"] for game in games}
    for text in moves.all_inner_texts():
        cost, left, best = map(float, re.findall(r"([\d.]+)(?:%| percentage)", text))
        assert left + cost == pytest.approx(best)
        assert "The chance of ada to" in text
        assert not re.search(r"seat \d|“(remove|bet|dial) \d", text)
    links = home.locator(".costly-moves:visible a, .highlights:visible a[href*=game]")
    assert moves.count() == 3 <= links.count()
    for href in links.evaluate_all("all => all.map((link) => link.href)"):
        id, seat = re.search(r"(p[a-z2-7]{12}-\d+-\d+).*seat=(\d)", href).groups()
        assert players[id][int(seat)] == "ada"


def test_a_group_of_faults_does_not_claim_the_first_ones_key(home, contest):
    open_bot(home, "keyed")
    (group,) = (cause for cause in contest.tables[0]["causes"] if cause["bot"] == "keyed")
    assert group["message"].endswith("KeyError: …")
    assert re.search(r"KeyError: \d+$", group["first_message"])
    shared, first = home.inner_text(".cause:visible p").splitlines()
    assert shared == f"24 faults, exception: {group['message']}"
    assert first.endswith(group["first_message"])


def test_the_heat_map_has_whole_names_and_gives_its_games_by_keyboard(home):
    names = home.locator("#t1 .heat bdi")
    assert names.all_inner_texts().count(LONG) == 2
    is_cut = (
        "(name) => name.scrollWidth > name.clientWidth || name.scrollHeight > name.clientHeight + 2"
    )
    assert names.evaluate_all(f"(all) => all.filter({is_cut}).length") == 0
    home.focus("#t1 .heat-frame")
    for key in ("ArrowRight", "ArrowRight"):
        home.keyboard.press(key)
    expect(home.locator("#t1 .readout")).to_contain_text("of keyed in 100% of their 12 games.")
    expect(home.locator("#t1 .readout")).to_be_in_viewport()
    home.keyboard.press("Tab")
    assert home.inner_text(":focus") == "See their games"
    home.keyboard.press("Shift+Tab")
    home.keyboard.press("Enter")
    home.locator("h1:visible", has_text="keyed").wait_for()


def test_a_first_tap_explains_a_cell_and_a_second_opens_it(chromium, contest):
    with chromium.new_context(viewport=PHONE, has_touch=True) as phone:
        page = phone.new_page()
        page.goto(contest.url)
        cell = page.locator("#t2 .heat a").first
        cell.tap()
        expect(page.locator("#t2 .readout")).to_contain_text("of their 24 games.")
        expect(page.locator("#t2 .readout")).to_be_in_viewport()
        cell.tap()
        page.wait_for_url("**/pairings/**")


@both_ways
def test_a_search_for_an_unrated_bot_explains_the_map_and_survives_going_back(home):
    home.fill("#search", "broken")
    assert home.locator(".heat:visible").count() == 0
    assert "only the rated bots" in home.inner_text("#t1 .unmatched:visible")
    open_bot(home, "broken")
    home.go_back()
    expect(home.locator("#search")).to_have_value("broken")
    expect(home.locator(".standings tbody tr:visible")).to_have_count(1)
    home.press("#search", "Enter")
    expect(home.locator(".standings tbody tr:visible a")).to_be_focused()


@both_ways
def test_the_projector_has_labels_and_no_menu(home):
    home.get_by_role("link", name="For a projector").first.click()
    labels = home.locator(".projector:visible thead th")
    expect(labels).to_have_text(["Place", "Bot", "Elo", "95% interval"])
    assert home.locator("a:visible").count() == 0
    check_looks(home, every_way=False)
    home.go_back()
    expect(home.locator(".top")).to_be_visible()


def test_what_a_file_lacks_is_plain_text_with_the_true_counts(summary):
    section = summary.sections[1]
    bot = section.named["ada"]
    standings, pages = (
        templates().get_template(name).make_module({"links": Links()})
        for name in ("standings.html", "bot.html")
    )
    heat = standings.heat_map(section)
    page = pages.page(summary, section, bot, list(section.highlights(bot)), None)
    assert re.findall("<a .*?</a>", heat + page) == ['<a href="#">Standings</a>']
    assert len(re.findall(r"<td class=h\d+>\d+", heat)) == 12
    assert (page.count("<td>24<"), page.count("Worst loss")) == (3, 1)


def test_the_feedback_is_fit_to_be_seen(contest, page):
    contest.arena("grades", "run", "--feedback", "pages")
    for name in ("keyed", "ada"):
        page.goto((contest.folder / f"pages/{name}.html").as_uri())
        check_looks(page, every_way=False)
    assert "only a first place is a win" in page.inner_text("main")
