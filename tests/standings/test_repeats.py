"""Deals that repeat move for move count once, in everything that rates."""

import json

import pytest

import arena
from arena.store import tournaments
from tests.kit import Desk, fetch

MOVES = {"first": "0", "twin": "0", "last": "-1", "middle": "len(view.moves) // 2"}
FIXED = ["first", "last", "middle"]
TRUSTED = {"isolation": "none"}
SHORT = {"max_rounds": 12}


def write_bots(desk):
    for name, index in MOVES.items():
        desk.bot(f"{name}.py", f"return view.moves[{index}]", game="grabby")


def tournament(name, bots, games, **more):
    return {"name": name, "game": "grabby", "bots": bots, "games": games, "rules": SHORT, **more}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("repeats"))
    write_bots(desk)
    every = [
        tournament("one deal", FIXED, 2),
        tournament("nine deals", FIXED, 18),
        tournament("ten deals", FIXED, 20),
        tournament("threes", FIXED, 60, players=3),
        tournament("mixed", ["first", "last", "random"], 40),
        tournament("precise", FIXED, 20_000, precision=10),
        tournament("partly precise", ["first", "last", "random", "odds"], 20_000, precision=60),
    ]
    config = {"seed": 7, "plugins": ["subs"], "tournaments": every, **TRUSTED}
    desk.write("cup.yaml", json.dumps(config))
    desk.run(report=True)
    yield desk
    desk.stop()


@pytest.fixture(scope="module")
def tables(played):
    return {table["name"]: table for table in played.json("standings", "run")["tournaments"]}


def column(table, field):
    return {line["bot"]: line[field] for line in table["standings"]}


def notes(table):
    return " ".join(table["notes"])


def test_ten_equal_deals_show_what_one_shows(tables):
    once, often = tables["one deal"], tables["ten deals"]
    for field in ("elo", "low", "high", "games", "wins", "first_low", "above_next", "provisional"):
        assert column(often, field) == column(once, field)
    assert (often["games"], often["seats"]) == (6, once["seats"])
    assert set(column(often, "repeats").values()) == {36}
    assert "Each seating counts once, which leaves out 54 games" in notes(often)
    assert "More games would only repeat" in notes(often)
    assert "unfinished" not in notes(often)


def test_fewer_than_ten_deals_all_count(tables):
    assert tables["nine deals"]["games"] == 54
    assert "repeat" not in notes(tables["nine deals"])


def test_three_players_have_six_seatings(tables):
    assert tables["threes"]["games"] == 6


def test_tables_with_a_bot_that_varies_keep_every_game(tables):
    assert column(tables["mixed"], "games") == {"first": 42, "last": 42, "random": 80}
    assert "(first, last)" in notes(tables["mixed"])


def test_a_precision_stops_where_games_repeat_and_goes_on_where_they_vary(played, tables):
    assert "not reached, because games repeat" in notes(tables["precise"])
    assert max(column(tables["precise"], "repeats").values()) < 100
    assert "precision of ±60 Elo was reached" in notes(tables["partly precise"])
    assert "Playing 0 games" in played.run().stderr


def test_a_precision_is_not_reached_by_repeats_of_fewer_than_ten_deals(desk):
    write_bots(desk)
    bots = [{"name": f"copy {n}", "bot": "first"} for n in range(6)]
    desk.config(bots, "grabby", games=2000, precision=100, rules=SHORT, top=TRUSTED)
    text = desk.run().stdout
    assert "not reached, because games repeat move for move. Play stopped after 20 games" in text


def test_a_table_that_is_read_in_several_chunks_still_counts_once(played, monkeypatch):
    whole = arena.load_standings(played.folder / "run")
    monkeypatch.setattr(tournaments, "_CHUNK", 11)
    chunked = arena.load_standings(played.folder / "run")
    assert [row["games"] for row in chunked] == [row["games"] for row in whole]


def test_every_game_stays_in_the_export(played):
    assert len(list(arena.load_games(played.folder / "run", tournament="ten deals"))) == 60


def test_grades_the_report_and_the_served_pages_agree(played, tables):
    done = played.arena("grades", "run", "--beat", "last", "--format", "json")
    rows = [row for row in json.loads(done.stdout) if row["tournament"] == "ten deals"]
    assert {row["beats"]["last"] for row in rows if row["status"] == "rated"} == {"unclear"}
    assert "ten deals: At 3 tables" in done.stderr
    assert "leaves out 54 games" in (played.folder / "run/report.html").read_text()
    _, url = played.serve("run")
    served = json.loads(fetch(f"{url.rstrip('/')}/standings.json")[1])["tournaments"]
    assert [column(one, "low") for one in served] == [column(one, "low") for one in tables.values()]


def test_another_seed_adds_nothing_to_the_history(desk):
    write_bots(desk)
    histories = []
    for seed in (1, 2):
        desk.config(FIXED, "grabby", games=20, rules=SHORT, top={"seed": seed, **TRUSTED})
        desk.run()
        histories.append(desk.json("history", "run"))
    assert histories[0] == histories[1]
    assert {row["games"] for row in histories[1] if row["games"]} == {4}


def test_deals_with_dice_never_repeat_even_if_the_moves_do(desk):
    for name in ("one", "two"):
        desk.bot(f"{name}.py", "raise ValueError")
    desk.config(["one", "two"], games=20, top=TRUSTED)
    assert "repeat" not in desk.run().stdout
    assert desk.rows()["one"]["games"] == 20


@pytest.mark.parametrize("players", [2, 4])
def test_compare_stops_at_ten_equal_deals(played, players):
    sides = played.folder / "subs/first.py", played.folder / "subs/twin.py"
    found = arena.compare(*sides, "grabby", players=players, rules=SHORT, seed=1)
    assert (found["verdict"], found["games"]) == ("undecided", 10 * players)
    assert (found["repeats"], found["high"] > 400) == (9 * players, True)
    assert "Each seating counts once" in found["notes"][0]


def test_a_fixed_count_is_played_in_full_and_counts_once(played):
    words = "subs/first.py", "subs/twin.py", "--game", "grabby", "--games", 40, "--out", "kept"
    text = played.arena("compare", *words, "--seed", 1).stdout
    assert "-1200.0 to +1200.0) after 40 games" in text
    assert "leaves out 38 games" in text
    found = played.json("analyse", "kept")
    assert (found["games"], found["repeats"]) == (2, 38)


def test_a_few_equal_deals_give_no_verdict(played):
    sides = played.folder / "subs/first.py", played.folder / "subs/twin.py"
    found = arena.compare(*sides, "grabby", games=18, rules=SHORT, seed=1)
    assert (found["verdict"], found["repeats"]) == ("undecided", 16)
