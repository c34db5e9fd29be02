"""In Kuhn poker, the bot that wins most games is not the one that wins most chips."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.games import rank
from arena.games.state import counted_scores
from arena.rating.mean_scores import MeanScores, ScoredDeals, counted
from arena.rating.sequential import ScoreSequence
from tests.looks import check_looks

KUHN = "openspiel/kuhn_poker"
EQUILIBRIUM = """
    bets = {"0p": 1 / 3, "1b": 1 / 3, "1pb": 1 / 3, "2p": 1, "2b": 1, "2pb": 1}
    bet = self.rng.random() < bets.get(view.information, 0) * self.nerve
    return view.moves[bet]
"""


@pytest.fixture
def players(desk):
    nerve = "def __init__(self, nerve: float = 1.0):\n    self.nerve = nerve"
    desk.bot("sound.py", EQUILIBRIUM, game=KUHN, extra=nerve)
    desk.bot("bold.py", "return 'Bet'", game=KUHN)
    return ["sound", "bold"]


def test_standings_grades_and_a_knockout_go_by_the_mean_score(desk, players, page):
    cup = {"name": "cup", "game": KUHN, "games": 2000, "knockout": {"from": "kuhn"}}
    league = {"name": "kuhn", "game": KUHN, "games": 3000, "bots": players}
    top = {"tournaments": [league, cup], "grading": {"beats": {"random": 4}}}
    desk.config([], top=top)
    printed = desk.run(report=True).stdout
    table, knockout = desk.json("standings", "run")["tournaments"]
    sound, bold = table["standings"]
    assert (sound["bot"], sound["place"], table["decided_by"]) == ("sound", 1, "score")
    assert sound["elo"] < bold["elo"]
    assert 0 < sound["score_low"] < 1 / 9 < sound["score_high"]
    assert sound["above_next"] > 0.99
    games = [game for game in desk.games(steps=False) if game["tournament"] == "kuhn"]
    scores = [game["scores"][game["players"].index("sound")] for game in games]
    assert sound["mean_score"] == pytest.approx(np.mean(scores), abs=1e-6)
    assert "Mean score" in printed
    assert "Elo" not in printed
    (match,) = knockout["bracket"][0]
    assert (match["bots"], match["through"]) == (players, "sound")
    assert match["wins"][0] < match["wins"][1]
    assert match["scores"][0] > 0
    rows = {row["name"]: row for row in desk.json("grades", "run", "--beat", "bold")}
    assert (rows["sound"]["rank"], rows["sound"]["beats"]) == (1, {"bold": "yes"})
    assert rows["bold"]["points"] == 4
    page.goto((desk.folder / "run/report.html").as_uri())
    assert "Elo" not in page.inner_text("main")
    check_looks(page, every_way=False)


def test_compare_and_tune_go_by_the_score(desk, players):
    options = "--game", KUHN, "--seed", 1, "--workers", 1
    result = desk.json("compare", "subs/sound.py", "subs/bold.py", *options)
    assert (result["verdict"], result["elo"]) == ("better", None)
    assert result["score_low"] < 1 / 9 < result["score_high"]
    twins = desk.arena("compare", "subs/sound.py", "subs/sound.py", *options).stdout
    assert "are within 0.02 points a game of each other" in twins
    words = "tune", "subs/sound.py", "--param", "nerve=0,1,3", "--against", "subs/bold.py"
    tuned = desk.json(*words, *options, "--max-games", 4000)
    assert tuned["params"]["nerve"] > 0
    assert tuned["effects"][0]["score"] > 0


def test_a_fault_never_saves_chips(desk):
    desk.bot("sore.py", "assert view.information[0] == '2'\nreturn 'Bet'", game=KUHN)
    desk.bot("meek.py", "return view.moves[view.information[0] == '2']", game=KUHN)
    desk.config(["sore", "random"], game=KUHN, games=600)
    desk.run()
    assert all(any(game["scores"]) for game in desk.games(steps=False))
    desk.config(["meek", "random"], game=KUHN, games=600)
    desk.run(out="meek")
    assert desk.rows()["sore"]["mean_score"] < desk.rows("meek")["meek"]["mean_score"]


@given(st.lists(st.tuples(st.integers(-3, 3), st.booleans()), min_size=2, max_size=6))
def test_only_a_fault_changes_a_score_and_it_costs_most(seats):
    scores = [score for score, _ in seats]
    assert counted_scores(rank(scores), scores) == scores
    ranks = rank([(0, 0) if has_fault else (1, score) for score, has_fault in seats])
    given_out = counted_scores(ranks, scores)
    assert all(got == min(scores) for got, (_, has_fault) in zip(given_out, seats) if has_fault)
    assert counted(np.array([ranks]), np.array([scores])).tolist() == [given_out]


@pytest.mark.parametrize("deals", [1, 3, 50])
def test_the_intervals_hold_the_true_means(deals):
    rng, skill = np.random.default_rng(deals), np.array([0.3, 0, 0, -0.3])
    tables = np.repeat(np.arange(6), deals)
    bots = np.array([(a, b) for a in range(4) for b in range(a + 1, 4)])[tables]
    truth, held = (4 * skill - skill.sum()) / 3, []
    for _ in range(400):
        games = (skill[bots] @ [1, -1])[:, None] + rng.choice([-2, -1, 1, 2], (len(bots), 2))
        scores = games.mean(axis=1)[:, None] * [1, -1]
        means = MeanScores([ScoredDeals(tables, bots, scores, 2 * (games**2).sum())], 4)
        held += [means.rating(bot).low < truth[bot] < means.rating(bot).high for bot in range(4)]
    assert 0.935 < np.mean(held) < (0.97 if deals == 50 else 1.001)


def test_equal_bots_seldom_get_a_verdict_however_large_the_stakes():
    rng, wrong = np.random.default_rng(0), 0
    for _ in range(60):
        sequence = ScoreSequence()
        for lead in (rng.choice([-1, 1], 300) * rng.choice([100, 300, 1200], 300)).tolist():
            sequence.add(lead)
            if sequence.deals >= 16 and sequence.verdict(0) != "undecided":
                wrong += 1
                break
    assert wrong <= 3
