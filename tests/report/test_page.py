"""The report in real Chromium."""

import json
import shutil

import pytest

from arena.report import html
from arena.standings import tally
from arena.store.reader import reading
from tests.kit import Desk

NASTY = "</script><img src=x onerror=alert(1)>"
SEED = 918273645546372819
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH")


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("report"))
    desk.bot("nasty.py", f"assert view.turn < 9, {NASTY!r}\nreturn view.moves[-1]", name=NASTY)
    tournaments = [
        {"game": "heckmeck", "games": 8, "bots": ["greedy", "threshold", {"from": "subs"}]},
        {"game": "grabby", "games": 6, "players": 3, "bots": ["odds", "reader", "random"]},
    ]
    config = {"seed": SEED, "plugins": [str(desk.folder / "subs")], "tournaments": tournaments}
    desk.write("cup.yaml", json.dumps(config))
    desk.run()
    return desk


@pytest.fixture
def page(contest):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, trouble = browser.new_page(), []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("dialog", trouble.append)
        page.on("request", lambda r: r.url.startswith("file:") or trouble.append(r.url))
        page.goto((contest.folder / "run/report.html").as_uri())
        yield page
        browser.close()
    assert trouble == []


def embedded(page, contest, name):
    ids = page.locator("#game option").evaluate_all("all => all.map(option => option.value)")
    return next(
        g for g in contest.games() if g["game"] == name and g["id"] in ids and not g["faults"]
    )


@needs_chromium
@pytest.mark.parametrize(
    ("name", "shapes"), [("heckmeck", ["tile", "die"]), ("grabby", ["hole", "button", "dial"])]
)
def test_a_game_can_be_stepped_through(page, contest, name, shapes):
    game = embedded(page, contest, name)
    page.select_option("#game", game["id"])
    page.click("#next")
    assert all(page.locator(f"#board .{shape}").count() for shape in shapes)
    for step in game["steps"][1:]:
        page.keyboard.press("ArrowRight")
        said = step.get("move") or " ".join(map(str, step["chance"]))
        assert said in page.evaluate("document.getElementById('caption').textContent")
    assert f"1. {game['players'][game['ranks'].index(1)]}" in page.inner_text("#outcome")


@needs_chromium
def test_slider_play_and_links_lead_to_any_position(page, contest):
    page.select_option("#game", embedded(page, contest, "grabby")["id"])
    page.locator("#slider").fill("12")
    link, board = page.url, page.inner_html("#board")
    page.click("#play")
    page.locator("#link", has_text="Step 14 ").wait_for()
    page.click("#play")
    page.goto("about:blank")
    page.goto(link)
    assert page.inner_html("#board") == board


@needs_chromium
def test_strangers_text_stays_text_and_a_fault_links_to_its_game(page):
    assert page.locator("img").count() == 0
    assert page.locator(".standings a", has_text=NASTY).count() == 1
    assert "Turns that bust" in page.inner_text("#t1")
    assert "Rounds hit" in page.inner_text("#t2")
    page.click("text=Watch it")
    page.locator("#outcome", has_text=f"AssertionError: {NASTY}").wait_for(timeout=5000)


@needs_chromium
def test_nothing_overflows_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_seed_is_shown_only_on_request_and_no_folder_ever(contest):
    report = contest.folder / "run/report.html"
    contest.arena("report", "run", "--with-seed")
    assert str(SEED) in report.read_text()
    contest.arena("report", "run")
    assert str(SEED) not in report.read_text()
    assert str(contest.folder) not in report.read_text()


def test_the_page_keeps_to_its_size_with_each_bots_first_fault(desk, monkeypatch):
    desk.bot("late.py", "assert view.turn < 14\nreturn view.moves[0]")
    bots = [{"name": f"b{n}", "bot": "late"} for n in range(30)]
    desk.config(["greedy", *bots], games=2, gauntlet=["greedy"], top={"isolation": "none"})
    desk.run()
    assert (desk.folder / "run/report.html").stat().st_size > 250_000
    monkeypatch.setattr(html, "PAGE_BYTES", 240_000)
    with reading(desk.folder / "run") as run:
        text = html.write_report(tally.Tallies(run)).read_text()
    assert len(text) < 250_000
    assert text.count("Watch it") == 30
