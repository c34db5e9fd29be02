import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from tests import cups
from tests.kit import ROOT, bot_source


def tables(desk, out="run"):
    return desk.json("standings", out)["tournaments"]


def test_a_cup_is_seeded_by_its_league_and_decided_by_its_games(desk):
    cups.enter(desk, 7)
    knockout = {"from": "league", "top": 6}
    cups.configure(desk, league={"players": 3, "games": 3}, knockout=knockout, third_place=True)
    printed = desk.run().stdout
    league, cup = tables(desk)
    seeds = [line["bot"] for line in league["standings"] if line["bot"] != "greedy"][:6]
    first_round = [[seeds.index(bot) + 1 for bot in match["bots"]] for match in cup["bracket"][0]]
    assert first_round == [[1], [4, 5], [2], [3, 6]]
    assert [line["place"] for line in cup["standings"]] == [1, 2, 3, 4, 5, 5]
    assert (cup["players"], league["bracket"]) == (2, None)

    games = {game["id"]: game for game in desk.games() if game["tournament"] == "cup"}
    assert sorted(games) == sorted(id for match in cups.matches(cup) for id in match["games"])
    for match in cups.matches(cup):
        played = [games[id] for id in match["games"]]
        assert all(sorted(game["players"]) == sorted(match["bots"]) for game in played)

        def wins(some, bots=match["bots"]):
            won = Counter(g["players"][g["ranks"].index(1)] for g in some if 2 in g["ranks"])
            return [won[bot] for bot in bots]

        assert match["wins"] == wins(played)
        assert all(len(set(wins(played[:end]))) == 1 for end in range(4, len(played), 2))
        by_merit = sorted(
            zip(match["wins"], match["bots"]), key=lambda x: (-x[0], seeds.index(x[1]))
        )
        assert match["through"] == by_merit[0][1]
    final = cup["bracket"][-1][0]
    assert cup["standings"][0]["bot"] == final["through"]
    assert 0 < cup["winner_chance"] < 1
    assert f"+- {final['through']}\n" in printed
    assert "by the league's ratings, its chance to win this one was" in printed
    assert final["through"] in desk.arena("replay", "run", final["games"][0]).stdout
    assert "Semi-finals" in desk.arena("standings", "run", "--format", "markdown").stdout
    assert {row["tournament"] for row in desk.json("grades", "run")} == {"league"}


@pytest.mark.long
def test_a_cup_repeats_from_its_seed_resumes_and_follows_its_league(desk):
    cups.enter(desk, 4)
    cups.configure(desk)
    desk.run()
    export = desk.arena("export", "run").stdout
    desk.run("--workers", 2, out="again")
    assert desk.arena("export", "again").stdout == export
    with closing(sqlite3.connect(desk.folder / "again/arena.sqlite")) as db, db:
        assert db.execute("DELETE FROM games WHERE number > 2").rowcount
    desk.run(out="again")
    assert desk.arena("export", "again").stdout == export

    winner = tables(desk)[1]["standings"][0]["bot"]
    before = (desk.folder / f"subs/{winner}.py").read_text()
    desk.write(f"subs/{winner}.py", cups.sloppy(winner, 1))
    desk.run()
    desk.run(out="fresh")
    assert desk.arena("export", "run").stdout == desk.arena("export", "fresh").stdout
    assert {line["bot"]: line["seed"] for line in tables(desk)[1]["standings"]}[winner] == 4
    stored = desk.arena("export", "run", "--all").stdout.count("\n")
    desk.write(f"subs/{winner}.py", before)
    desk.run()
    assert desk.arena("export", "run").stdout == export
    assert desk.arena("export", "run", "--all").stdout.count("\n") == stored


