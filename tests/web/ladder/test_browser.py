import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.kit import ROOT, bot_source, fetch, notebook, until, zipped
from tests.ladders import Ladder
from tests.looks import DESKTOP, PHONE, check_looks

BROKEN = bot_source("return view.moves[len('<b>') * 100]")
POOR = bot_source("print('<i>hello</i>')\nreturn view.moves[0]")
BETTER = (ROOT / "bots/heckmeck_greedy.py").read_text()
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def choose(page, name, content):
    data = content.encode() if isinstance(content, str) else content
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": data})
    page.get_by_role("button", name="Upload").click()


@pytest.mark.long
def test_three_entrants_go_from_their_links_to_the_final(desk, page, chromium):
    expect.set_options(timeout=120_000)
    ladder = Ladder(desk, "--workers", 2, bots=["random"], games=20)
    pages = [page, chromium.new_page(), chromium.new_page()]
    for tab, link in zip(pages, ladder.links().values()):
        tab.goto(link)
    pages[1].on("dialog", lambda dialog: dialog.accept())

    def everybody_sends(source, number, state):
        pages[0].evaluate(DROP, ["my bot.py", source])
        choose(pages[1], "Untitled (1).ipynb", notebook(source))
        choose(pages[2], "Zoë.zip", zipped({"mine/bot.py": source, "__MACOSX/._bot.py": ""}))
        for tab in pages:
            expect(tab.locator(f"#upload-{number} .pill")).to_have_text(state)

    everybody_sends(BROKEN, 1, "failed")
    for tab in pages:
        expect(tab.locator("#latest")).to_contain_text("view.moves[len('<b>') * 100]")
    everybody_sends(POOR, 2, "playing")
    expect(page.locator("#output")).to_contain_text("<i>hello</i>")
    ladder.await_games(heron=60, wren=60)
    everybody_sends(BETTER, 3, "playing")
    expect(page.locator("#upload-3")).to_contain_text(re.compile(r", (?:[4-9]\d|1\d\d) games"))
    expect(page.locator("#upload-2 .elo")).to_be_visible()
    poor, better = (int(page.inner_text(f"#upload-{n} .elo")[:-4]) for n in (2, 3))
    assert better > poor + 100
    check_looks(page)
    with page.expect_download() as download:
        page.locator("#upload-2").get_by_role("link", name="Download").click()
    assert Path(download.value.path()).read_text() == POOR
    pages[1].get_by_role("button", name="Go back to this").click()
    expect(pages[1].locator("#upload-2 .pill")).to_have_text("playing")

    ladder.configure(deadline="2020-02-03 04:05 Asia/Tokyo")
    expect(pages[2].locator("#submit")).to_be_disabled()
    expect(pages[2].locator("#deadline")).to_contain_text("The deadline was")
    page.goto(ladder.organiser)
    check_looks(page)
    page.get_by_role("button", name="Play the final").click()
    expect(pages[1].locator(".own-place")).to_have_text("You are 3rd of 3 entrants.")
    expect(pages[1].locator("#progress")).to_contain_text("Practice ladder")
    check_looks(pages[1], every_way=False)
    winner = page.inner_text(".podium h2")
    assert re.fullmatch("The final: (heron wins|wren wins|.* share first place)", winner)
    for path in "", "projector/1", "final/":
        pages[1].goto(ladder.url + path)
        assert pages[1].inner_text(".podium h2") == winner
        assert pages[1].inner_text(".own-place") == "You are 3rd of 3 entrants."
        assert pages[1].inner_text("tr.yours th").startswith("Bob Ray")
        assert ("Practice ladder" in pages[1].inner_text("main")) == (path == "")
        check_looks(pages[1], every_way=False)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the grades").click()
    printed = desk.arena("grades", "run", "--format", "csv").stdout
    assert download.value.suggested_filename == "grades-final.csv"
    assert Path(download.value.path()).read_text() == printed
    page.get_by_role("link", name="See the final").click()
    expect(page.locator("#status")).to_contain_text("Finished")
    names = page.locator(".standings tbody th bdi").all_inner_texts()
    assert set(names[:2]) == {"heron", "wren"}
    assert "seed" not in json.loads(fetch(f"{ladder.url}final/standings.json")[1])
    assert desk.json("standings", "run/final")["seed"] != desk.json("standings", "run")["seed"]

    first = desk.games("run/final")
    page.goto(f"{ladder.organiser}/1")
    page.locator("#upload-3").get_by_role("button", name="Withdraw").click()
    expect(page.locator("#upload-3 .pill")).to_have_text("withdrawn")
    page.goto(ladder.organiser)
    page.get_by_role("button", name="Play a new final").click()
    expect(page.get_by_role("link", name="final 1")).to_be_visible()
    expect(page.locator("#next-step")).to_contain_text("The final is finished.")
    check_looks(page)
    assert "an earlier final" in fetch(f"{ladder.url}final/")[1]
    page.get_by_role("link", name="See the final").click()
    expect(page.locator(".standings tbody th bdi").first).to_have_text("wren")
    assert page.url == f"{ladder.url}final-2/"
    assert desk.games("run/final") == first
    assert fetch(f"{ladder.url}final-3/")[0] == 404
    for tab in pages[1:]:
        tab.close()


