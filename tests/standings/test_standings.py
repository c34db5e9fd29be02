import csv
import json

import pytest

from arena.standings.formats.markdown import markdown_text

NASTY = ["=1+1", "<b>|[x](y)", "[red]\x1b[2J"]


def standings(desk, *arguments):
    return json.loads(desk.arena("standings", *arguments, "--format", "json").stdout)


def test_the_figures_agree_with_the_export(desk):
    desk.config(["greedy", "random", "threshold", "optimal-turn"], games=30, players=3)
    desk.run()
    result, games = standings(desk, "run"), desk.games(steps=False)
    (table,) = result["tournaments"]
    assert (result["seed"], table["games"]) == ("7", 120)
    lines = table["standings"]
    assert lines[-1]["bot"] == "random"
    assert sum(line["elo"] for line in lines) / 4 == pytest.approx(1500, abs=0.01)
    assert [line["above_next"] is None for line in lines] == [False, False, False, True]
    for line in lines:
        own = [(g, g["players"].index(line["bot"])) for g in games if line["bot"] in g["players"]]
        assert line["games"] == len(own)
        assert line["wins"] == sum(g["ranks"][seat] == 1 for g, seat in own)
        assert line["mean_score"] == pytest.approx(
            sum(g["scores"][s] for g, s in own) / 90, abs=1e-3
        )
    ranks = [dict(zip(g["players"], g["ranks"])) for g in games]
    gaps = [r["threshold"] - r["greedy"] for r in ranks if {"greedy", "threshold"} <= set(r)]
    share = sum((gap > 0) + (gap == 0) / 2 for gap in gaps) / len(gaps)
    assert table["head_to_head"]["greedy"]["threshold"] == pytest.approx(share, abs=1e-4)
    first = sum(g["ranks"][0] == 1 for g in games) / 120
    assert table["seats"][0]["wins"] == pytest.approx(first, abs=1e-4)


def test_an_anchor_pins_the_scale_and_against_shows_the_change(desk):
    for out, stop_at in (("old", 29), ("run", 22)):
        bots = ["greedy", "random", {"bot": "threshold", "params": {"stop_at": stop_at}}]
        anchor = {"bot": "random", "elo": 1000}
        desk.config(bots, games=200, anchor=anchor, top={"isolation": "none"})
        desk.run(out=out)
    (table,) = standings(desk, "run", "--against", "old")["tournaments"]
    lines = {line["bot"]: line for line in table["standings"]}
    assert lines["random"]["elo"] == 1000
    assert lines["threshold"]["change"]["low"] > 100
    (table,) = standings(desk, "run", "--against", "run")["tournaments"]
    assert {line["change"]["elo"] for line in table["standings"]} == {0}
    assert "Change" in desk.arena("standings", "run", "--against", "old").stdout


def test_names_stay_text_in_every_format(desk):
    rows = [f'{game},"{name}",{rank}' for game in "ab" for rank, name in enumerate(NASTY, 1)]
    desk.write("club.csv", "\n".join(["game,player,rank", *rows, "c,Ann,1", "c,Ben,2"]))
    out = {
        f: desk.arena("rate", "club.csv", "--format", f).stdout
        for f in ("text", "csv", "markdown", "json")
    }
    assert not any("\x1b" in text for text in out.values())
    assert "[red]\\x1b[2J" in out["text"]
    assert "2 groups that never met" in out["text"]
    assert next(csv.DictReader(out["csv"].splitlines()))["bot"] == "'=1+1"
    assert r"| &lt;b&gt;\|\[x\](y) |" in out["markdown"]
    (table,) = json.loads(out["json"])["tournaments"]
    assert [line["bot"] for line in table["standings"]] == [*NASTY, "Ann", "Ben"]


def test_plain_words_and_numbers_need_no_escapes():
    assert (
        markdown_text("optimal-turn: -12.5 to +3, 2 players.")
        == "optimal-turn: -12.5 to +3, 2 players."
    )


def test_a_gap_that_no_game_measures_is_pointed_out(desk):
    ranks = [(1, 2, 3, 4), (2, 1, 4, 3)] * 5
    rows = [
        f"{game},{name},{rank}" for game, own in enumerate(ranks) for name, rank in zip("abcd", own)
    ]
    desk.write("club.csv", "\n".join(["game,player,rank", *rows]))
    assert "below b lost every game" in desk.arena("rate", "club.csv").stdout
    desk.write("club.csv", "\n".join(["game,player,rank", *rows, "x,d,1", "x,a,2"]))
    assert "lost every game" not in desk.arena("rate", "club.csv").stdout
