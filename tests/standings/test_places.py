"""Equal ratings share a place, wherever one is shown."""

import csv
import re

import arena


def rated(desk, games, *options):
    desk.write("club.csv", "\n".join(["winner,loser", *games]))
    return desk.arena("rate", "club.csv", *options).stdout


def places(desk, games):
    rows = csv.DictReader(rated(desk, games, "--format", "csv").splitlines())
    return {row["bot"]: int(row["place"]) for row in rows}


def test_equals_share_a_place_and_the_next_is_skipped(desk):
    games = ["a,b", "b,a", "a,c", "a,c", "c,a", "b,c", "b,c", "c,b"] * 3
    assert places(desk, games) == {"a": 1, "b": 1, "c": 3}
    text = rated(desk, games)
    assert re.findall(r"^(\d)  [abc] ", text, re.MULTILINE) == ["1", "1", "3"] * 2
    markdown = rated(desk, games, "--format", "markdown")
    assert re.findall(r"^\| (\d) \| [abc] ", markdown, re.MULTILINE) == ["1", "1", "3"] * 2


def test_the_noise_of_a_large_fit_splits_no_equals(desk):
    games = [game for n in range(400) for game in [f"hub,p{n}"] * 4 + [f"p{n},hub"] * (1 + n % 2)]
    assert set(places(desk, games * 2).values()) == {1, 2, 202}


def test_places_are_counted_within_a_group_and_provisional_bots_come_last(desk):
    games = ["a,b", "b,a", "x,y", "y,x"] * 10 + ["a,guest", "guest,a"]
    assert places(desk, games) == {"a": 1, "b": 1, "x": 1, "y": 1, "guest": 3}


def test_a_run_shows_shared_places_in_rows_grades_and_pages(desk):
    for name in ("ann", "ben"):
        desk.bot(f"{name}.py", "return view.moves[0]", game="grabby")
    desk.bot("cem.py", "raise ValueError", game="grabby")
    desk.bot("dee.py", top="1 / 0", game="grabby")
    desk.config([{"from": "subs"}], "grabby", games=8, top={"isolation": "none"})
    desk.run(report=True)
    expected = {"ann": 1, "ben": 1, "cem": 3, "dee": None}
    assert {row["bot"]: row["place"] for row in arena.load_standings("run")} == expected
    grades = desk.json("grades", "run", "--feedback", "pages")
    assert {row["name"]: row["rank"] for row in grades} == expected
    assert "is in place 1," in (desk.folder / "pages/ben.html").read_text()
    page = (desk.folder / "run/report.html").read_text()
    assert re.findall(r'<td class="place">(.)', page) == ["1", "1", "3", "-"]
    assert re.findall(r'<span class="place">(.)', page) == ["1", "1", "3"]
    assert re.findall(r'</bdi> <span class="soft">(.)</span></th>', page) == ["1", "1", "3"]