def open_link(page, ladder, who="Ann"):
    expect.set_options(timeout=120_000)
    page.goto(ladder.links()[who])
    return page.get_by_role("textbox", name="code")


@pytest.mark.long
@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "laptop"])
def test_an_entrant_goes_from_the_link_to_a_rating_with_what_the_site_shows(desk, page, size):
    top = {"about": "Meet in **room 4**. <b>raw</b>", "deadline": "2999-01-01 12:00 UTC"}
    ladder = Ladder(desk, top=top, games=60)
    page.set_viewport_size(size)
    code = open_link(page, ladder)
    expect(page.get_by_role("heading", level=1)).to_have_text("Write a bot that plays Heckmeck")
    expect(page.locator(".about")).to_have_text("Meet in room 4. <b>raw</b>")
    expect(page.locator("#deadline")).to_contain_text(re.compile(r"\d days \d+ h left"))
    page.get_by_text("Limits and fair play").click()
    expect(page.get_by_text("A move may take")).to_be_visible()

    starter = code.input_value()
    code.fill(starter.replace("view.moves[-1].face", "print(view.roll) or view.move[-1].face"))
    page.get_by_role("button", name="Try", exact=True).click()
    expect(page.locator("#tried .flaw")).to_contain_text("has no attribute 'move'")
    expect(page.locator("#line-numbers .at-fault")).to_have_text("14")
    expect(page.locator("#tried pre.output")).to_have_text(re.compile(r"\(\d, \d"))
    check_looks(page)
    page.set_viewport_size(size)
    code.fill(starter)
    page.get_by_role("button", name="Try", exact=True).click()
    expect(page.locator("#tried h3")).to_have_text(re.compile(r"won \d+ of \d+ games? against"))
    page.get_by_role("link", name="Watch a replay").click()
    expect(page.locator("#game-title")).to_contain_text("your bot")
    page.get_by_role("link", name="Back to the editor").click()
    assert (ladder.rows().keys() - {"greedy"}, page.locator(".upload").count()) == (set(), 0)

    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#progress")).to_contain_text("from 60 games")
    expect(page.locator(".own-elo")).to_be_in_viewport()
    assert page.inner_text(".own-elo") == f"{ladder.rows()['heron']['elo']:.0f} Elo"

    code.fill("def broken(")
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#latest")).to_contain_text(
        "Version 2 failed its check. Version 1 plays on"
    )
    code.fill(POOR)
    page.get_by_role("button", name="Submit").click()
    expect(page.locator(".worse")).to_contain_text("Version 3 plays, and is clearly worse than")
    expect(page.locator("#progress")).to_contain_text("from 60 games")
    assert page.inner_text(".own-elo") == page.inner_text("#upload-3 .elo")
    assert [row["version"] for row in desk.json("history", "run")] == [1, 3]
    check_looks(page)
    page.get_by_role("button", name="Go back to version 1").click()
    expect(page.locator("#latest")).to_contain_text("Version 1 passed its check, and plays now")
    expect(page.locator("#progress")).to_contain_text("It is clearly better than version 3")


