import contextlib
import csv
import json
import sqlite3

import pytest

from arena.standings.formats.markdown import markdown_text
from arena.store.migrations import capped_games
from tests.kit import ROOT

NASTY = ["=1+1", "<b>|[x](y)", "[red]\x1b[2J"]


def standings(desk, *arguments):
    return json.loads(desk.arena("standings", *arguments, "--format", "json").stdout)


def test_the_figures_agree_with_the_export(desk):
    desk.config(
        ["greedy", "random", "threshold", "optimal-turn"],
        games=30,
        players=3,
        top={"isolation": "none"},
    )
    desk.run()
    result, games = standings(desk, "run"), desk.games(steps=False)
    (table,) = result["tournaments"]
    assert (result["seed"], table["games"]) == ("7", 120)
    lines = table["standings"]
    assert lines[-1]["bot"] == "random"
    assert sum(line["elo"] for line in lines) / 4 == pytest.approx(1500, abs=0.01)
    assert sum(seat["wins"] for seat in table["seats"]) == pytest.approx(1, abs=1e-3)
    assert [line["above_next"] is None for line in lines] == [False, False, False, True]
    for line in lines:
        played = [
            (g, g["players"].index(line["bot"])) for g in games if line["bot"] in g["players"]
        ]
        assert line["games"] == len(played)
        assert line["wins"] == sum(g["ranks"][seat] == 1 for g, seat in played)
        assert line["mean_score"] == pytest.approx(
            sum(g["scores"][s] for g, s in played) / 90, abs=1e-3
        )
    ranks = [dict(zip(g["players"], g["ranks"])) for g in games]
    gaps = [r["threshold"] - r["greedy"] for r in ranks if {"greedy", "threshold"} <= set(r)]
    share = sum((gap > 0) + (gap == 0) / 2 for gap in gaps) / len(gaps)
    assert table["head_to_head"]["greedy"]["threshold"] == pytest.approx(share, abs=1e-4)
    first = sum((g["ranks"][0] == 1) / g["ranks"].count(1) for g in games) / 120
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
    assert lines["random"]["change"] == {"elo": 0, "low": 0, "high": 0}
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
        f"{game},{name},{rank}" for game, row in enumerate(ranks) for name, rank in zip("abcd", row)
    ]
    desk.write("club.csv", "\n".join(["game,player,rank", *rows]))
    assert "below b lost every game" in desk.arena("rate", "club.csv").stdout
    desk.write("club.csv", "\n".join(["game,player,rank", *rows, "x,d,1", "x,a,2"]))
    assert "lost every game" not in desk.arena("rate", "club.csv").stdout


def test_ties_and_capped_games_stand_apart_also_in_a_store_of_the_first_format(desk):
    desk.config(
        ["greedy", "random", "threshold"],
        games=20,
        rules={"max_turns": 3},
        top={"isolation": "none"},
    )
    text = desk.run().stdout
    games, rows = desk.games(steps=False), desk.rows()
    for bot, row in rows.items():
        played = [
            (g["ranks"][g["players"].index(bot)], g["ranks"]) for g in games if bot in g["players"]
        ]
        assert (row["capped"], row["ties"]) == (40, sum(ranks == [1, 1] for _, ranks in played))
        assert row["wins"] == sum(rank == 1 for rank, _ in played)
        assert row["first_share"] == pytest.approx((row["wins"] - row["ties"] / 2) / 40)
        assert row["first_low"] < row["first_share"] < row["first_high"]
    assert "Ties  Capped" in text
    with contextlib.closing(sqlite3.connect("run/arena.sqlite")) as db, db:
        db.execute("UPDATE games SET capped = 0")
        capped_games.mark(db)
    assert desk.rows() == rows


def test_a_visitor_is_provisional_and_listed_last(desk):
    rows = [f"{n},a,{1 + n % 2}\n{n},b,{2 - n % 2}" for n in range(30)]
    desk.write("club.csv", "\n".join(["game,player,rank", *rows, "x,guest,1", "x,a,2"]))
    for options, place, provisional in (([], -1, True), (["--min-games", 1], 0, False)):
        (table,) = desk.json("rate", "club.csv", *options)["tournaments"]
        line = table["standings"][place]
        assert (line["bot"], line["provisional"], line["games"]) == ("guest", provisional, 1)
        assert sum(one["elo"] for one in table["standings"]) - line["elo"] == pytest.approx(3000)


def test_standings_end_with_the_games_that_would_separate_the_leaders(desk):
    def last_line(scale):
        rows = ["a,b"] * 11 * scale + ["b,a"] * 9 * scale
        desk.write("club.csv", "\n".join(["winner,loser", *rows]))
        return desk.arena("rate", "club.csv").stdout.splitlines()[-1]

    assert last_line(5).startswith("About 290 more games would separate a and b")
    assert last_line(20).startswith("No more games are needed")


def test_bots_that_always_fault_move_nobody_in_standings_history_or_precision(desk):
    desk.write(
        "subs/mine.py", (ROOT / "bots/heckmeck_greedy.py").read_text().replace('"greedy"', '"mine"')
    )
    for n in range(3):
        desk.bot(f"raises{n}.py", "raise ValueError")
    sound, found = ["greedy", "threshold", "mine"], []
    for out, bots in (("alone", sound), ("run", [*sound, "raises0", "raises1", "raises2"])):
        desk.config(bots, games=20, precision=150, luck=True, top={"isolation": "none"})
        text = desk.run(out=out).stdout
        assert "precision of ±150 Elo was reached" in text
        found.append(desk.rows(out))
    for column in ("elo", "luck_elo"):
        assert sum(found[1][bot][column] for bot in sound) == pytest.approx(4500, abs=0.1)
    assert "no part in the mean of 1500. That applies to raises0, raises1, raises2." in text
    (mine,) = desk.json("history", "run", "mine")
    assert mine["elo"] == pytest.approx(found[1]["mine"]["elo"], abs=0.1)
