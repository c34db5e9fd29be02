import json

from arena.report import html, sample
from arena.report.replays import Replays
from arena.standings import tally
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
    captions = [
        [replays.data()["parts"][frame[1]] for frame in replays.data()["games"][0]["frames"]]
        for replays in (part, whole)
    ]
    assert captions[0] == captions[1][150:250]


def test_the_file_keeps_to_its_size_with_each_bots_fault_and_says_what_it_leaves_out(
    desk, monkeypatch
):
    desk.bot("late.py", "assert view.turn < 14\nreturn view.moves[0]")
    bots = [{"name": f"b{n}", "bot": "late"} for n in range(30)]
    desk.config(["greedy", *bots], games=2, gauntlet=["greedy"], top={"isolation": "none"})
    desk.run(report=True)
    assert (desk.folder / "run/report.html").stat().st_size > 350_000
    monkeypatch.setattr(html, "PAGE_BYTES", 350_000)
    with reading(desk.folder / "run") as run:
        text = html.write_report(tally.Tallies(run)).read_text()
    assert len(text.encode()) < 350_000
    assert text.count("Watch it") == 30
    assert "of the run\N{RIGHT SINGLE QUOTATION MARK}s 60 games" in text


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