def test_without_a_league_the_order_of_bots_seeds_and_level_matches_go_to_the_better_seed(desk):
    twins = [{"name": name, "bot": "greedy"} for name in ("zed", "amy", "max")]
    desk.config(twins, games=3, knockout=True)
    printed = desk.run().stdout
    (cup,) = tables(desk)
    assert [[match["bots"] for match in matches] for matches in cup["bracket"]] == [
        [["zed"], ["amy", "max"]],
        [["zed", "amy"]],
    ]
    assert [len(match["games"]) for match in cups.matches(cup)] == [8, 8]
    assert [(line["bot"], line["place"]) for line in cup["standings"]] == [
        ("zed", 1),
        ("amy", 2),
        ("max", 3),
    ]
    assert "so zed won as the better seed" in printed
    assert len({json.dumps(game["steps"]) for game in desk.games()}) == 8


def test_listed_bots_join_and_those_without_a_rating_stay_out(desk):
    cups.enter(desk, 2)
    desk.write("subs/broken.py", "import nothing_of_the_kind")
    desk.write("subs/faulty.py", bot_source("os._exit(1)", name="faulty"))
    cups.configure(desk, league={"games": 60}, bots=["greedy", "random"])
    desk.run()
    seeds = {line["bot"]: line["seed"] for line in tables(desk)[1]["standings"] if line["seed"]}
    assert seeds.keys() == {"amber", "birch", "greedy", "random"}
    assert seeds["random"] == 4


@pytest.mark.parametrize(
    ("cup", "words"),
    [
        ({"knockout": {"from": "leage"}}, 'Did you mean "league"'),
        ({"knockout": {"from": "cup"}}, '"cup" is a knockout'),
        ({"knockout": {"from": "league", "top": 1}}, "top"),
        ({"knockout": {"top": 4}}, "needs `from`"),
        ({"players": 3}, "two players"),
        ({"precision": 10}, "no `precision`"),
        ({"game": "grabby"}, "plays heckmeck"),
        ({"top": {"overall": {"lague": 1}}}, 'Did you mean "league"'),
        ({"top": {"overall": {"league": 0}}}, "a weight above 0"),
        ({"league": {"third_place": True}}, "only a knockout"),
        ({"league": {"bots": ["greedy", "random"]}}, "Bundled bots take part only if"),
    ],
)
def test_a_finale_that_cannot_be_played_is_refused_at_its_line(desk, cup, words):
    cups.enter(desk, 2)
    cups.configure(desk, **cup)
    error = desk.run(code=2).stderr
    assert words in error
    assert "cup.yaml:" in error


def test_the_overall_table_weighs_places_and_gives_0_without_a_bot(desk):
    cups.enter(desk, 3)
    desk.write("subs/twin.py", cups.sloppy("twin", 0))
    desk.write("roster.csv", "name\namber\nbirch\ncedar\ntwin\nabsent\n")
    top = {"overall": {"league": 2, "cup": 1}, "entrants": "roster.csv"}
    cups.configure(desk, top, knockout={"from": "league", "top": 3})
    assert "Overall" in desk.run().stdout
    standings = desk.json("standings", "run")

    def share(table, entrant):
        places = {line["entrant"]: line["place"] for line in table["standings"]}
        own = places.get(entrant)
        others = [places.get(one) or 99 for one in {*cups.NAMES[:3], "twin", "absent"} - {entrant}]
        return sum((own < other) + (own == other) / 2 for other in others) / 4 if own else 0

    league, cup = standings["tournaments"]
    assert len(standings["overall"]) == 5
    for line in standings["overall"]:
        expected = (2 * share(league, line["entrant"]) + share(cup, line["entrant"])) / 3
        assert line["score"] == pytest.approx(expected)
        assert line["place"] == 1 + sum(o["score"] > line["score"] for o in standings["overall"])
    assert standings["overall"][-1] == {"entrant": "absent", "place": 5, "score": 0}


def test_the_hack_night_plays_even_before_anybody_has_come(desk):
    desk.arena("run", ROOT / "configs/hack-night.yaml", "--out", "run", "--no-report")
    assert tables(desk)[1]["standings"][0]["bot"] == "threshold"
