import numpy as np
import pytest

from arena.rating.deals import Deals
from arena.rating.elo import Fit
from arena.rating.model import ELO
from arena.rating.scale import Scale


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.long
def test_luck_narrows_the_intervals_also_of_games_that_were_stored_without_it(desk, players):
    bots = ["greedy", "threshold", "optimal-turn"]
    settings = {"games": 60 * (players - 1), "players": players, "top": {"isolation": "none"}}
    desk.config(bots, **settings)
    desk.run()
    plain = desk.json("standings", "run")["tournaments"][0]["standings"]
    desk.config(bots, luck=True, **settings)
    assert "Playing 0 games" in (done := desk.run()).stderr
    assert "Luck taken out" in done.stdout
    lines = desk.json("standings", "run")["tournaments"][0]["standings"]
    assert [line | {"luck": None} for line in lines] == plain
    for line in lines:
        assert line["low"] - 20 < line["luck"]["elo"] < line["high"] + 20
        assert line["luck"]["high"] - line["luck"]["low"] < 0.75 * (line["high"] - line["low"])
    if players == 2:
        desk.run(out="anew")
        assert [row["luck_elo"] for row in desk.rows("anew").values()] == [
            line["luck"]["elo"] for line in lines
        ]


def test_a_game_without_an_estimate_refuses_the_key(desk):
    desk.config(["odds", "random"], "grabby", luck=True)
    assert "cup.yaml:12: grabby has no estimate of luck" in desk.run(code=2).stderr


def test_the_intervals_without_luck_cover_the_truth():
    rng, lead, covered = np.random.default_rng(1), 60 / ELO, 0
    for _ in range(200):
        # The dice all but settle each game, which then goes as they say, or now and then not.
        chance = 1 / (1 + np.exp(-lead))
        settled = rng.beta(0.1 * chance, 0.1 * (1 - chance), (100, 2))
        lost = rng.random((100, 2)) > settled
        ranks = np.stack([1 + lost, 2 - lost], axis=2)
        luck = (settled - chance).sum(axis=1)[:, None] * [1, -1]
        deals = Deals.from_ranks(np.tile([0, 1], (100, 1)), ranks)
        fit = Fit([deals.less_luck(luck, Fit([deals], 2).strength)], 2)
        rating = Scale(fit, np.array([200, 200])).ratings()[0]
        covered += rating.low < 1530 < rating.high
        assert rating.high - rating.low < 30
    assert covered >= 186
