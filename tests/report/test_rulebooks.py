"""These tests read a game's rules on a served page."""

import json
import re

import pytest

from arena.errors import ArenaError
from arena.games import Board
from arena.games.grabby.game import Grabby
from arena.report.rulebooks import Rulebook
from arena.web import address, server


def option(page, name):
    return re.search(rf"{name}</code></th><td>(?:<strong>)?(\w+)", page.text)[1]


def test_the_rules_are_those_of_the_tournament_that_is_asked_for(desk):
    tournaments = [
        {"name": name, "game": "grabby", "games": 2, "bots": ["odds", "random"], "rules": rules}
        for name, rules in (("<few>", {"buttons": 2}), ("more", {"buttons": 3}))
    ]
    desk.write("cup.yaml", json.dumps({"seed": 1, "isolation": "none", "tournaments": tournaments}))
    desk.run()
    where = address.listen("127.0.0.1", 0, None)
    with where.listener, server.site_of(desk.folder / "run", where, False) as site:
        get = site.test_client().get
        assert option(get("/rules/grabby"), "buttons") == "2"
        assert "&lt;few&gt;" in get("/rules/grabby").text
        assert option(get(site.links.rules("grabby", 2)), "buttons") == "3"
        assert get("/rules/Pickomino").text == get("/rules/heckmeck").text
        assert option(get("/rules/heckmeck"), "max_turns") == "1000"
        wrong = "chess", "heckmeck?tournament=1", "grabby?tournament=3", "grabby?tournament=x"
        assert {get(f"/rules/{path}").status_code for path in wrong} == {404}


def test_a_game_without_a_board_is_explained_by_its_docstring():
    class Bare(Grabby):
        """Keep <b> buttons.

        The last player wins.
        """

        def board(self):
            return None

    explanation = Rulebook.by_default(Bare()).explanation()
    assert explanation == "<p>Keep &lt;b&gt; buttons.</p><p>The last player wins.</p>"


def test_a_mistake_in_a_boards_rules_names_the_file(tmp_path):
    class Faulty(Board):
        folder, position, step = tmp_path, None, None

    class Drawn(Grabby):
        def board(self):
            return Faulty()

    (tmp_path / "rules.html").write_text("{{ rules.butons }}")
    with pytest.raises(ArenaError, match=r"rules\.html: cannot be shown: .*butons"):
        Rulebook.by_default(Drawn()).explanation()
