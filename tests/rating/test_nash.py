import numpy as np
import pytest

from arena.rating.nash import equilibrium

CIRCLE = np.array([[0.5, 0.8, 0.3], [0.2, 0.5, 0.6], [0.7, 0.4, 0.5]])


def random_table(seed, bots):
    rng = np.random.default_rng(seed)
    leads = np.triu(rng.uniform(-0.3, 0.3, (bots, bots)), 1).round(2)
    return 0.5 + leads - leads.T


def test_a_circle_is_mixed_and_copies_share_a_weight():
    assert equilibrium(CIRCLE) == pytest.approx([1 / 6, 1 / 3, 1 / 2], abs=1e-5)
    copies = [0, 1, 1, 1, 2]
    weights = equilibrium(CIRCLE[np.ix_(copies, copies)])
    assert weights == pytest.approx([1 / 6, 1 / 9, 1 / 9, 1 / 9, 1 / 2], abs=1e-5)
    assert equilibrium(np.full((4, 4), 0.5)) == pytest.approx([0.25] * 4)
    assert equilibrium(np.array([[0.5, 0.5001], [0.4999, 0.5]])) == pytest.approx([1, 0], abs=1e-3)


@pytest.mark.parametrize("bots", [1, 2, 5, 40, 200])
def test_no_bot_beats_the_mixture(bots):
    shares = random_table(bots, bots)
    weights = equilibrium(shares)
    assert weights.sum() == pytest.approx(1)
    assert (shares @ weights).max() == pytest.approx(0.5, abs=1e-6)


def test_the_weights_are_those_of_openspiels_nash_averaging():
    import pyspiel
    from open_spiel.python.algorithms.nash_averaging import nash_averaging

    for seed in range(12):
        bots = np.random.default_rng(seed).integers(6, size=9)  # Some of them are copies.
        shares = random_table(seed, 6)[np.ix_(bots, bots)]
        leads = (shares - shares.T) / 2
        weights, scores = nash_averaging(pyspiel.create_matrix_game(leads, -leads))
        assert equilibrium(shares) == pytest.approx(weights.ravel(), abs=2e-3)
        assert leads @ equilibrium(shares) == pytest.approx(scores.ravel(), abs=1e-3)


def test_copies_of_a_bot_move_elo_and_not_nash(desk):
    def rated(copies):
        rows = [
            f"{a},{b},{1 if game < 100 * CIRCLE[i, j] else 0},{0.5}\n"
            for at, (i, a) in enumerate(copies)
            for j, b in copies[at + 1 :]
            for game in range(100)
        ]
        desk.write("sheet.csv", "player 1,player 2,score 1,score 2\n" + "".join(rows))
        (table,) = desk.json("rate", "sheet.csv", "--nash")["tournaments"]
        assert any("--nash" in note for note in table["notes"])
        return {line["bot"]: line for line in table["standings"]}

    few = [(0, "rock"), (1, "scissors"), (2, "paper")]
    before, after = rated(few), rated([*few, (1, "shears"), (1, "snips")])
    gaps = [lines["rock"]["elo"] - lines["paper"]["elo"] for lines in (before, after)]
    assert gaps[1] > gaps[0] + 50
    assert after["paper"]["nash"] == pytest.approx(before["paper"]["nash"], abs=1e-3)
    assert after["rock"]["nash"] == pytest.approx({"weight": 1 / 6, "score": 0.5}, abs=1e-3)


def test_a_runs_standings_gain_nash_in_every_format(desk):
    desk.config(["greedy", "random"], games=10)
    desk.run()
    lines = desk.json("standings", "run", "--nash")["tournaments"][0]["standings"]
    assert [line["nash"] for line in lines] == [
        {"weight": 1, "score": 0.5},
        {"weight": 0, "score": 0},
    ]
    assert "Nash weight" in desk.arena("standings", "run", "--nash").stdout
    assert "nash_weight" in desk.arena("standings", "run", "--nash", "--format", "csv").stdout
