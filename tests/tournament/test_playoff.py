import pytest

from benchmarks.playoffs import FIELDS, League, wrong_share
from tests import cups


def test_only_those_who_could_be_first_play_on_and_twins_stay_undecided(desk):
    desk.config(["greedy", {"name": "twin", "bot": "greedy"}, "random"], games=20, playoff=True)
    assert "First place is undecided" in desk.run().stdout
    (table,) = desk.json("standings", "run")["tournaments"]
    lines = {line["bot"]: line for line in table["standings"]}
    assert {name: line["games"] for name, line in lines.items()} == {
        "greedy": 220,
        "twin": 220,
        "random": 40,
    }
    assert (table["playoff"], len(desk.games(steps=False))) == ("undecided", 240)
    assert lines["twin"]["best_chance"] == pytest.approx(0.5, abs=0.03)
    assert [(line["place_low"], line["place_high"]) for line in lines.values()] == [
        (1, 2),
        (1, 2),
        (3, 3),
    ]


@pytest.mark.parametrize("players", [2, 3])
def test_a_playoff_stops_once_one_leads_and_repeats_with_any_workers(desk, players):
    desk.write("subs/careless.py", cups.sloppy("careless", 0.2 if players == 2 else 0.12))
    bots = ["greedy", "careless", "random", {"name": "dicey", "bot": "random"}]
    desk.config(bots, games=12, players=players, playoff=True)
    assert "has decided first place for greedy, after" in desk.run().stdout
    desk.run("--workers", 2, out="again")
    assert desk.arena("export", "run").stdout == desk.arena("export", "again").stdout
    desk.config(bots, games=12, players=players)
    desk.run()
    assert len(desk.games(steps=False)) == 12 * (6 if players == 2 else 4)


@pytest.mark.long
@pytest.mark.parametrize("field", list(FIELDS)[:4])
def test_a_wrong_winner_is_declared_in_at_most_5_percent_of_playoffs(field):
    runs = 1000 // len(FIELDS[field])
    endings = [League(FIELDS[field], seed).playoff() for seed in range(runs)]
    assert wrong_share(FIELDS[field], endings) <= 0.05
