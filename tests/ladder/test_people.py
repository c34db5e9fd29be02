"""Links, code and names on a ladder whose roster changes."""

import csv
import re

import pytest

from tests.kit import bot_source, fetch
from tests.ladders import Ladder, state_in


def test_a_namesake_gets_a_new_link_and_the_list_of_links_tells_them_apart(desk):
    desk.write("roster.csv", "name,id\nSam Ray,101\n")
    desk.config(["greedy"], top={"entrants": "roster.csv"})
    state = state_in(desk)
    (first,) = state.members.present
    state.receive(first, "bot.py", b"mine", False)
    desk.write("roster.csv", "name,id\nSam Ray,1002\n")
    state.follow_files()
    (second,) = state.members.present
    assert state.members.member_with(first.token) is None
    assert state.uploads.of(second.number) == []
    desk.write("roster.csv", "name,id\nSam Ray,1002\nSam Ray,101\n")
    state.follow_files()
    with (desk.folder / "run/links.csv").open(encoding="utf-8-sig") as file:
        links = {row["id"]: row["link"] for row in csv.DictReader(file)}
    assert links == {"101": state.members.link(first), "1002": state.members.link(second)}


@pytest.mark.long
def test_an_entrant_without_an_alias_has_one_number_on_the_ladder_and_in_its_final(desk):
    desk.write("class.csv", "name,id,alias\nAnn Secret,90417,heron\nBob Ray,90418,\n")
    ladder = Ladder(desk, top={"entrants": "class.csv"})
    assert ladder.upload("Bob", bot_source(), "bob_ray.py") == "playing"
    ladder.await_games(**{"entrant 2": 4})
    desk.write("class.csv", "name,id,alias\nBob Ray,90418,\nAnn Secret,90417,heron\n")
    assert fetch(f"{ladder.organiser}/final", {})[0] == 200
    ladder.await_games("run/final", **{"entrant 2": 4})
    home = fetch(ladder.url)[1]
    pages = [fetch(ladder.url + path)[1] for path in set(re.findall(r'href="/([^"#]+)', home))]
    assert re.findall("Bob|bob_ray", "".join([home, *pages]).replace("<wbr>", "")) == []
