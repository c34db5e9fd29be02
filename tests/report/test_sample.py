from arena.report import sample
from arena.store.reader import reading


def test_long_games_cost_a_report_only_so_many_moves_and_frames(desk, monkeypatch):
    bots = ["random", {"name": "twin", "bot": "random"}]
    desk.config(bots, "grabby", 40, {"isolation": "none"}, rules={"buttons": 30})
    desk.run()
    with reading(desk.folder / "run") as run:
        (section,) = run.tournaments
        every = sample.spread_games(section)
        whole = sample.replay(every[0], 10**9)
        monkeypatch.setattr(sample, "MOVES_IN_ALL", 3000)
        monkeypatch.setattr(sample, "MOST_FRAMES", 100)
        lengths = [len(game.record.choices) for game in sample.spread_games(section)]
        part = sample.replay(every[0], 10**9, step=200)
    assert len(every) == 40
    assert sum(lengths[:-1]) <= 3000 < sum(lengths)
    assert (part["first"], part["steps"]) == (150, whole["steps"])
    captions = [[frame[:2] for frame in game["frames"]] for game in (part, whole)]
    assert captions[0] == captions[1][150:251]
