import re

import pytest
from playwright.sync_api import expect

from arena.web import address
from arena.web.ladder.routes import ladder_site_of
from tests import cups
from tests.ladders import Unserved, eventually, state_in


@pytest.fixture
def ladder(desk):
    """This ladder's final is played, and is kept for the show."""
    ladder = Unserved(desk)
    top = {"entrants": "roster.csv", "reveal": "show", "overall": {"league": 1, "cup": 1}}
    cups.configure(desk, top, league={"bots": ["greedy"], "playoff": True, "games": 4})
    for member in 1, 2, 3:
        ladder.admit(member, cups.sloppy("mine", member / 10))
    ladder.play()
    assert [table["name"] for table in desk.json("standings", "run")["tournaments"]] == ["league"]
    ladder.state.begin_final()
    ladder.play(final=1)
    return ladder


@pytest.fixture
def site(ladder):
    where = address.listen("127.0.0.1", 0, None)
    with where.listener, ladder_site_of(ladder.state, where) as site:
        yield site


def test_no_route_but_the_organisers_has_the_results_until_the_show_is_over(desk, ladder, site):
    state, public = ladder.state, site.test_client()
    organiser = "/organiser/" + state.members.organiser_link.rpartition("/")[2]
    entrant = f"/entrant/{state.members.present[0].token}"
    game = desk.json("standings", "run/final")["tournaments"][1]["bracket"][-1][0]["games"][0]
    of_the_final = (
        "",
        "/",
        "/standings.json",
        "/show",
        "/projector/2",
        "/news",
        "/play",
        f"/games/{game}",
    )

    def is_public(client):
        for path in "/", entrant, "/projector/1", "/news":
            text = client.get(path).text
            assert 'class="podium"' not in text
            assert "/final/" not in text
        assert "kept for the show" in client.get("/").text
        assert client.get(f"/games/{game}").status_code == 404
        return any(client.get(f"/final{path}").status_code != 403 for path in of_the_final)

    assert not is_public(public)
    assert [public.get("/show").status_code, public.post("/show/1/reached").status_code] == [
        403
    ] * 2
    assert public.post(f"{entrant}/release").status_code == 404
    assert 'class="podium"' in public.get(organiser).text

    presenter = site.test_client()
    assert presenter.get(f"{organiser}/show?rehearsal").location == "/show?rehearsal"
    assert "data-reached" not in presenter.get("/show?rehearsal").text
    show = presenter.get("/show").text
    assert 'data-reached="/show/1/reached"' in show
    assert not re.search(f"Ann Secret|90417|{organiser}", show)
    assert not is_public(presenter)

    presenter.post("/show/1/reached")
    assert all(public.get(f"/final{path}").status_code in (200, 302, 308) for path in of_the_final)
    assert public.get(entrant).text.count('class="podium"') == 2
    assert "data-reached" not in public.get("/show").text
    assert not state_in(desk).keeps_back(1)

    state.begin_final(after=1)
    ladder.play(final=2)
    assert [public.get(path).status_code for path in ("/final/", "/final-2/", "/show")] == [
        200,
        403,
        403,
    ]
    public.post(f"{organiser}/release?final=2")
    assert public.get("/final-2/").status_code == 200


@pytest.mark.long
def test_the_organiser_presents_and_the_podium_releases_the_results(desk, ladder, page, chromium):
    process, url = desk.serve("cup.yaml", "--out", "run", "--workers", 1)
    organiser = process.stdout.readline().split()[-1]
    room = chromium.new_page()
    room.goto(url)
    page.goto(organiser)
    expect(page.locator(".podium").first).to_be_hidden()
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Present the show").click()
    page = opened.value
    page.wait_for_url(f"{url}show")
    assert page.evaluate("history.length") == 1
    while "Overall:" not in page.inner_text("#slide"):
        assert not state_in(desk).uploads.note("released")
        page.keyboard.press("Space")
    eventually(room.locator(".podium").count)
    room.close()