@pytest.mark.long
def test_the_editor_indents_and_a_session_keeps_the_draft_until_signing_out(desk, page):
    ladder = Ladder(desk)
    assert ladder.upload("Ann", BETTER) == "playing"
    ladder.await_games(heron=4)
    code, link = open_link(page, ladder), ladder.links()["Ann"]
    assert code.input_value() == BETTER
    code.fill("")
    typed = "def f(x):\nif x:  # a: b\nreturn [\n1]\n\by = ':'\nif y:\nx = 1\nelse:\npass\nz"
    for part in typed.split("\b"):
        code.press_sequentially(part)
        code.press("Backspace")
    code.press_sequentially("z")
    code.press("Shift+Tab")
    draft = (
        "def f(x):\n    if x:  # a: b\n        return [\n            1]\n        y = ':'\n"
        "        if y:\n            x = 1\n        else:\n            pass\n    z"
    )
    assert code.input_value() == draft
    assert page.inner_text("#line-numbers").split() == [str(n) for n in range(1, 11)]
    code.press("Escape")
    code.press("Tab")
    expect(code).not_to_be_focused()

    referrers = []
    page.on("request", lambda request: referrers.append(request.headers.get("referer")))
    for name in "Standings", "Rules", "Play":
        page.get_by_role("link", name=name, exact=True).first.click()
        assert link.rpartition("/")[2] not in page.content()
        assert page.locator("tr.yours").count() == (name == "Standings")
        page.get_by_role("link", name="Your page", exact=True).click()
        assert (page.url, code.input_value()) == (link, draft)
    assert not any(referrers)
    assert [cookie["expires"] for cookie in page.context.cookies()] == [-1]

    page.get_by_role("link", name="Standings", exact=True).click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Your page", exact=True)).to_have_count(0)
    page.evaluate("history.back()")
    expect(page).to_have_url(f"{ladder.url}?signed-out")
    until(lambda: page.wait_for_timeout(500) or not page.context.cookies())
    assert open_link(page, ladder).input_value() == BETTER


@pytest.mark.long
def test_an_open_page_follows_the_deadline_the_server_and_its_link(desk, page):
    ladder = Ladder(desk)
    open_link(page, ladder)
    soon = datetime.now(UTC) + timedelta(seconds=5)
    ladder.configure(deadline=f"{soon:%Y-%m-%d %H:%M:%S} UTC")
    expect(page.locator("#submit")).to_be_disabled()
    extension = {"90417": {"deadline": "2999-01-01 12:00 UTC"}}
    ladder.configure(deadline=f"{soon:%Y-%m-%d %H:%M:%S} UTC", overrides=extension)
    expect(page.locator("#deadline")).to_contain_text("The deadline is extended to")
    expect(page.locator("#submit")).to_be_enabled()

    ladder.process.terminate()
    ladder.process.wait()
    expect(page.locator("#connection")).to_contain_text("The server cannot be reached")
    ladder.start()
    expect(page.locator("#connection")).to_be_empty()
    fetch(f"{ladder.organiser}/1/link", b"")
    expect(page.locator("#connection")).to_contain_text("This link does not work any more")
    assert all("Failed to load resource" in message for message in page.trouble)
    page.goto("about:blank")
    page.trouble.clear()


@pytest.mark.long
def test_the_organiser_sees_who_needs_help_and_is_asked_before_results_change(desk, page):
    expect.set_options(timeout=120_000)
    ladder, questions = Ladder(desk), []
    page.on("dialog", lambda dialog: questions.append(dialog.message))
    desk.write("roster.csv", "name\nAnn Secret\nBob Rya\nCleo Day\n")
    page.goto(ladder.organiser)
    expect(page.locator("#no-bot")).to_contain_text("Bob Rya")
    expect(page.locator("#next-step .primary")).to_have_text("Download all links")
    page.get_by_role("button", name="Copy link of Bob Rya").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    old_link = ladder.links()["Bob"]
    assert page.get_attribute("[aria-label='Copy link of Bob Rya']", "data-copy") == old_link
    for who, source in ("Ann", POOR), ("Ann", BETTER), ("Ann", BROKEN), ("Bob", POOR):
        ladder.upload(who, source)
    desk.write("roster.csv", "name\nAnn Secret\nBob Ray\nCleo Day\n")
    expect(page.locator("#departed")).to_contain_text("Bob Rya has 1 upload")
    expect(page.locator("#failed")).to_contain_text(re.compile("Version 2 plays.*3 failed", re.S))
    check_looks(page)
    page.get_by_role("button", name="Give the work").click()
    expect(page.locator("#playing")).to_contain_text("Bob Ray")
    assert questions.pop().startswith("Give the 1 upload of Bob Rya to Bob Ray?")
    assert "Bob Ray" in fetch(old_link)[1]

    page.get_by_role("link", name="Ann Secret").click()
    page.locator("#upload-2").get_by_role("button", name="Withdraw").click()
    expect(page.locator("#upload-1 .pill")).to_have_text("playing")
    assert questions.pop().endswith("Version 1 will play in place of version 2.")
    page.get_by_role("link", name="All entrants").click()
    page.get_by_role("button", name="Play the final").click()
    expect(page.locator(".podium")).to_contain_text("Bob Ray")
    assert questions.pop().startswith("Cleo Day has no bot.")
