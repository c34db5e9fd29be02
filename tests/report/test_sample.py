import json

from arena.report import sample
from arena.report.replays import Replays
from arena.store.reader import reading


def test_long_games_cost_a_report_only_so_many_moves_and_frames(desk, monkeypatch):
    bots = ["random", {"name": "twin", "bot": "random"}]
    desk.config(bots, "grabby", 20, {"isolation": "none"}, rules={"buttons": 20})
    desk.run()
    whole, part = Replays(), Replays()
    with reading(desk.folder / "run") as run:
        (section,) = run.tournaments
        every = sample.spread_games(section)
        monkeypatch.setattr(sample, "MOVES_IN_ALL", 3000)
        lengths = [len(game.record.choices) for game in sample.spread_games(section)]
    whole.add(every[0])
    part.add(every[0], around=200, most=100)
    assert len(every) == 20
    assert sum(lengths[:-2]) < 3000 <= sum(lengths)
    cut, uncut = (replays.games[every[0].permanent_id]["frames"] for replays in (part, whole))
    assert cut == uncut[150:250]


def test_each_bots_fault_has_its_replay(desk):
    desk.bot("late.py", "assert view.turn < 14\nreturn view.moves[0]")
    bots = [{"name": f"b{n}", "bot": "late"} for n in range(30)]
    desk.config(["greedy", *bots], games=2, gauntlet=["greedy"], top={"isolation": "none"})
    desk.run(report=True)
    assert (desk.folder / "run/report.html").read_text().count(">Watch it</a>") == 30


def test_two_tournaments_each_keep_their_own_games(desk):
    tournaments = [
        {
            "game": game,
            "games": 2,
            "bots": [{"name": f"{game}{n}", "bot": "random"} for n in range(7)],
        }
        for game in ("heckmeck", "grabby")
    ]
    desk.write("cup.yaml", json.dumps({"seed": 1, "isolation": "none", "tournaments": tournaments}))
    desk.run(report=True)
    page = (desk.folder / "run/report.html").read_text()
    assert min(page.count(f"<strong>{title}<") for title in ("Best win", "Worst loss")) > 7
