import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.kit import ROOT, bot_source, fetch, notebook, zipped
from tests.ladders import Ladder
from tests.looks import check_looks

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
    poor, better = (int(page.inner_text(f"#upload-{n} strong >> nth=1")[:-4]) for n in (2, 3))
    assert better > poor + 100
    check_looks(page)
    with page.expect_download() as download:
        page.locator("#upload-2").get_by_role("link", name="Download").click()
    assert Path(download.value.path()).read_text() == POOR
    pages[1].get_by_role("button", name="Go back to this").click()
    expect(pages[1].locator("#upload-2 .pill")).to_have_text("playing")

    ladder.configure(deadline="2020-02-03 04:05 Asia/Tokyo")
    choose(pages[2], "late.py", POOR)
    expect(pages[2].get_by_role("alert").first).to_contain_text("2020-02-03 04:05 Asia/Tokyo")
    page.goto(ladder.organiser)
    check_looks(page)
    page.get_by_role("button", name="Play the final").click()
    page.get_by_role("link", name="See the final").click()
    expect(page.locator("#status")).to_contain_text("Finished")
    names = page.locator(".standings tbody th").all_inner_texts()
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
    expect(page.locator("#news")).to_contain_text("The final is finished.")
    check_looks(page)
    assert "an earlier final" in fetch(f"{ladder.url}final/")[1]
    page.get_by_role("link", name="See the final").click()
    expect(page.locator(".standings tbody th").first).to_have_text("wren")
    assert page.url == f"{ladder.url}final-2/"
    assert desk.games("run/final") == first
    assert fetch(f"{ladder.url}final-3/")[0] == 404
    for tab in pages[1:]:
        tab.close()
