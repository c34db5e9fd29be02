import pytest

from arena.ladder.serving import running
from arena.ladder.state import LadderState
from arena.web import address
from arena.web.ladder.routes import ladder_site_of
from tests.kit import bot_source, until
from tests.ladders import Unserved


@pytest.mark.long
def test_the_organiser_follows_an_entrant_and_plays_two_finals(desk):
    ladder = Unserved(desk, games=2)
    ladder.admit(1, bot_source())
    where = address.listen("127.0.0.1", 0, None)
    state = LadderState(ladder.state.file, ladder.folder, where.public, where.is_loopback)
    with where.listener, running(state, workers=1), ladder_site_of(state, where) as site:
        site.testing, client = True, site.test_client()
        organiser = state.members.organiser_link.removeprefix(where.public)
        page = client.get(f"{organiser}/")  # A chat program may add this slash.
        assert (page.status_code, page.headers["Cache-Control"]) == (200, "no-store")
        assert f'href="{organiser}/1"' in page.text
        assert "as the organiser" in client.get(f"{organiser}/1/").text
        assert client.get(f"{organiser}/9").status_code == 404
        for after in 0, 1:
            assert client.post(f"{organiser}/final?after={after}").status_code == 303
            until(lambda: state.finished_final == state.final)
        assert 'href="/final/">final 1' in client.get(organiser).text
        assert "an earlier final" in client.get("/final/").text
        assert "This is the final" in client.get("/final-2/").text
        refusal = client.post(f"{organiser}/1/uploads/1/go-back")
        assert (refusal.status_code, "The final has begun" in refusal.text) == (403, True)
