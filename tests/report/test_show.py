import re

import pytest
from playwright.sync_api import expect

from tests import cups
from tests.looks import check_looks

PRESS = """async (key) => {
  document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  const wanted = document.querySelectorAll("#slides > template")[history.state.show.slide];
  const game = wanted.content.querySelector("[data-game]")?.dataset.game;
  while (game && !document.querySelector(`#slide [data-game="${game}"]`))
    await new Promise((go) => setTimeout(go, 5));
}"""


class Audience:
    """An Audience reads everything on the screen, and in the tab's title, at each press."""

    def __init__(self, page):
        self.page = page

    def sees(self):
        return f"{self.page.title()}\n{self.page.inner_text('body')}"

    def next(self):
        self.page.evaluate(PRESS, " ")
        return self.sees()

    def names(self):
        return [word for word in re.findall(r"\w+", self.sees()) if word in (*cups.NAMES, "greedy")]

    def scores(self):
        return list(map(int, self.page.locator("#slide .score").all_inner_texts()))

    def bracket(self):
        return self.page.locator("#slide .match").evaluate_all(
            """(all) => all.map((match) => [
              [...match.querySelectorAll("bdi")].map((name) => name.textContent),
              [...match.querySelectorAll("b")].map((wins) => wins.textContent).join(":"),
              match.querySelector(".through bdi")?.textContent ?? null])"""
        )


def told_so_far(cup, told):
    """Return what the bracket may show once these matches are over."""
    boxes = []
    for number, matches in enumerate(cup["bracket"]):
        known = [bot for one in cup["bracket"][number - 1] if one in told for bot in one["bots"]]
        for match in matches:
            bots = [bot for bot in match["bots"] if number == 0 or bot in known]
            wins = match["wins"] if match in told else [""] * len(bots)
            boxes.append(
                [bots, ":".join(map(str, wins)), match["through"] if match in told else None]
            )
    return boxes


@pytest.mark.long
@pytest.mark.parametrize("where", ["report", "served"])
def test_a_cup_of_eight_is_presented_with_no_result_before_its_time(desk, page, where):
    cups.enter(desk, 8)
    cups.configure(desk, league={"games": 4}, third_place=True)
    desk.run(report=where == "report")
    league, cup = desk.json("standings", "run")["tournaments"]
    games = {game["id"]: game for game in desk.games(steps=False)}
    file = (desk.folder / "run/report.html").as_uri()
    page.goto(f"{file}#show" if where == "report" else f"{desk.serve('run')[1]}show")
    page.keyboard.type("---")
    room = Audience(page)
    assert room.names() == []
    check_looks(page, every_way=False)

    order = [line["bot"] for line in league["standings"]]
    for hidden in reversed(range(len(order))):
        page.keyboard.press("Space" if hidden % 2 else "PageDown")
        assert room.names()[: len(order) - hidden] == order[hidden:]
        assert set(room.names()) == set(order[hidden:])
    check_looks(page, every_way=False)

    *earlier, final, for_third = cups.matches(cup)
    told = []
    room.next()
    for match in *earlier, for_third, final:
        assert room.bracket() == told_so_far(cup, told)
        room.next()
        assert (room.names(), room.scores()) == (match["bots"], [0, 0])
        played = [games[id] for id in match["games"]]

        def score_after(count, played=played, bots=match["bots"]):
            won = [g["players"][g["ranks"].index(1)] for g in played[:count] if 2 in g["ranks"]]
            return list(map(won.count, bots))

        while not page.locator("#slide .told-board").count():
            assert not re.search("goes through|wins|is third", room.sees())
            assert set(room.names()) == set(match["bots"])
            room.next()
        number = int(re.search(r"watch game (\d+)", room.sees())[1])
        assert room.scores() == score_after(number - 1)
        assert not re.search("goes through|wins|is third", room.sees())
        if match is final:
            page.keyboard.type("+++++")
            expect(page.locator("#slide .told-words")).to_contain_text("keeps", timeout=60_000)
            check_looks(page, every_way=False)
            page.reload()
            expect(page.locator("#slide .told-board")).to_be_visible()
            assert room.scores() == score_after(number - 1)
        assert re.search("wins this game|a tie", room.next())
        assert room.scores() == score_after(number)
        assert not re.search("goes through|wins the final|is third", room.next())
        assert re.search(f"{match['through']} (goes through|wins the final|is third)", room.next())
        assert room.scores() == match["wins"]
        told.append(match)
        room.next()

    assert room.bracket() == told_so_far(cup, told)
    check_looks(page, every_way=False)
    assert f"cup: {final['through']} wins" in room.next()
    podium = room.next()
    check_looks(page, every_way=False)
    page.reload()
    assert room.sees() == podium
    for key in "PageUp", "ArrowLeft":
        page.keyboard.press(key)
    assert room.scores() == final["wins"]

    page.get_by_role("link", name="Leave").click()
    expect(page.locator("#t2 .bracket .through")).to_have_count(8)
    check_looks(page, every_way=False)
    page.locator("#t2 .bracket a").first.click()
    expect(page.locator(".games a:visible").first).to_be_visible()


@pytest.mark.long
def test_a_large_cup_fits_the_screen(desk, page):
    bots = [{"name": f"bot{at}", "bot": "random"} for at in range(37)]
    desk.config(bots, game="grabby", games=2, knockout=True, third_place=True)
    desk.run(report=True)
    page.goto((desk.folder / "run/report.html").as_uri() + "#show")
    room, brackets = Audience(page), 0
    while not page.locator("#slide .podium").count():
        room.next()
        assert page.evaluate("slide.scrollHeight <= slide.clientHeight"), room.sees()
        brackets += page.locator("#slide .current").count()
    assert brackets == 1 + 37
